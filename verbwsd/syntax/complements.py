"""A verb's sentential complement, and its inner structure (Chen & Palmer, section 2.3)."""

from typing import NamedTuple

from verbwsd.lexicon.frames import allowed_complements
from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.clauses import FINITE
from verbwsd.parsing.tree import Node
from verbwsd.syntax.heads import head_of
from verbwsd.syntax.objects import following

_COMPLEMENTIZERS = {"that": "that", "whether": "wh", "if": "wh", "for": "infinitive"}
_ADVERBIAL_WH = frozenset({"when", "whenever", "while", "wherever"})


class Complement(NamedTuple):
    kind: str  # small, gerund, infinitive, that or wh
    detail: str  # a small clause's predicate (entity, NP, ADJP, PP, VP), or the opening word
    subject: Node | None
    predicate: int


def complement_of(analysis: Analysis, verb: int) -> Complement | None:
    """The first clause after the verb that is not adverbial, as "because …" is."""
    for node in following(analysis, verb):
        if node.label in ("S", "SBAR", "SQ", "SBARQ") and (complement := _describe(analysis, node)):
            return complement
    return None


def is_allowed(complement: Complement, lemma: str) -> bool:
    """Whether the verb takes this kind at all; if not, it is an adjunct or the parser's mistake."""
    return complement.kind in allowed_complements(lemma)


def _describe(analysis: Analysis, node: Node) -> Complement | None:
    clause = node if node.label == "S" else node.child("S", "SQ") or node
    while not clause.child("VP") and (first := clause.child("S")):
        clause = first
    predicate, phrase = head_of(clause), clause.child("VP")
    if not phrase:
        return small_clause(analysis, clause) if node.label == "S" else None
    subject = next((left for left in phrase.left_siblings() if left.label == "NP"), None)
    opening = analysis.lowered[node.start]
    if clause.start > node.start and node.label != "S":
        is_wh = node.children[0].label.startswith("WH") and opening not in _ADVERBIAL_WH
        kind = "wh" if is_wh else _COMPLEMENTIZERS.get(opening)
        return Complement(kind, opening, subject, predicate) if kind else None
    tag = next((part.label for part in phrase.walk() if part.label.startswith(("VB", "MD", "TO"))), "")
    if tag in FINITE:
        return Complement("that", "bare" if node.label == "SBAR" else "quotation", subject, predicate)
    if tag == "VBG":  # (6b) "We [keep] wondering what Mr. Gates wanted to say."
        return Complement("gerund", "ing", subject, predicate)
    if tag == "VBN":  # "They [kept] it hidden."
        return Complement("small", "VP", subject, predicate)
    return Complement("infinitive", "to" if tag == "TO" else "bare", subject, predicate)


def small_clause(analysis: Analysis, clause: Node) -> Complement | None:
    """(5a) "was [called] Dandy Brandon", (5b) "[calling] the meeting a summit", (6a) "[kept] his face calm"."""
    phrases = [node for node in clause.children if node.children]
    if not phrases:
        return None
    predicate = head_of(phrases[-1])
    is_name = analysis.tags[predicate].startswith("NNP")
    subject = phrases[0] if len(phrases) > 1 and phrases[0].label == "NP" else None
    return Complement("small", "entity" if is_name else phrases[-1].label, subject, predicate)
