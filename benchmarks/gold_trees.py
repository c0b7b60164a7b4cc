"""Gold treebank trees, and the subjects and objects that their function tags and traces give."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nltk import ParentedTree, Tree

from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.benepar_parser import nltk_brackets
from verbwsd.parsing.tree import from_brackets
from verbwsd.resources.nltk_data import nltk_corpus
from verbwsd.syntax.heads import head_of

_WORDS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"}
_EMPTY = ("-NONE-", "CODE")
_ADVERBIAL = {"TMP", "ADV", "EXT", "LOC", "MNR", "DIR", "VOC"}


def treebank_folder() -> Path:
    return nltk_corpus("treebank") / "combined"


def category(node: Tree) -> str:
    return node.label() if node.label().startswith("-") else re.split(r"[-=|]", node.label())[0]


def without_traces(node: Tree) -> Tree | None:
    if category(node) in _EMPTY:
        return None
    if isinstance(node[0], str):
        return Tree(category(node), [node[0]])
    children = [child for child in map(without_traces, node) if child]
    return Tree(category(node) or "TOP", children) if children else None


@dataclass
class GoldSentence:
    full: ParentedTree
    plain: Tree

    @property
    def words(self) -> list[str]:
        return [_WORDS.get(word, word.replace("\\", "")) or word for word in self.plain.leaves()]

    def analysis(self, entities: list[str]) -> Analysis:
        tags = [tag for _, tag in self.plain.pos()]
        return Analysis(self.words, tags, [], [], entities, nltk_brackets(self.plain)[1:])

    def arguments(self) -> Iterator[tuple[int, int | None, int | None, int | None]]:
        """For each main verb: its token, and the heads of its subject, its object in place, and its moved object."""
        leaves = [node for node in self.full.subtrees(lambda node: isinstance(node[0], str)) if self._is_spoken(node)]
        positions = {id(leaf): at for at, leaf in enumerate(leaves)}

        def head(phrase: ParentedTree | None) -> int | None:
            if phrase is None or category(phrase) not in ("NP", "WHNP") or not (plain := without_traces(phrase)):
                return None
            first = next(positions[id(node)] for node in phrase.subtrees() if id(node) in positions)
            return first + head_of(from_brackets(nltk_brackets(plain), [tag for _, tag in plain.pos()]).children[0])

        for at, leaf in enumerate(leaves):
            phrase = leaf.parent()
            if leaf.label().startswith("VB") and category(phrase) == "VP" and "VP" not in map(category, phrase):
                objects = [n for n in phrase if category(n) == "NP" and not _ADVERBIAL & set(n.label().split("-"))]
                direct = objects[-1] if objects else None
                # *T* marks a question, a relative clause or fronting; a passive's trace is a bare *.
                is_moved = direct is not None and direct.leaves()[0].startswith("*T*") and leaf[0].lower() not in _BE
                yield (
                    at,
                    head(self._subject(phrase)),
                    head(direct),
                    head(self._antecedent(direct)) if is_moved else None,
                )

    @staticmethod
    def _is_spoken(leaf: ParentedTree) -> bool:
        return category(leaf) not in _EMPTY and category(leaf.parent()) not in _EMPTY

    def _subject(self, phrase: ParentedTree) -> ParentedTree | None:
        while category(phrase.parent()) == "VP":
            phrase = phrase.parent()
        if category(phrase.parent()) == "NP":  # A reduced relative's subject is the noun it modifies.
            return phrase.parent()[0]
        return self._antecedent(next((node for node in phrase.parent() if "-SBJ" in node.label()), None))

    def _antecedent(self, node: ParentedTree | None) -> ParentedTree | None:
        """Follow a trace to its phrase, and a relative pronoun to the noun it stands for."""
        for _ in range(10):
            if node is None or without_traces(node) or category(node) == "WHNP":
                break
            index = re.search(r"-(\d+)$", node.leaves()[0])
            node = index and next(self.full.subtrees(lambda other: other.label().endswith(index[0])), None)  # noqa: B023
        if node is not None and category(node) == "WHNP" and len(node.leaves()) == 1:
            clause = node.parent()
            while category(clause.parent()) == "SBAR":
                clause = clause.parent()
            if category(clause.parent()) == "NP" and clause.parent_index() > 0:
                return clause.parent()[0]
        return node


def read_trees(folder: Path) -> list[GoldSentence]:
    sentences = []
    for path in sorted(folder.glob("*.mrg")):
        for tree in ParentedTree.fromstring(f"(FILE {path.read_text('latin-1')})"):
            if plain := without_traces(tree):
                sentences.append(GoldSentence(tree, plain))
    return sentences
