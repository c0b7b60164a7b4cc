"""Objects that stand away from their verb: questioned, relativised or fronted. Chen & Palmer do not treat them."""

from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.tree import Node
from verbwsd.syntax.heads import CLAUSES, head_of, is_person, is_time, takes_frame
from verbwsd.syntax.objects import following, objects_of
from verbwsd.syntax.subject import highest_verb_phrase, left_sibling_subject
from verbwsd.syntax.voice import voice_of

_RELATIVE_PRONOUNS = frozenset({"that", "which", "who", "whom"})
# "the *day* she left", "the *way* it works": these nouns stand for an adverb.
_ADVERBIAL_NOUNS = frozenset(
    "way reason place time moment minute instant hour day night morning week month year".split()
)
# WordNet's sentence frames.
_TRANSITIVE = frozenset({5, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21, 24, 25, 30, 31})
_DITRANSITIVE = frozenset({14})


def objects_with_gap(analysis: Analysis, verb: int) -> tuple[Node | None, Node | None]:
    """The direct and the indirect object, wherever the direct one stands: "*the book* that she [wrote]"."""
    direct, indirect = objects_of(analysis, verb)
    if indirect or not _has_room(analysis, verb):
        return direct, indirect
    filler = _filler(analysis, highest_verb_phrase(analysis.leaves[verb]))
    if not filler or not takes_frame(analysis.lemmas[verb], _DITRANSITIVE if direct else _TRANSITIVE):
        return direct, None
    # "*the prize* that they [gave] *him*"
    return (filler, direct) if not direct or is_person(analysis, head_of(direct)) else (direct, None)


def _has_room(analysis: Analysis, verb: int) -> bool:
    """The gap lies elsewhere if the verb is passive, has a clause after it, or strands a preposition."""
    if analysis.lemmas[verb] == "be" or voice_of(analysis, verb) != "active":
        return False
    for node in following(analysis, verb):
        is_bare_clause = node.label == "SBAR" and (
            node.children[0].label == "S" or analysis.lowered[node.start] == "that"
        )
        is_stranded = node.label == "PP" and node.end - node.start == 1
        if node.label in ("S", "VP", "ADJP") or is_bare_clause or is_stranded:
            return False
    return True


def _filler(analysis: Analysis, phrase: Node) -> Node | None:
    """Climb out of complement clauses, "*the book* that he said she wanted to [write]", to what opens the gap."""
    while (clause := phrase.parent) and clause.label in CLAUSES:
        subject = left_sibling_subject(analysis, phrase)
        is_infinitive = analysis.tags[phrase.start] == "TO"
        if not (subject or is_infinitive or analysis.tags[phrase.start] == "VBG"):
            return None  # "the man who [wrote]": the gap is the subject.
        if fronted := subject and _fronted(analysis, subject):
            return fronted
        outer = clause.parent if clause.is_under("SBAR", "SBARQ") else clause
        assert outer is not None
        opening = next((node for node in outer.walk() if node.label.startswith(("WH", "IN"))), None)
        opening = opening if opening and opening.end <= clause.start else None
        if outer.is_under("NP") and outer.label == "SBAR":
            return _relativised(analysis, outer, opening, has_subject=subject is not None)
        if opening and analysis.lowered[opening.start] != "that":
            # "*Which door* did the guard [open]?", "I wonder *what* he [bought]."
            return opening if opening.label == "WHNP" else None
        if not outer.is_under("VP") or any(node.label == "," for node in outer.left_siblings()):
            return None
        phrase = highest_verb_phrase(outer)
    return None


def _fronted(analysis: Analysis, subject: Node) -> Node | None:
    """ "*That part* I [understand]." """
    before = next(iter(subject.left_siblings()), None)
    is_noun_phrase = before and before.label == "NP" and analysis.tags[subject.start] == "PRP"
    return before if before and is_noun_phrase and not _is_adverbial(analysis, before) else None


def _relativised(analysis: Analysis, clause: Node, pronoun: Node | None, *, has_subject: bool) -> Node | None:
    """ "*the book* (that) she [wrote]", "*a book* to [read]"; but not "the fact that she [sings]"."""
    if pronoun and (
        pronoun.label == "IN" or " ".join(analysis.lowered[pronoun.start : pronoun.end]) not in _RELATIVE_PRONOUNS
    ):  # "the man *whose book* she [read]", but not "the house in which he [lived]"
        return pronoun if pronoun.label == "WHNP" else None
    noun = next((node for node in reversed(clause.left_siblings()) if node.label == "NP"), None)
    if not noun or _is_adverbial(analysis, noun):
        return None
    return noun if has_subject or not is_person(analysis, head_of(noun)) else None  # "the first man to [fly]"


def _is_adverbial(analysis: Analysis, noun: Node) -> bool:
    return is_time(analysis, noun) or analysis.lemmas[head_of(noun)] in _ADVERBIAL_NOUNS
