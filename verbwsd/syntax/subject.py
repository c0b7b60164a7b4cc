"""Finding a verb's subject (Chen & Palmer, section 2.1)."""

from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.tree import Node
from verbwsd.syntax.heads import CLAUSES, head_of, is_person_or_organization, is_time, takes_frame

_RELATIVE_PRONOUNS = frozenset({"that", "which", "who"})
_PROMISING = frozenset({"promise", "vow", "pledge", "swear", "threaten", "offer", "guarantee"})
_OBJECT_AND_INFINITIVE = frozenset({24, 25})  # WordNet's frames "Somebody ----s somebody (to) INFINITIVE"


def subject_of(analysis: Analysis, verb: int, *, enhanced: bool = True, by_verb: bool = False) -> Node | None:
    """The subject NP by the basic rule or, when `enhanced`, by the first of the rules that applies.

    With `by_verb`, which goes beyond the paper, the higher verb decides whether its object controls an infinitive.
    """
    phrase = highest_verb_phrase(analysis.leaves[verb])
    subject = left_sibling_subject(analysis, phrase)
    if not enhanced:
        return subject
    while not subject and (clause := phrase.parent):
        clause = _whole_coordination(clause)
        if clause.label == "NP":
            return reduced_relative_subject(phrase)
        if clause.label == "SINV":
            return inverted_subject(phrase)
        if clause.is_under("SBAR") and not _is_adverbial(analysis, clause):
            return relative_clause_subject(analysis, clause)
        outer = clause.parent if clause.is_under("SBAR", "PP", "ADJP") else clause
        if outer and outer.label == "PP" and outer.is_under("NP") and analysis.lowered[outer.start] != "of":
            # A parser may hang the PP on the object, "a task in [pulling] …", where (2b) has it beside the object.
            if subject := subject_outside_pp(analysis, outer):
                break
            outer = outer.parent if outer.parent and outer.parent.is_under("VP") else None
        if clause.label not in (*CLAUSES, "PP") or not outer or not outer.is_under("VP", *CLAUSES):
            return None
        if outer.is_under(*CLAUSES):
            return fronted_clause_subject(outer)
        if outer.label == "PP":
            subject = subject_outside_pp(analysis, outer)
        elif not (by_verb and is_controlled_by_subject(analysis, outer)):
            subject = controlling_object(analysis, outer)
        phrase = highest_verb_phrase(outer)
        subject = subject or left_sibling_subject(analysis, phrase)
    return subject


def highest_verb_phrase(node: Node) -> Node:
    """The highest VP over a node within its innermost clause."""
    while node.parent and node.parent.label == "VP":
        node = node.parent
    return node


def left_sibling_subject(analysis: Analysis, phrase: Node) -> Node | None:
    """The basic rule: an NP to the left of the highest VP. "*The ministry* [pulled] the plug." """
    if not phrase.is_under(*CLAUSES):
        return None
    candidates = [node for node in phrase.left_siblings() if node.label == "NP"]
    return next((node for node in candidates if not is_time(analysis, node)), candidates[0] if candidates else None)


def relative_clause_subject(analysis: Analysis, clause: Node) -> Node | None:
    """(1a) "For *Republicans* who [began] this campaign with such high hopes, …" """
    pronoun = next((node for node in clause.left_siblings() if node.label in ("WHNP", "WDT", "WP", "IN")), None)
    if not pronoun or not clause.parent:
        return None
    relative = _whole_coordination(clause.parent)
    if relative.is_under("NP") and analysis.lowered[head_of(pronoun)] in _RELATIVE_PRONOUNS:
        return _leftmost_noun_phrase(relative)
    return pronoun if pronoun.label == "WHNP" else None


def reduced_relative_subject(phrase: Node) -> Node | None:
    """A relative clause without its pronoun: "*holders* [representing] 75% of the shares"."""
    return _leftmost_noun_phrase(phrase)


def controlling_object(analysis: Analysis, clause: Node) -> Node | None:
    """(1b) Outside a nonfinite clause, an object comes first: "I asked *him* to [see] her".

    With none, the search goes on to the higher verb's subject: "*I* didn't ever want to [see] her".
    """
    nearest = next(iter(clause.left_siblings()), None)
    if clause.label == "S" and nearest and nearest.label == "NP" and not is_time(analysis, nearest):
        return nearest
    return None


def is_controlled_by_subject(analysis: Analysis, clause: Node) -> bool:
    """ "*She* promised him to [leave]", and a purpose: "*He* sold the house to [pay] his debts"."""
    verb = next((node for node in clause.left_siblings() if node.label.startswith("VB")), None)
    if not verb or analysis.tags[clause.start] != "TO":
        return False
    lemma, controller = analysis.lemmas[verb.start], controlling_object(analysis, clause)
    if lemma in _PROMISING:
        return True
    is_agent = controller and is_person_or_organization(analysis, head_of(controller))
    return not (is_agent or takes_frame(lemma, _OBJECT_AND_INFINITIVE))


def subject_outside_pp(analysis: Analysis, phrase: Node) -> Node | None:
    """(1c), (2a-b) An NP beside the PP counts only if it is a person or an organization.

    "… accused *the ministry* of [pulling] the plug", but "*Mr. Wolf* faces a task in [pulling] …".
    The higher verb's subject, which stands under S, is spared the test.
    """
    candidates = (node for node in phrase.left_siblings() if node.label == "NP")
    return next((node for node in candidates if is_person_or_organization(analysis, head_of(node))), None)


def fronted_clause_subject(clause: Node) -> Node | None:
    """A nonfinite clause before the main one shares its subject: "[Turning] away, *she* smiled"."""
    siblings = clause.right_siblings() + clause.left_siblings()
    return next((node for node in siblings if node.label == "NP"), None)


def inverted_subject(phrase: Node) -> Node | None:
    """After a quotation the subject may follow: "…, [said] *the minister*"."""
    return next((node for node in phrase.right_siblings() if node.label == "NP"), None)


def _leftmost_noun_phrase(modifier: Node) -> Node | None:
    return next((node for node in reversed(modifier.left_siblings()) if node.label == "NP"), None)


def _whole_coordination(node: Node) -> Node:
    while node.parent and node.parent.label == node.label != "NP" and not node.parent.child("VP"):
        node = node.parent
    return node


def _is_adverbial(analysis: Analysis, clause: Node) -> bool:
    """ "while [waiting]", "how to [win]": an SBAR that leaves the subject to the higher verb."""
    opening = analysis.tags[clause.start]
    return opening in ("VBG", "VBN", "TO") and not (clause.parent and clause.parent.is_under("NP"))
