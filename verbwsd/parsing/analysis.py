"""One parsed sentence, as plain data."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from verbwsd.lexicon.morphology import lemma_of, verb_tag
from verbwsd.lexicon.nouns import is_measure
from verbwsd.parsing.projection import project
from verbwsd.parsing.tree import Bracket, Node, from_brackets

VERSION = 3  # Raise it when the same parser would give another analysis of the same text.
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


@dataclass(eq=False)
class Analysis:
    """Parallel lists with one item per token. White space is never a token."""

    words: list[str]
    tags: list[str]
    heads: list[int]  # a root is its own head
    relations: list[str]
    entities: list[str] | None = None  # spaCy's label, or ""; None where the recogniser has not run
    brackets: list[Bracket] | None = None  # a constituency parser's tree; None: project one

    def may_be_entity(self, token: int) -> bool:
        """Only names, numbers and measures are entities."""
        tag = self.tags[token]
        return tag in ("NNP", "NNPS", "CD") or (tag.startswith("NN") and is_measure(self.lemmas[token]))

    def entity(self, token: int) -> str:
        return self.entities[token] if self.entities and self.may_be_entity(token) else ""

    @cached_property
    def lowered(self) -> list[str]:
        return [word.lower() if word.isascii() else word.lower().translate(_STRAIGHT) for word in self.words]

    @cached_property
    def lemmas(self) -> list[str]:
        return list(map(lemma_of, self.words, self.tags))

    @cached_property
    def dependents(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.words]
        for token, head in enumerate(self.heads):
            if head != token:
                found[head].append(token)
        return found

    @cached_property
    def tree(self) -> Node:
        if self.brackets is None:
            return project(self.lowered, self.tags, self.heads, self.relations)
        return from_brackets(self.brackets, self.tags)

    @cached_property
    def leaves(self) -> list[Node]:
        return [node for node in self.tree.walk() if not node.children]

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(len("".join(word.split())) for word in self.words))  # A merged token holds spaces.

    def token_after(self, before: str) -> int:
        """The token that comes next after `before`, the start of this sentence's text."""
        return min(bisect_right(self._ends, sum(map(len, before.split()))), len(self.words) - 1)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where each token is in this sentence's text."""
        found, end = [], 0
        for word in self.words:
            start = text.index(word, end)
            found.append((start, end := start + len(word)))
        return found

    def with_verb(self, token: int, lemma: str) -> "Analysis":
        """A marked target is a verb whatever the tagger says."""
        if self.tags[token].startswith("VB"):
            return self
        tags = list(self.tags)
        tags[token] = verb_tag(self.words[token], lemma)
        return replace(self, tags=tags)
