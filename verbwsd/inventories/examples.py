"""Find the verb in an example sentence that does not mark it."""

import re
from collections.abc import Iterable

from verbwsd.instances import head_word
from verbwsd.lexicon.morphology import is_form_of, verb_lemma

_WORD = re.compile(r"\w+?(?=n['’]t\b)|(?<=\w)['’](?:s|re|ve|m|d)\b|\w+")
_COMPOUND = re.compile(r"\w+(?:-\w+)*")
_REACH = 12  # words, from a verb to its particle
_BEFORE_NOUNS = frozenset("a an the my your his its our their every no another of".split())
_BEFORE_VERBS = frozenset(
    "to i you he she we they it who not n't don't will would can could shall should may might must please".split()
)


def verb_span(text: str, entries: Iterable[str]) -> tuple[int, int] | None:
    """Where `text` uses one of `entries` as a verb, in any inflection.

    Of several occurrences, the best has its entry's further words close after it, and no article before it.

    >>> verb_span("The call came, so we called it off.", ["call_off"])
    (21, 27)
    """
    uses = []
    for entry in entries:
        verb, further = head_word(entry), entry.split("_")[1:]
        found = list((_COMPOUND if "-" in verb else _WORD).finditer(text))
        words = [word[0].lower() for word in found]
        for at, word in enumerate(words):
            if is_form_of(word, verb) or ("-" in word and verb_lemma(word) == verb):
                before = words[at - 1] if at else "to"
                after = words[at + 1 : at + _REACH]
                phrase = sum(_REACH - after.index(part) if part in after else -1 for part in further)
                looks_verbal = (before in _BEFORE_VERBS) - (before in _BEFORE_NOUNS) - (word[0] in "'’")
                uses.append(((phrase, looks_verbal, word.endswith("ed"), -found[at].start()), found[at].span()))
    return max(uses)[1] if uses else None
