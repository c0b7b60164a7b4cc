"""Bracket F1 of our trees, and subject and object extraction, against gold trees.

python benchmarks/syntax.py [MASC_FOLDER] [--parser NAME]
"""

import argparse
from collections import Counter
from itertools import accumulate
from pathlib import Path

from gold_trees import GoldSentence, read_trees, treebank_folder

from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.parser import Parser, full_name
from verbwsd.parsing.tree import Bracket
from verbwsd.syntax.gaps import objects_with_gap
from verbwsd.syntax.heads import head_of
from verbwsd.syntax.objects import objects_of
from verbwsd.syntax.subject import subject_of

PUNCTUATION = {",", ".", ":", "``", "''"}  # as in evalb's standard settings


def scored_brackets(analysis: Analysis, gold_tags: list[str]) -> Counter[Bracket]:
    position = [0, *accumulate(tag not in PUNCTUATION for tag in gold_tags)]
    spans = ((label, position[start], position[end]) for label, start, end in analysis.tree.brackets())
    return Counter(("ADVP" if label == "PRT" else label, start, end) for label, start, end in spans if start < end)


def report(name: str, right: int, found: int, gold: int) -> None:
    precision, recall = 100 * right / found, 100 * right / gold
    print(f"  {name:42} P {precision:.1f}  R {recall:.1f}  F1 {200 * right / (found + gold):.1f}  found {found}")


def score_brackets(gold: list[Analysis], ours: list[Analysis]) -> None:
    pairs = [(scored_brackets(a, a.tags), scored_brackets(b, a.tags)) for a, b in zip(gold, ours, strict=True)]
    report(
        "labelled brackets",
        *(sum(c.total() for c in counts) for counts in zip(*((a & b, b, a) for a, b in pairs), strict=True)),
    )


def score_arguments(name: str, sentences: list[GoldSentence], analyses: list[Analysis]) -> None:
    counts: dict[str, Counter[str]] = {}
    for sentence, parsed in zip(sentences, analyses, strict=True):
        for verb, subject, direct_object, moved in sentence.arguments():
            analysis = parsed.with_verb(verb, parsed.lemmas[verb])
            in_place, anywhere = objects_of(analysis, verb)[0], objects_with_gap(analysis, verb)[0]
            for rule, phrase, gold in (
                ("subject, basic", subject_of(analysis, verb, enhanced=False), subject),
                ("subject, enhanced", subject_of(analysis, verb), subject),
                ("subject, long-distance", subject_of(analysis, verb, by_verb=True), subject),
                ("object in place", in_place, direct_object),
                ("any object", in_place, direct_object if moved is None else moved),
                ("any object, long-distance", anywhere, direct_object if moved is None else moved),
                ("moved object, long-distance", None if anywhere is in_place else anywhere, moved),
            ):
                right = phrase is not None and head_of(phrase) == gold
                counts.setdefault(rule, Counter()).update(right=right, found=phrase is not None, gold=gold is not None)
    for rule, count in counts.items():
        report(f"{rule}, {name}", count["right"], count["found"], count["gold"])


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("masc", type=Path, nargs="?")
    arguments.add_argument("--parser", default="md")
    options = arguments.parse_args()
    parser = Parser(full_name(options.parser), entities=True, tokenised=True)
    for folder in filter(None, (treebank_folder(), options.masc)):
        sentences = read_trees(folder)
        texts = [" ".join(sentence.words) for sentence in sentences]
        parsed = parser.analyse(texts)
        parser.add_entities(parsed)
        ours = [parsed[text] for text in texts]
        gold = [sentence.analysis(own.entities) for sentence, own in zip(sentences, ours, strict=True)]
        print(f"{folder.name}: {len(sentences)} sentences")
        score_brackets(gold, ours)
        score_arguments("gold trees", sentences, gold)
        score_arguments("our parses", sentences, ours)


if __name__ == "__main__":
    main()
