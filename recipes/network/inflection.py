"""Put one verb in another's form, to make new sentences from old."""

import re
from collections import defaultdict
from functools import cache

from verbwsd.resources.nltk_data import nltk_corpus

_PARTICIPLE = re.compile(r"(n|ne|ung|unk|um)$")


def form_of(word: str, lemma: str) -> str:
    """The ending that stands for the form of `word`: none, "s", "ing" or "ed"."""
    word = word.lower()
    return "" if word == lemma else "ing" if word.endswith("ing") else "s" if word.endswith("s") else "ed"


@cache
def _irregular() -> dict[tuple[str, str], list[str]]:
    forms = defaultdict(list)
    for line in (nltk_corpus("wordnet") / "verb.exc").read_text().splitlines():
        word, lemma, *_ = line.split()
        forms[lemma, form_of(word, lemma)].append(word)
    return dict(forms)


def inflected(verb: str, ending: str, is_participle: bool = False) -> str:
    """
    >>> inflected("take", "ed"), inflected("take", "ed", True), inflected("try", "s"), inflected("cut", "ed")
    ('took', 'taken', 'tries', 'cut')
    """
    if forms := ending and _irregular().get((verb, ending)):
        return max(forms, key=lambda form: bool(_PARTICIPLE.search(form)) == is_participle)
    if not ending or (ending == "ed" and _irregular().get((verb, "ing")) == [f"{verb}{verb[-1]}ing"]):
        return verb
    if ending != "ing" and re.search("[^aeiou]y$", verb):
        return verb[:-1] + ("ies" if ending == "s" else "ied")
    if ending == "s":
        return verb + ("es" if re.search("(s|x|z|ch|sh|[^o]o)$", verb) else "s")
    return (verb if ending == "ing" and verb.endswith("ee") else verb.removesuffix("e")) + ending
