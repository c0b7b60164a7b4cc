"""A parse in spaCy's English scheme as a Universal Dependencies tree, where content words are the heads."""

from typing import NamedTuple

from verbwsd.parsing.analysis import Analysis

_TAGS = {
    "NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "WRB": "ADV", "PRP": "PRON",
    "WP": "PRON", "EX": "PRON", "DT": "DET", "PDT": "DET", "WDT": "PRON", "IN": "ADP", "RP": "ADP", "CC": "CCONJ",
    "CD": "NUM", "TO": "PART", "POS": "PART", "UH": "INTJ", "$": "SYM", "SYM": "SYM",
}  # fmt: skip
_RELATIONS = {
    "acomp": "xcomp", "agent": "obl", "attr": "xcomp", "auxpass": "aux:pass", "csubjpass": "csubj:pass",
    "dative": "iobj", "dobj": "obj", "intj": "discourse", "neg": "advmod", "npadvmod": "obl", "nsubjpass": "nsubj:pass",
    "oprd": "xcomp", "pcomp": "advcl", "pobj": "obl", "poss": "nmod:poss", "preconj": "cc:preconj",
    "predet": "det:predet", "prep": "obl", "prt": "compound:prt", "quantmod": "advmod", "relcl": "acl:relcl",
    **{name: name for name in "acl advcl advmod amod appos aux case cc ccomp compound conj cop csubj det expl".split()},
    **{name: name for name in "mark nmod nsubj nummod obl parataxis punct root xcomp".split()},
}  # fmt: skip
_TAG_OF_RELATION = {"aux": "AUX", "aux:pass": "AUX", "cop": "AUX", "punct": "PUNCT", "det": "DET"}
_FUNCTION_WORDS = frozenset({"aux", "auxpass", "cop", "case", "mark", "cc", "punct"})


class Word(NamedTuple):
    tag: str
    head: int  # from 1; the root's is 0
    relation: str


class _Tree:
    def __init__(self, analysis: Analysis) -> None:
        self.heads = [-1 if head == token else head for token, head in enumerate(analysis.heads)]
        self.relations = list(analysis.relations)
        roots = self.children(-1)
        root = next((token for token in roots if analysis.words[token][0].isalnum()), roots[0])
        for token in roots:  # There is one root.
            self.heads[token], self.relations[token] = (-1, "root") if token == root else (root, "parataxis")

    def children(self, head: int, *relations: str) -> list[int]:
        return [
            token
            for token, own in enumerate(self.heads)
            if own == head and (not relations or self.relations[token] in relations)
        ]

    def promote(self, child: int, head: int, relation: str) -> None:
        """Put `child` in the place of `head`, which becomes its dependent by `relation`."""
        for sibling in self.children(head):
            self.heads[sibling] = child
        self.heads[child], self.relations[child] = self.heads[head], self.relations[head]
        self.heads[head], self.relations[head] = child, relation


def universal_tree(analysis: Analysis) -> list[Word]:
    tags = [_TAGS.get(tag[:3]) or _TAGS.get(tag[:2]) or "X" for tag in analysis.tags]
    tree = _Tree(analysis)
    for token, tag in enumerate(analysis.tags):
        if objects := tree.children(token, "pobj", "pcomp"):
            _lower_preposition(tree, token, objects[0], tags)
        elif tag == "TO" and tree.relations[token] == "aux":
            tree.relations[token] = "mark"
    for token, lemma in enumerate(analysis.lemmas):
        if lemma == "be" and (predicates := tree.children(token, "attr", "acomp")):
            if tree.children(token, "expl"):
                tree.relations[predicates[0]] = "nsubj"
            else:
                tree.promote(predicates[0], token, "cop")
    _join_conjuncts(tree)
    words = []
    for token, tag in enumerate(tags):
        head = tree.heads[token]
        while head >= 0 and tree.relations[head] in _FUNCTION_WORDS:
            head = tree.heads[head]
        relation = _RELATIONS.get(tree.relations[token], "dep")
        relation = (
            "nmod"
            if relation == "obl" and tags[head] in ("NOUN", "PROPN", "NUM") and tree.relations[token] != "obl"
            else relation
        )
        if relation == "mark" and tag != "PART":
            tag = "SCONJ"
        words.append(Word(_TAG_OF_RELATION.get(relation, tag), head + 1, relation))
    return words


def _lower_preposition(tree: _Tree, preposition: int, complement: int, tags: list[str]) -> None:
    is_clause = tree.relations[complement] == "pcomp" and tags[complement] in ("VERB", "AUX")
    tree.promote(complement, preposition, "mark" if is_clause else "case")
    if tree.relations[complement] in ("prep", "agent", "dative"):
        under_noun = tags[tree.heads[complement]] in ("NOUN", "PROPN", "PRON", "NUM", "DET")
        tree.relations[complement] = (("obl", "nmod"), ("advcl", "acl"))[is_clause][under_noun]


def _join_conjuncts(tree: _Tree) -> None:
    """A conjunction goes with the conjunct after it, and every conjunct with the first."""
    for token, relation in enumerate(tree.relations):
        if relation == "cc":
            later = (conjunct for conjunct in tree.children(tree.heads[token], "conj") if conjunct > token)
            tree.heads[token] = next(later, tree.heads[token])
    for token, relation in enumerate(tree.relations):
        while relation == "conj" and tree.relations[tree.heads[token]] == "conj":
            tree.heads[token] = tree.heads[tree.heads[token]]
