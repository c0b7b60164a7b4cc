"""Topical features: the content words of the whole window."""

import re
from functools import lru_cache

from verbwsd.features.group import Features, Group, Need
from verbwsd.features.target import Target
from verbwsd.lexicon.morphology import likeliest_entry
from verbwsd.lexicon.stopwords import STOP_WORDS
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED

_WORD = re.compile(r"[^\W\d_]{2,}")


@lru_cache(WORDS_REMEMBERED)
def _topic_word(word: str) -> str | None:
    entry = None if word in STOP_WORDS else likeliest_entry(word) or (word, "n")
    return entry[0] if entry else None


@lru_cache(maxsize=64)
def topic_words(sentence: str) -> dict[str, float]:
    """A sentence's nouns, verbs, adjectives and adverbs. They are what the stop list leaves, so no parse is needed."""
    return dict.fromkeys(filter(None, map(_topic_word, _WORD.findall(sentence.lower()))), 1.0)


def keywords(target: Target) -> Features:
    site = target.site
    words: dict[str, float] = {}
    for sentence in (*site.before, site.sentence, *site.after):
        words |= topic_words(sentence)
    return words


GROUPS = [Group("keywords", "topical", keywords, 1.3, unit_length=True, needs=Need.TOKENS)]
