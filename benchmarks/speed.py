"""Time verbwsd beside what a user would run instead, each as a whole process, in one run.

python benchmarks/speed.py [ROW[:SIZE] ...]

SIZE scales a row's input: `tag:0.1` is a tenth of a million words and `tag:10` ten million; `paper:0.2` takes a fifth
of the verbs. Without rows, the first seven run at size 1. The baselines are the scripts in benchmarks/baselines.
"""

import argparse
import contextlib
import csv
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path

from timing import Command, Timing, baseline, cli, median, python, show, timed

import verbwsd
from verbwsd.corpora.running_text import join_tokens
from verbwsd.corpora.targets import mark
from verbwsd.encoders.weights import READY
from verbwsd.features.target import sites_of
from verbwsd.instances import head_word
from verbwsd.lexicon import wordnet
from verbwsd.parallel.pools import cores
from verbwsd.resources.installing import resource_folder
from verbwsd.resources.nltk_data import nltk_corpus
from verbwsd.resources.public_corpora import PUBLIC_CORPORA, public_file
from verbwsd.resources.spacy_models import DEFAULT, spacy_pipeline
from verbwsd.storage import read_manifest

ROOT = Path(__file__).resolve().parent.parent
SENTENCE = "He kept his face expressionless."
NEURAL_SHARE = 8 / 29  # of Senseval-2's verbs at size 1, since the baseline takes about a minute a verb


def spread(names: Sequence[str], share: float) -> list[str]:
    """That share of the names, evenly spaced."""
    count = min(len(names), max(1, round(share * len(names))))
    return [names[number * len(names) // count] for number in range(count)]


@cache
def verbs_of(corpus: str) -> list[str]:
    return sorted({head_word(instance.lemma) for instance in verbwsd.read_corpus(corpus)})


def only(corpus: str, share: float) -> Command:
    return ["--verbs", ",".join(spread(verbs_of(corpus), share))] if share < 1 else []


def stock(text: str, processes: int | None = None) -> Command:
    return baseline("stock_spacy", spacy_pipeline(DEFAULT), text, processes or cores())


def brown_text(words: int) -> str:
    """A file of the Brown corpus's paragraphs. They do not repeat within a million words."""
    files = sorted(nltk_corpus("brown").glob("c[a-r][0-9][0-9]"))
    blocks = (block for path in files for block in re.split(r"\n\s*\n\t", path.read_text("latin-1")) if block.strip())
    paragraphs = cycle(
        join_tokens([token.rpartition("/")[0] or token for token in block.split()])[0] for block in blocks
    )
    with open("brown.txt", "w", encoding="utf-8") as file:
        while words > 0:
            file.write((paragraph := next(paragraphs)) + "\n\n")
            words -= len(paragraph.split())
    return file.name


@cache
def plain_script(script: str, model: object, share: float) -> Timing:
    """Run once for all the rows that it is the baseline of."""
    train, test = PUBLIC_CORPORA["senseval2:train"], PUBLIC_CORPORA["senseval2:test"]
    files = [public_file(file) for file in (train.text, test.text, test.key) if file]
    return timed(baseline(script, model, ",".join(spread(verbs_of("senseval2:train"), share)), *files))


def train_and_evaluate(preset: str, share: float) -> None:
    # The first use fetches and compiles; that is set-up, as the baseline's downloads are.
    timed(cli("train", "senseval2:train", "-o", preset, "--preset", preset, "--verbs", "ferret", "--no-cache"))
    options = ["--no-cache", *only("senseval2:train", share)]
    ours = timed(
        cli("train", "senseval2:train", "-o", preset, "--preset", preset, *options),
        cli("evaluate", preset, "senseval2:test", *options),
    )
    if preset == "neural":
        theirs = plain_script("plain_neural", read_manifest(READY / "teacher")["encoder"], share)
    else:
        theirs = plain_script("plain_linguistic", spacy_pipeline(DEFAULT), share)
    show(
        f"Senseval-2 {preset}, train and evaluate, {len(spread(verbs_of('senseval2:train'), share))} verbs",
        ours,
        theirs,
    )


def tag(size: float) -> None:
    """A million words, against stock spaCy's parse."""
    timed(cli("tag", "--text", SENTENCE))
    text = brown_text(words := round(size * 1_000_000))
    show(f"tag, {words:,} words", timed(cli("tag", text, "-o", "out.jsonl")), timed(stock(text)))


def sentence(size: float) -> None:
    """One sentence, against stock spaCy's parse: the median of five runs."""
    Path("one.txt").write_text(SENTENCE)
    timed(ours := cli("tag", "--text", SENTENCE))
    runs = max(1, round(5 * size))
    show(f"tag, one sentence, median of {runs}", median(ours, runs), median(stock("one.txt", 1), runs))


def paper(size: float) -> None:
    """Senseval-2 with `paper`, no cache, against the plain script."""
    train_and_evaluate("paper", size)


def default(size: float) -> None:
    """The same with `default`."""
    train_and_evaluate("default", size)


def ablation(size: float) -> None:
    """Table 1's ablation, cached, against one run of the plain script."""
    corpora = ["senseval2:train", "senseval2:test", *only("senseval2:train", size)]
    timed(command := cli("ablate", *corpora, "--preset", "paper", "--mode", "table1"))
    show("Table 1's ablation, cached", timed(command), plain_script("plain_linguistic", spacy_pipeline(DEFAULT), size))


def neural(size: float) -> None:
    """Eight of Senseval-2's verbs with `neural`, against the plain script with the same encoder."""
    train_and_evaluate("neural", size * NEURAL_SHARE)
    show("tag --preset neural, one sentence", timed(cli("tag", "--preset", "neural", "--text", SENTENCE)))
    text = brown_text(words := round(size * 10_000))
    show(f"tag --preset neural, {words:,} words", timed(cli("tag", text, "--preset", "neural", "-o", "out.jsonl")))


def semcor(size: float) -> None:
    """`train semcor` with nothing cached or compiled, for its memory."""
    (home := Path(tempfile.mkdtemp(dir="."))).joinpath("resources").symlink_to(resource_folder())
    ours = timed(cli("train", "semcor", "-o", "all", *only("semcor", size)), VERBWSD_HOME=str(home))
    megabytes = sum(path.stat().st_size for path in Path("all").iterdir()) / 2**20
    show(f"train semcor, {min(size, 1):.0%} of the verbs; the model is {megabytes:.0f} MB", ours)


def semcor_ablation(size: float) -> None:
    """Table 1's ablation on SemCor, no cache. Run it at two sizes to see how it grows."""
    command = cli("ablate", "semcor", "--preset", "paper", "--mode", "table1", "--no-cache", *only("semcor", size))
    show(f"Table 1's ablation on SemCor, {min(size, 1):.0%} of the verbs", timed(command))


def scaling(size: float) -> None:
    """One verb at 400 and 4,000 instances: the hardest case for training."""
    corpus = verbwsd.read_corpus("serve")
    lines = [
        json.dumps({"text": mark(case.text, case.start, case.end), "lemma": "serve", "sense": case.senses[0]})
        for case in corpus
    ]
    for count in (400 * size, 4000 * size):
        Path("serve.jsonl").write_text("\n".join(chosen := spread(lines, count / len(lines))))
        show(
            f"train, {len(chosen)} instances of one verb", timed(cli("train", "serve.jsonl", "-o", "one", "--no-cache"))
        )
        show(f"predict, {len(chosen)} instances", timed(cli("predict", "one", "serve.jsonl", "--no-cache")))


def doors(size: float) -> None:
    """100,000 words through the command and the function, and a tenth of that through the spaCy component."""
    text = brown_text(words := round(size * 100_000))
    paragraphs = f"open({text!r}, encoding='utf-8').read().split('\\n\\n')"
    show(f"tag, {words:,} words", timed(cli("tag", text, "-o", "out.jsonl")))
    show("  verbwsd.tag on the file", timed(python(f"verbwsd.tag(pathlib.Path({text!r}))")))
    show("  verbwsd.tag on a list of paragraphs", timed(python(f"verbwsd.tag({paragraphs})")))
    brown_text(words // 10)
    pipeline = f"import spacy; nlp = spacy.load({str(spacy_pipeline(DEFAULT))!r}); nlp.add_pipe('verbwsd')"
    ours = timed(python(f"{pipeline}; sum(map(len, nlp.pipe({paragraphs}, batch_size=64)))"))
    show(f"spaCy with the component, {words // 10:,} words, beside without", ours, timed(stock(text, 1)))


def labelled_brown(count: int) -> None:
    """Write train.csv and test.csv, of `count` and half as many model-labelled verbs, and the text in brown.txt."""
    text = Path(brown_text(16 * count)).read_text("utf-8")
    rows = []
    for sentence, verbs, _ in verbwsd.tag_sentences(text):
        for verb in filter(lambda verb: verb.sense, verbs):
            marked = mark(sentence.text, sentence.position(verb.start), sentence.position(verb.end))
            rows.append((verb.sentence // 100, verb.lemma, verb.sense, marked))
    for name, part in {"train.csv": rows[:count], "test.csv": rows[count : count + count // 2]}.items():
        with open(name, "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("document", "lemma", "sense", "text"), *part])


def commands(size: float) -> None:
    """Every other command, its function, and the estimator, on 1,000 labelled verbs whose parses are cached."""
    labelled_brown(count := round(1000 * size))
    train, test, text, sentence = "train.csv", "test.csv", Path("brown.txt"), "She [runs] a cafe."
    show(f"train, {count:,} verbs, no cache", timed(cli("train", train, "-o", "own", "--no-cache")))
    timed(cli("train", train, "-o", "own"), cli("predict", "own", test, "-o", "key"), cli("explain", "own", sentence))
    calls: dict[str, tuple[list[object], dict[str, object]]] = {
        "train": ([train], {"output": "own"}),
        "predict": (["own", test], {}),
        "evaluate": (["own", test], {}),
        "score": (["key", "key"], {}),
        "compare": (["key", "key", "key"], {}),
        "inspect": ([train], {}),
        "crossval": ([train], {}),
        "ablate": ([train, test], {"groups": "syntactic"}),
        "robustness": ([train, test], {}),
        "knowledge": ([train], {}),
        "suggest": (["own", text], {}),
        "explain": (["own", sentence], {}),
    }
    for name, (arguments, keywords) in calls.items():
        show(name, timed(cli(name, *arguments, *(f"--{option}={value}" for option, value in keywords.items()))))
        given = [f"pathlib.Path({str(value)!r})" if isinstance(value, Path) else repr(value) for value in arguments]
        show("  from Python", timed(python(f"verbwsd.{name}({', '.join(given)}, **{keywords})")))
    show("features", timed(cli("features", sentence)))
    show("tag --concordance", timed(cli("tag", text, "--concordance", "--verbs", "make,take")))
    fit = f"verbwsd.SenseClassifier().fit(verbwsd.read_corpus({train!r})).predict(verbwsd.read_corpus({test!r}))"
    show("SenseClassifier, fit and predict", timed(python(fit)))


def replicate(_: float) -> None:
    """Chen & Palmer's four tables, no cache."""
    show("replicate", timed(cli("replicate", "--no-cache")))


def knowledge(_: float) -> None:
    """The ALL verbs by WordNet alone, against NLTK's Lesk, and pywsd's if PYWSD_PYTHON names a Python that has it."""
    verbs = verbwsd.read_corpus("allwords:ALL")
    golds = ([int(synset.id[1:]) for key in case.senses if (synset := wordnet.synset_of(key))] for case in verbs)
    cases = [(site.sentence, site.lemma, gold) for site, gold in zip(sites_of(verbs), golds, strict=True)]
    Path("cases.json").write_text(json.dumps(cases))
    timed(command := cli("knowledge", "allwords:ALL", "--pos", "verb", "--no-cache"))
    for rival, interpreter in {"nltk": sys.executable, "pywsd": os.environ.get("PYWSD_PYTHON")}.items():
        if interpreter:
            theirs = timed([interpreter, *baseline("lesk", rival, "cases.json")[1:]])
            show(f"knowledge, the ALL verbs, beside {rival}", timed(command), theirs)


def koeling(_: float) -> None:
    """Koeling's BNC set, from ../shared/data, by both knowledge-based methods, against stock spaCy's parse."""
    text, key = (ROOT.parent / "shared" / "data" / "koeling" / f"bnc.{name}.txt" for name in ("sentences", "gold"))
    corpus = verbwsd.read_corpus(text, key=key, pos=None)
    verbwsd.knowledge(corpus[:5], method="paper")  # builds the gloss vectors if need be
    Path("koeling.txt").write_text("\n\n".join(case.text for case in corpus), "utf-8")
    theirs = timed(stock("koeling.txt"))
    for method in ("combined", "paper"):
        ours = timed(cli("knowledge", text, "--key", key, "--no-cache", "--method", method))
        show(f"knowledge, Koeling, {method}", ours, theirs)


MAIN_ROWS = (tag, sentence, paper, default, ablation, neural, semcor)
ROWS = {
    row.__name__: row for row in (*MAIN_ROWS, semcor_ablation, scaling, doors, commands, replicate, knowledge, koeling)
}


def sized_row(argument: str) -> tuple[Callable[[float], None], float]:
    name, _, size = argument.partition(":")
    if name not in ROWS or float(size or 1) <= 0:
        raise ValueError(argument)
    return ROWS[name], float(size or 1)


def main() -> None:
    listing = "\n".join(f"  {name:16} {row.__doc__}" for name, row in ROWS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", type=sized_row, metavar="ROW[:SIZE]")
    rows = parser.parse_args().rows or [(row, 1.0) for row in MAIN_ROWS]
    nltk_data = [str(nltk_corpus("wordnet").parent.parent), *filter(None, [os.environ.get("NLTK_DATA")])]
    os.environ["NLTK_DATA"] = os.pathsep.join(nltk_data)
    slow = [name for name in ("torch", "spacy_curated_transformers") if find_spec(name)]
    print(f"{cores()} cores. Installed, and imported by spaCy at every start: {', '.join(slow) or 'nothing heavy'}")
    failed = False
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for row, size in rows:
            try:
                row(size)
            except RuntimeError as error:  # The other rows are still worth their time.
                print(f"{row.__name__}: {error}", file=sys.stderr)
                failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
