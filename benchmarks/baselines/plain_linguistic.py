"""Senseval-2's verbs with spaCy, NLTK's WordNet and scikit-learn, as a user would script it.

python plain_linguistic.py PIPELINE VERB,VERB TRAIN TEST KEY
"""

import os
from collections.abc import Iterator, Sequence
from functools import cache

import spacy
from lexical_sample import Example, run
from nltk.corpus import wordnet
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from spacy.tokens import Token


@cache
def classes_of(noun: str) -> frozenset[str]:
    paths = (path for synset in wordnet.synsets(noun, wordnet.NOUN) for path in synset.hypernym_paths())
    return frozenset(synset.name() for path in paths for synset in path)


def features(verb: Token) -> Iterator[str]:
    yield from (f"topic {word.lemma_.lower()}" for word in verb.doc if word.is_alpha and not word.is_stop)
    for distance in range(-2, 3):
        if 0 <= verb.i + distance < len(verb.doc):
            yield f"{distance} word {verb.nbor(distance).lower_}"
            yield f"{distance} tag {verb.nbor(distance).tag_}"
    dependents = list(verb.children)
    for word in dependents:
        yield from (word.dep_, f"{word.dep_} {word.lemma_.lower()}")
    objects = [noun for word in dependents if word.dep_ == "prep" for noun in word.children]
    for word in dependents + objects:
        if word.dep_ in ("nsubj", "nsubjpass", "dobj", "pobj"):
            yield f"{word.dep_} entity {word.ent_type_}"
            yield from (f"{word.dep_} class {name}" for name in classes_of(word.lemma_.lower()))


def describe(pipeline: str, examples: Sequence[Example]) -> list[dict[str, int]]:
    pairs = [(example.context, example.offset) for example in examples]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    docs = spacy.load(pipeline).pipe(pairs, as_tuples=True, n_process=cores, batch_size=64)
    verbs = (doc.char_span(offset, offset + 1, alignment_mode="expand")[0] for doc, offset in docs)
    return [dict.fromkeys(features(verb), 1) for verb in verbs]


if __name__ == "__main__":
    run(describe, lambda: make_pipeline(DictVectorizer(), LogisticRegression(max_iter=300)))
