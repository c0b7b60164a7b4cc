"""The head word of a phrase, and what kind of thing it names."""

from verbwsd.lexicon import nouns, wordnet
from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.tree import Node

CLAUSES = ("S", "SINV", "SQ")
# spaCy's entity labels, mapped onto the seven of Chen & Palmer's tagger.
_PAPER_ENTITIES = {
    "PERSON": "Person", "ORG": "Organization", "GPE": "Location", "LOC": "Location", "FAC": "Location",
    "DATE": "Date", "TIME": "Time", "PERCENT": "Percent", "MONEY": "Money",
}  # fmt: skip
PERSONAL_PRONOUNS = frozenset(
    "i me we us you he him she her myself ourselves yourself yourselves himself herself who whom 's 'em".split()
)
# Per phrase: the labels to look for, in order of preference, and whether to take the last match.
_HEAD_RULES: dict[str, list[tuple[tuple[str, ...], bool]]] = {
    "NP": [
        (("NN", "PRP", "EX"), True),
        (("NP", "NML", "NX"), False),
        (("CD", "QP"), True),
        (("JJ", "ADJP", "VBG"), True),
    ],
    "VP": [(("VP",), False), (("VB", "MD"), False)],
    "PP": [(("IN", "TO", "VB", "RP", "PP"), False)],
    "ADJP": [(("JJ", "VBN", "VBG", "ADJP"), False)],
    "ADVP": [(("RB", "ADVP"), True)],
    "QP": [(("CD",), True)],
    "S": [(("VP",), False), (("S",), False), (("ADJP", "NP", "PP"), True)],
}
_LIKE = {"WHNP": "NP", "NML": "NP", "NX": "NP", "SBAR": "S", "SINV": "S", "SQ": "S", "SBARQ": "S"}


def head_of(node: Node) -> int:
    """The token that heads a phrase: "[the *plug* on the deal]", "[has been *sleeping*]"."""
    while node.children:
        node = _head_child(node)
    return node.start


def _head_child(node: Node) -> Node:
    children = node.children
    if len(children) == 1:
        return children[0]
    for labels, last in _HEAD_RULES.get(_LIKE.get(node.label, node.label), ()):
        found = None
        for child in children:
            if child.label.startswith(labels) and child.label != "PRP$":
                found = child
                if not last:
                    break
            elif found and child.label == "CC":  # Of "salt and pepper", the first is the head.
                break
        if found:
            return found
    return next((child for child in reversed(children) if child.label[:1].isalpha()), children[-1])


def entity_of(analysis: Analysis, token: int) -> str | None:
    return _PAPER_ENTITIES.get(analysis.entity(token))


def is_person(analysis: Analysis, token: int) -> bool:
    entity = entity_of(analysis, token)
    if entity:
        return entity == "Person"
    return analysis.lowered[token] in PERSONAL_PRONOUNS or nouns.is_person(analysis.lemmas[token])


def is_person_or_organization(analysis: Analysis, token: int) -> bool:
    """ "Mr. Wolf", "the ministry" and "him" are; "a monumental task" is not."""
    entity = entity_of(analysis, token)
    if entity:
        return entity in ("Person", "Organization")
    if analysis.tags[token].startswith("NNP") or analysis.lowered[token] in (*PERSONAL_PRONOUNS, "them"):
        return True
    return nouns.can_be_person_or_organization(analysis.lemmas[token])


def takes_frame(verb: str, frames: frozenset[int]) -> bool:
    """Whether some sense of a verb has one of WordNet's sentence frames. A verb that WordNet lacks may have any."""
    senses = wordnet.senses(verb)
    return not senses or any(frames.intersection(wordnet.synset(sense.synset).frames) for sense in senses)


def is_time(analysis: Analysis, phrase: Node) -> bool:
    """ "yesterday" and "last week" stand where arguments do, but are none."""
    head = head_of(phrase)
    if analysis.lemmas[head] in _DAYS:
        return True
    return analysis.lemmas[head] in _PERIODS and analysis.lowered[phrase.start] in _POINTERS


_DAYS = frozenset("yesterday today tomorrow tonight monday tuesday wednesday thursday friday saturday sunday".split())
_PERIODS = frozenset("time day night morning afternoon evening week month year spring summer fall winter".split())
_POINTERS = frozenset("last next this that every each all one early earlier late later".split())
