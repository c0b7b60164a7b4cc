"""What the two plain scripts share: Senseval-2's files in, one classifier per lemma, accuracy out."""

import argparse
import gzip
import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Example(NamedTuple):
    lemma: str  # the phrasal verb, where the corpus marks one
    context: str
    offset: int  # of the verb
    senses: list[str]


def _words(markup: str) -> str:
    return " ".join(html.unescape(re.sub("<.*?>", "", markup)).split())


def _examples(path: Path, verbs: set[str], key: dict[str, list[str]]) -> Iterator[Example]:
    # The published files are not well-formed XML.
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="latin-1") as file:
        chunks = file.read().split('<instance id="')[1:]
    for chunk in chunks:
        name = chunk[: chunk.index('"')]
        if (verb := name.partition(".")[0]) not in verbs:
            continue
        answers, context = chunk[: chunk.index("</context>")].split("<context>")
        before, after = context.split("<head", 1)
        attributes, rest = after.split(">", 1)
        phrasal = re.search(r'sats="([^."]+)', attributes)
        senses = re.findall(r'senseid="(.+?)"', answers) or key[name]
        lemma, left = phrasal[1] if phrasal else verb, _words(before)
        yield Example(lemma, f"{left} {_words(rest)}", len(left) + 1, senses)


def run(describe: Callable[[str, Sequence[Example]], Sequence[Any]], learner: Callable[[], Any]) -> None:
    """Train and test as the command line says. `describe` turns a model's name and the examples into rows."""
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("verbs", type=lambda names: set(names.split(",")))
    for file in ("train", "test", "key"):
        parser.add_argument(file, type=Path)
    options = parser.parse_args()
    key = {name: senses for _, name, *senses in filter(None, map(str.split, options.key.read_text().splitlines()))}
    train, test = (list(_examples(path, options.verbs, key)) for path in (options.train, options.test))

    rows = describe(options.model, train + test)
    taught, asked = defaultdict(list), defaultdict(list)
    for example, row in zip(train, rows[: len(train)], strict=True):
        taught[example.lemma].append((row, example.senses[0]))
    for example, row in zip(test, rows[len(train) :], strict=True):
        asked[example.lemma].append((row, example.senses))

    right = 0
    for lemma in taught.keys() & asked.keys():
        known, labels = map(list, zip(*taught[lemma], strict=True))
        new, golds = map(list, zip(*asked[lemma], strict=True))
        answers = learner().fit(known, labels).predict(new) if len(set(labels)) > 1 else [labels[0]] * len(new)
        right += sum(answer in gold for answer, gold in zip(answers, golds, strict=True))
    print(f"{right / len(test):.1%} of {len(test)}")
