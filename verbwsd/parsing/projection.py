"""Project a Penn-style phrase-structure tree from spaCy's dependency parse.

Each token heads one phrase, built from the finished phrases of its dependents.
"""

from collections.abc import Sequence

from verbwsd.parsing.clauses import clause
from verbwsd.parsing.phrases import SUBJECTS, Parse, modifier_phrase, noun_phrase, prepositional_phrase
from verbwsd.parsing.tree import Node

_NOMINAL_RELATIONS = frozenset({"nsubj", "nsubjpass", "dobj", "pobj", "expl", "appos", "npadvmod", "poss"})
_NOMINAL_TAGS = ("NN", "PRP", "CD", "DT", "WP", "WDT", "EX", "$", "FW", "ADD", "SYM")
_PREMODIFIERS = frozenset({"amod", "compound", "nmod"})
_BARE = frozenset(
    {"det", "predet", "punct", "cc", "preconj", "aux", "auxpass", "neg", "mark", "case", "quantmod", "nummod"}
    | _PREMODIFIERS
)


def project(words: Sequence[str], tags: Sequence[str], heads: Sequence[int], relations: Sequence[str]) -> Node:
    parse = Parse(words, tags, _flatten_conjuncts(_uncross(heads), relations), relations)
    roots = [token for token, head in enumerate(parse.heads) if head == token]
    downward = list(roots)
    for token in downward:
        downward += parse.left[token] + parse.right[token]
    for token in reversed(downward):
        parse.phrases[token] = _phrase(parse, token)
    return Node("ROOT", parse.nodes(roots))


def _phrase(parse: Parse, token: int) -> list[Node]:
    tag, relation = parse.tags[token], parse.role(token)
    left, right = parse.left[token], parse.right[token]
    is_postposed = relation in ("amod", "nummod") and token > parse.heads[token]
    if not (left or right or is_postposed) and (relation in _BARE or tag == "PRP$"):
        return [parse.leaf(token)]
    if relation in ("prep", "agent") or (tag in ("IN", "TO") and relation not in ("advmod", "prt", *_BARE)):
        return prepositional_phrase(parse, token)
    is_verb = tag.startswith(("VB", "MD"))
    if is_verb and relation not in _PREMODIFIERS and relation not in _NOMINAL_RELATIONS:
        return clause(parse, token)
    if any(parse.relations[child] in SUBJECTS for child in left) or (is_verb and parse.has(token, "dobj")):
        return clause(parse, token)
    return _verbless_phrase(parse, token)


def _verbless_phrase(parse: Parse, token: int) -> list[Node]:
    if parse.tags[token].startswith(_NOMINAL_TAGS) or parse.role(token) in _NOMINAL_RELATIONS:
        return noun_phrase(parse, token)
    return modifier_phrase(parse, token)


def _uncross(heads: Sequence[int]) -> list[int]:
    """Lift crossing arcs until every subtree covers one unbroken stretch of the sentence."""
    heads = list(heads)
    while (token := _crossing(heads)) is not None:
        head = heads[token]
        heads[token] = token if heads[head] == head else heads[head]
    return heads


def _crossing(heads: list[int]) -> int | None:
    """A dependent with a word between it and its head that does not descend from that head."""
    for token, head in enumerate(heads):
        low, high = (token, head) if token < head else (head, token)
        for between in range(low + 1, high):
            above = heads[between]
            if above < low or above > high or above == between:
                while above != head and heads[above] != above:
                    above = heads[above]
                if above != head:
                    return token
    return None


def _flatten_conjuncts(heads: list[int], relations: Sequence[str]) -> list[int]:
    """spaCy chains "A, B and C" as A → B → C; the treebank makes them sisters."""
    for token in reversed(range(len(heads))):
        head = heads[token]
        if relations[token] == "conj" and relations[head] == "conj" and heads[head] < head < token:
            later = [child for child in range(head + 1, len(heads)) if heads[child] == head]
            first = later.index(token)
            while first and relations[later[first - 1]] in ("cc", "punct", "conj"):
                first -= 1
            for child in later[first:]:
                heads[child] = heads[head]
    return heads
