"""The projection's rules for noun, prepositional, adjective and adverb phrases."""

from collections.abc import Sequence

from verbwsd.parsing.tree import Node

SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
_INSIDE_NOUN = frozenset({"case", "nummod", "compound", "quantmod"})


class Parse:
    """A dependency parse, and the phrases built from it so far."""

    def __init__(self, words: Sequence[str], tags: Sequence[str], heads: list[int], relations: Sequence[str]) -> None:
        self.words, self.tags, self.heads, self.relations = words, tags, heads, relations
        self.left: list[list[int]] = [[] for _ in words]
        self.right: list[list[int]] = [[] for _ in words]
        for token, head in enumerate(heads):
            if token != head:
                (self.left if token < head else self.right)[head].append(token)
        self.phrases: dict[int, list[Node]] = {}

    def leaf(self, token: int) -> Node:
        return Node(self.tags[token], (), token)

    def nodes(self, tokens: Sequence[int]) -> list[Node]:
        return [node for token in tokens for node in self.phrases[token]]

    def role(self, token: int) -> str:
        """A token's relation; a conjunct plays the role of the first one."""
        relation = self.relations[token]
        return self.relations[self.heads[token]] if relation == "conj" else relation

    def has(self, token: int, *relations: str) -> bool:
        return any(self.relations[child] in relations for child in self.left[token] + self.right[token])

    def split_right(self, token: int) -> tuple[list[int], list[int], list[int]]:
        """Right dependents: the token's own, its conjuncts with their separators, and the rest."""
        right = self.right[token]
        conjuncts = [at for at, child in enumerate(right) if self.relations[child] == "conj"]
        first, end = (conjuncts[0], conjuncts[-1] + 1) if conjuncts else (len(right), len(right))
        if conjuncts:
            first = next((at for at in range(first) if self.relations[right[at]] == "cc"), first)
        while first and self.relations[right[first - 1]] == "punct":
            first -= 1
        return (right[:first], right[first:end], right[end:]) if conjuncts else (right[:first], [], right[first:])

    def only_punctuation(self, tokens: Sequence[int]) -> bool:
        return all(self.relations[token] == "punct" for token in tokens)


def flattened(nodes: list[Node], label: str) -> list[Node]:
    return [part for node in nodes for part in (node.children if node.label == label and node.children else [node])]


def coordinate(parse: Parse, first: Node, conjuncts: list[int], rest: list[int]) -> Node:
    """ "salt and pepper" is one flat phrase; "the salt and the pepper" is a phrase of phrases."""
    if not conjuncts:
        return Node(first.label, [*first.children, *parse.nodes(rest)]) if rest else first
    others = parse.nodes(conjuncts)
    phrases = [node for node in others if node.children]
    if all(node.label == first.label and node.end - node.start == 1 for node in phrases) and (
        len(first.children) == 1 or (first.label == "NP" and not first.child("NP", "PP"))
    ):
        whole = Node(first.label, [*first.children, *flattened(others, first.label)])
    else:
        whole = Node(first.label, [first, *others])
    if parse.only_punctuation(rest):
        return Node(whole.label, [*whole.children, *parse.nodes(rest)])
    return Node(whole.label, [whole, *parse.nodes(rest)])


def noun_phrase(parse: Parse, token: int) -> list[Node]:
    """(NP (NP the plug) (PP on the deal)): words before the noun stay flat, phrases after it adjoin."""
    own, conjuncts, rest = parse.split_right(token)
    inside = max((at + 1 for at, child in enumerate(own) if parse.relations[child] in _INSIDE_NOUN), default=0)
    base = [*parse.nodes(parse.left[token]), parse.leaf(token), *parse.nodes(own[:inside])]
    relation = parse.role(token)
    is_quantity = parse.tags[token] == "CD" and len(base) > 1 and parse.has(token, "quantmod", "compound", "advmod")
    if is_quantity:
        base = [Node("QP", base)]
    if (relation in ("compound", "nmod", "nummod", "quantmod", "amod") and token < parse.heads[token]) or (
        parse.relations[token] == "conj" and relation in ("compound", "nmod", "nummod")
    ):
        return flattened(base, "QP" if relation == "quantmod" else "") + parse.nodes(own[inside:] + conjuncts + rest)
    if relation == "nummod":
        return base + parse.nodes(own[inside:] + conjuncts + rest)
    if relation == "npadvmod" and parse.words[token + 1 : token + 2] == ["-"] and not parse.right[token]:
        return base
    phrase = Node("NP", base)
    if own[inside:]:
        phrase = Node("NP", [phrase, *parse.nodes(own[inside:])])
    return [coordinate(parse, phrase, conjuncts, rest)]


def prepositional_phrase(parse: Parse, token: int) -> list[Node]:
    own, conjuncts, rest = parse.split_right(token)
    if parse.relations[token] == "pcomp" and not own:  # the "of" in "because of"
        return [*parse.nodes(parse.left[token]), parse.leaf(token), *parse.nodes(conjuncts + rest)]
    before = flattened(parse.nodes(parse.left[token]), "ADVP")
    return [coordinate(parse, Node("PP", [*before, parse.leaf(token), *parse.nodes(own)]), conjuncts, rest)]


def modifier_phrase(parse: Parse, token: int) -> list[Node]:
    """ADJP, ADVP and their kin. One word that modifies a noun or another modifier gets no phrase."""
    tag, relation, head = parse.tags[token], parse.role(token), parse.heads[token]
    own, conjuncts, rest = parse.split_right(token)
    words = [*parse.nodes(parse.left[token]), parse.leaf(token), *parse.nodes(own)]
    under_verb = parse.tags[head].startswith(("VB", "MD"))
    if relation in ("compound", "nmod", "quantmod", "cc", "punct", "det", "aux", "mark", "case"):
        label = "CONJP" if relation == "cc" and len(words) > 1 else ""
    elif relation == "prt":
        label = "PRT"
    elif tag == "UH":
        label = "INTJ"
    elif relation == "advmod" and not under_verb and token < head:
        label = "ADVP" if len(words) > 1 and not parse.tags[head].startswith("CD") else ""
    elif relation in ("advmod", "neg") or tag.startswith(("RB", "WRB")):
        label = "ADVP"
    else:
        label = "ADJP" if tag.startswith(("JJ", "VB")) else ""
    if not label:
        return words + parse.nodes(conjuncts + rest)
    return [coordinate(parse, Node(label, words), conjuncts, rest)]
