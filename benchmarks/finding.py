"""How well main verbs and their lemmas are found in raw text: by the student, and by spaCy's parse.

Usage: python benchmarks/finding.py TREEBANK.conllu[.gz] [SENTENCES.jsonl]

A treebank's main verbs are its words with the tag VERB. Each line of SENTENCES has a `text` and its `verbs`.
"""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from verbwsd.encoders.networks import load_student
from verbwsd.instances import head_word
from verbwsd.lexicon import wordnet
from verbwsd.parsing.parser import Parser

Verbs = dict[int, str]  # lemmas by offset


def treebank(path: Path) -> Iterator[tuple[str, Verbs]]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    for block in content.decode().strip().split("\n\n"):
        lines = block.splitlines()
        text = next(line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
        verbs, offset = {}, 0
        for number, word, lemma, tag, *_ in (line.split("\t") for line in lines if not line.startswith("#")):
            if number.isdigit():
                offset = text.index(word, offset)
                verbs |= {offset: lemma.lower()} if tag == "VERB" else {}
                offset += len(word)
        yield text, verbs


def by_student(texts: list[str]) -> list[Verbs]:
    return [
        {reading.spans[verb.token][0]: verb.lemma for verb in reading.verbs if not verb.is_copula}
        for reading in load_student().read(texts)
    ]


def by_parser(texts: list[str]) -> list[Verbs]:
    """Words that spaCy tags as verbs, but for auxiliaries and copulas."""
    analyses, found = Parser().analyse(texts), []
    for text in texts:
        analysis, verbs = analyses[text], {}
        for token, (start, _) in enumerate(analysis.spans(text)):
            lemma, relation = analysis.lemmas[token], analysis.relations[token]
            is_auxiliary = relation in ("aux", "auxpass") and (
                lemma in ("be", "have", "do") or not wordnet.senses(lemma)
            )
            is_copula = lemma == "be" and all(
                analysis.relations[child] != "expl" for child in analysis.dependents[token]
            )
            if analysis.tags[token].startswith("VB") and not (is_auxiliary or is_copula):
                verbs[start] = lemma
        found.append(verbs)
    return found


def scores(gold: list[Verbs], found: list[Verbs]) -> str:
    """Intervals are 95%, from resampling sentences."""
    counts = np.array(
        [
            (len(right), len(given), len(right.keys() & given), len(right.items() & given.items()))
            for right, given in zip(gold, found, strict=True)
        ]
    )
    samples = np.random.default_rng(0).multinomial(len(counts), np.full(len(counts), 1 / len(counts)), 1000)
    wanted, given, hits, lemmas = np.vstack([counts.sum(0), samples @ counts]).T
    figures = {
        "precision": hits / given,
        "recall": hits / wanted,
        "F1": 2 * hits / (wanted + given),
        "lemmas": lemmas / hits,
    }
    return ", ".join(
        "{} {:.1f} ({:.1f} to {:.1f})".format(name, 100 * values[0], *np.percentile(100 * values[1:], [2.5, 97.5]))
        for name, values in figures.items()
    )


def main(conllu: Path, sentences: Path | None = None) -> None:
    texts, gold = map(list, zip(*treebank(conllu), strict=True))
    print(f"{len(texts)} sentences, {sum(map(len, gold))} verbs")
    for name, find in (("student", by_student), ("spaCy", by_parser)):
        print(f"{name}: {scores(gold, find(texts))}")
    if sentences:
        cases = [json.loads(line) for line in sentences.read_text("utf-8").splitlines()]
        right = 0
        for case, reading in zip(cases, load_student().read([case["text"] for case in cases]), strict=True):
            lemmas = [verb.lemma for verb in reading.verbs]
            if lemmas == list(map(head_word, case["verbs"])):
                right += 1
            else:
                print(f"{case['text']!r}: found {lemmas}, not {case['verbs']}")
        print(f"{right} of {len(cases)} sentences right")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
