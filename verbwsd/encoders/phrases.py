"""Which phrasal verbs and idioms the words after a verb may complete. The sense vectors decide whether they do."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from verbwsd.encoders.words import split_words
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED

KINDS = ("adjacent", "separated")
PARTICLES = frozenset(
    "about across ahead along apart around aside away back by down forth forward in off on out over round through "
    "together under up".split()
)
_LONGEST_OBJECT = 4  # words that may stand before a particle that the network did not point out
_LONGEST_INSERT = 2  # "make up his own mind"
# An object cannot come between a verb and one of these.
_PREPOSITIONS = frozenset("after against as at for from into like of to upon with".split())
_CLAUSE_ENDS = frozenset(", . ; : ! ? — … ( ) and but or because if when while which who".split())
_POSSESSIVES = frozenset("my your his her its our their 's".split())
_ANYTHING = frozenset[str]()
_STAND_INS = {
    "'s": _POSSESSIVES,
    "oneself": frozenset("oneself myself yourself himself herself itself ourselves yourselves themselves".split()),
    **dict.fromkeys(("a", "an"), frozenset({"a", "an"})),
    **dict.fromkeys(("someone", "somebody", "something", "sb", "sth"), _ANYTHING),
}


def phrases_after(
    words: Sequence[str], token: int, entries: Iterable[str], particles: Collection[int] = ()
) -> dict[str, tuple[str, tuple[int, ...]]]:
    """Those `entries` whose other words follow the verb at `token`, each with its kind and those words' tokens.

    `words` are as `split_words` gives them. `particles` are tokens known to be this verb's, however far away.

    >>> phrases_after("she made her own mind up".split(), 1, ["make_up", "make_out"])
    {'make_up': ('separated', (5,))}
    """
    reach = token + 1
    while reach < min(len(words), token + 2 + _LONGEST_OBJECT) and words[reach] not in _CLAUSE_ENDS:
        reach += 1
    starts = sorted({*range(token + 1, min(max(reach, token + 2), len(words))), *particles})
    nearby = {words[start] for start in starts}
    found = {}
    for entry in entries:
        pattern = _pattern(entry)
        if not pattern or nearby.isdisjoint(pattern[0]):
            continue
        for start in starts:
            if words[start] not in pattern[0] or not (tokens := _completed(words, start, pattern)):
                continue
            between = words[token + 1 : start]
            needs_verb = len(pattern) == 1 and words[start] in _PREPOSITIONS
            if needs_verb and start not in particles and not all(word.endswith("ly") for word in between):
                break
            found[entry] = KINDS[tokens[-1] - token != len(tokens)], tokens
            break
    return found


@lru_cache(WORDS_REMEMBERED)
def _pattern(entry: str) -> tuple[frozenset[str], ...]:
    """For each of an entry's words after its verb, the words that may stand there. Objects are left as gaps."""
    parts = split_words(entry.partition("_")[2].replace("_", " "))[0]
    parts = [
        part for part, following in zip(parts, [*parts[1:], ""], strict=False) if (part, following) != ("one", "'s")
    ]
    return tuple(filter(None, (_STAND_INS.get(part, frozenset({part, f"{part}s"})) for part in parts)))


def _completed(words: Sequence[str], start: int, pattern: Sequence[frozenset[str]]) -> tuple[int, ...]:
    tokens, spare = [start], _LONGEST_INSERT
    for wanted in pattern[1:]:
        at = tokens[-1] + 1
        while at < len(words) and words[at] not in wanted and words[at] not in _CLAUSE_ENDS and spare:
            at, spare = at + 1, spare - 1
        if at == len(words) or words[at] not in wanted:
            return ()
        tokens.append(at)
    return tuple(tokens)
