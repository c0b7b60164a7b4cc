"""The projection's rules for verb phrases and clauses."""

from verbwsd.parsing.phrases import SUBJECTS, Parse, flattened, modifier_phrase, noun_phrase
from verbwsd.parsing.tree import Node

FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_AUXILIARIES = ("aux", "auxpass")
_SUBORDINATE = ("SBAR", "S", "SBARQ", "SQ", "SINV")


def clause(parse: Parse, verb: int) -> list[Node]:
    """(SBAR that (S (NP he) (VP has (VP left)))), or as much of that as the verb has."""
    relations, left = parse.relations, parse.left[verb]
    if not parse.tags[verb].startswith(("VB", "MD")) and not parse.has(verb, *_AUXILIARIES, "dobj"):
        return [_small_clause(parse, verb)]
    opening = _opening(parse, verb)
    subject = max((at for at, child in enumerate(left) if relations[child] in SUBJECTS), default=-1)
    after = max(opening, subject + 1)
    first_auxiliary = next((at for at in range(after, len(left)) if relations[left[at]] in _AUXILIARIES), len(left))
    own, conjuncts, rest = parse.split_right(verb)
    # Conjuncts up to the first with its own subject share ours; the others are whole clauses.
    shared = next((at for at, child in enumerate(conjuncts) if _is_clause(parse, child)), len(conjuncts))
    while 0 < shared < len(conjuncts) and relations[conjuncts[shared - 1]] != "conj":
        shared -= 1
    postposed = next((at for at, child in enumerate(own) if relations[child] == "nsubj"), len(own))
    if subject >= 0 or conjuncts:
        postposed = len(own)

    verb_phrase = _verb_phrase(parse, verb, left[first_auxiliary:], own[:postposed], conjuncts[:shared])
    front = parse.nodes(left[opening:first_auxiliary])
    if not opening and subject < 0 and postposed == len(own) and _stays_bare(parse, verb):
        bare = Node("VP", [*front, *verb_phrase.children])
        return [bare, *parse.nodes(conjuncts[shared:] + rest)]

    is_inverted = any(relations[child] in _AUXILIARIES for child in left[opening : max(subject, 0)])
    is_question = parse.words[-1] == "?" and parse.role(verb) == "ROOT"
    label = "S" if not is_inverted and postposed == len(own) else "SQ" if is_question else "SINV"
    predicate = verb_phrase.children if label == "SQ" and postposed < len(own) else [verb_phrase]
    whole = Node(label, [*front, *predicate, *parse.nodes(own[postposed:])])
    clauses = parse.nodes(conjuncts[shared:])
    if clauses and not any(node.label == "SBAR" for node in clauses):
        whole, clauses = Node("S", [whole, *clauses]), []
    if opening and is_question:
        whole = Node("SBARQ", [*_introducer(parse, left[:opening]), Node("SQ", whole.children)])
    elif opening or _lacks_complementizer(parse, verb):
        whole = Node("SBAR", [*_introducer(parse, left[:opening]), whole])
    if clauses:
        whole = Node(whole.label, [whole, *clauses])
    return [Node(whole.label, [*whole.children, *parse.nodes(rest)]) if rest else whole]


def _is_clause(parse: Parse, token: int) -> bool:
    return parse.relations[token] == "conj" and parse.phrases[token][0].label in _SUBORDINATE


def _opening(parse: Parse, verb: int) -> int:
    """How many left dependents it takes to reach the complementizer or the wh-phrase."""
    count = 0
    for at, token in enumerate(parse.left[verb]):
        relation, first = parse.relations[token], parse.phrases[token][0]
        if relation == "mark":
            count = at + 1
        elif relation not in ("advcl", "ccomp", "csubj", "punct", "parataxis") and _is_wh(parse, first, verb):
            return at + 1
        elif relation in SUBJECTS:
            break
    return count


def _is_wh(parse: Parse, phrase: Node, verb: int) -> bool:
    """ "who", "which book", "how long", "in which", "some of whom"; and "that" in a relative clause."""
    if parse.words[phrase.start : phrase.end] == ["that"]:
        return parse.role(verb) == "relcl"
    tags = parse.tags[phrase.start : phrase.end]
    return tags[0].startswith("W") or (len(tags) < 5 and tags[-1].startswith("W")) or tags[:2] == ["IN", "WP$"]


def _introducer(parse: Parse, tokens: list[int]) -> list[Node]:
    nodes = parse.nodes(tokens)
    if tokens and parse.relations[tokens[-1]] != "mark":
        for node in nodes[-1].walk():
            if node.label in ("NP", "PP", "ADVP", "ADJP") and (node is nodes[-1] or node.end == nodes[-1].end):
                node.label = f"WH{node.label}"
        if not nodes[-1].children:
            nodes[-1] = Node("WHADVP" if nodes[-1].label == "WRB" else "WHNP", [nodes[-1]])
    return nodes


def _is_finite(parse: Parse, verb: int) -> bool:
    auxiliaries = [child for child in parse.left[verb] if parse.relations[child] in _AUXILIARIES]
    return parse.tags[auxiliaries[0] if auxiliaries else verb] in FINITE


def _stays_bare(parse: Parse, verb: int) -> bool:
    """A conjunct that shares its subject, or a reduced relative: "the coaches [produced by FAW]"."""
    if parse.relations[verb] == "conj":
        return True
    return parse.relations[verb] == "acl" and not any(parse.tags[child] == "TO" for child in parse.left[verb])


def _lacks_complementizer(parse: Parse, verb: int) -> bool:
    """ "He said [he left]" and "the book [I read]" are SBARs all the same; quotations are not."""
    relation, head = parse.relations[verb], parse.heads[verb]
    if relation == "relcl":
        return True
    is_quoted = head < verb and any(tag in ("``", ":") for tag in parse.tags[head + 1 : min(head + 3, verb)])
    return relation in ("ccomp", "acl", "pcomp") and head < verb and _is_finite(parse, verb) and not is_quoted


def _verb_phrase(parse: Parse, verb: int, before: list[int], own: list[int], conjuncts: list[int]) -> Node:
    """One VP per auxiliary. Conjuncts join the innermost, unless they bring their own tense."""
    verbs = [child for child in conjuncts if parse.relations[child] == "conj"]
    joins_outside = bool(before) and any(parse.has(later, *_AUXILIARIES) or _is_finite(parse, later) for later in verbs)
    phrase = Node("VP", [parse.leaf(verb), *_complements(parse, own)])
    if conjuncts and not joins_outside:
        others = parse.nodes(conjuncts)
        phrase = Node("VP", [phrase, *others] if own else flattened([phrase, *others], "VP"))
    waiting = [phrase]
    for token in reversed(before):
        waiting = [*parse.phrases[token], *waiting]
        if parse.relations[token] in _AUXILIARIES:
            waiting = [Node("VP", waiting)]
    return Node("VP", [*waiting, *parse.nodes(conjuncts)]) if conjuncts and joins_outside else waiting[0]


def _complements(parse: Parse, tokens: list[int]) -> list[Node]:
    """An object and its predicate form a small clause: "kept (S his face expressionless)"."""
    nodes: list[Node] = []
    object_at = None
    for token in tokens:
        relation = parse.relations[token]
        if relation in ("dobj", "dative"):
            object_at = len(nodes)
        nodes += parse.phrases[token]
        if relation == "oprd" or (relation == "acomp" and object_at is not None):
            start = len(nodes) - len(parse.phrases[token]) if object_at is None else object_at
            nodes[start:], object_at = [Node("S", nodes[start:])], None
    return nodes


def _small_clause(parse: Parse, predicate: int) -> Node:
    """spaCy also writes a small clause as a noun or adjective with a subject of its own."""
    left = parse.left[predicate]
    after = max(at for at, child in enumerate(left) if parse.relations[child] in SUBJECTS) + 1
    parse.left[predicate] = left[after:]
    build = noun_phrase if parse.tags[predicate].startswith(("NN", "CD")) else modifier_phrase
    return Node("S", [*parse.nodes(left[:after]), *build(parse, predicate)])
