"""Collapsed dependencies with propagated conjuncts, the graph that DTree walks."""

from functools import lru_cache

from verbwsd.parsing.analysis import Analysis

_PREPOSITIONS = ("prep", "agent", "dative")
_SUBJECTS = ("nsubj", "nsubjpass")


@lru_cache(maxsize=8)
def collapsed_neighbours(analysis: Analysis) -> list[set[int]]:
    """Each token's neighbours, in either direction."""
    neighbours: list[set[int]] = [set() for _ in analysis.words]
    for token, relation in enumerate(analysis.relations):
        if relation in ("punct", "cc", "det", "aux", "auxpass") or _is_collapsed(analysis, token):
            continue
        for governor in _governors(analysis, token):
            if governor != token:
                neighbours[governor].add(token)
                neighbours[token].add(governor)
    return neighbours


def _is_collapsed(analysis: Analysis, token: int) -> bool:
    """A preposition with an object becomes the name of an arc: prep_to(brought, plant)."""
    is_preposition = analysis.relations[token] in _PREPOSITIONS and analysis.tags[token] in ("IN", "TO")
    return is_preposition and bool(analysis.dependents[token])


def _governor(analysis: Analysis, token: int) -> int:
    head = analysis.heads[token]
    while _is_collapsed(analysis, head) and analysis.heads[head] != head:
        head = analysis.heads[head]
    return head


def _governors(analysis: Analysis, token: int) -> list[int]:
    """A conjunct also has the first conjunct's governor, and its subject unless it has its own."""
    first = token
    while analysis.relations[first] == "conj" and analysis.heads[first] != first:
        first = analysis.heads[first]
    if first == token:
        return [_governor(analysis, token)]

    def subjects(verb: int) -> list[int]:
        return [word for word in analysis.dependents[verb] if analysis.relations[word] in _SUBJECTS]

    return [first, _governor(analysis, first), *([] if subjects(token) else subjects(first))]
