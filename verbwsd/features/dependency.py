"""The verb's own arcs in the dependency parse, which also cover adverbs, predicates and its governor."""

from verbwsd.features.group import Features, Group
from verbwsd.features.target import Target

_IN_FRAME = frozenset({"dobj", "dative", "attr", "acomp", "oprd", "ccomp", "xcomp", "nsubjpass", "expl"})
_NAMED_IN_FRAME = frozenset({"prep", "prt", "agent"})


def frame(target: Target) -> Features:
    """Which arcs the verb has, singly and as a whole subcategorisation frame."""
    analysis, verb = target.analysis, target.token
    features = [f"is={analysis.relations[verb]}"]
    slots = []
    for token in analysis.dependents[verb]:
        relation = analysis.relations[token]
        if relation != "punct":
            features += [f"has={relation}", f"{relation}={analysis.tags[token]}"]
        if relation in _IN_FRAME or (relation in _NAMED_IN_FRAME and token > verb):
            slots.append(analysis.lowered[token] if relation in _NAMED_IN_FRAME else relation)
    return [*features, f"frame={' '.join(slots)}"]


def arcs(target: Target) -> Features:
    """The words at the other end of those arcs, and what modifies the object."""
    analysis, verb = target.analysis, target.token
    lemmas, relations = analysis.lemmas, analysis.relations
    features = [f"governor={lemmas[analysis.heads[verb]]}"] if analysis.heads[verb] != verb else []
    for token in analysis.dependents[verb]:
        if relations[token] != "punct":
            features.append(f"{relations[token]}={lemmas[token]}")
        if relations[token] in ("dobj", "attr", "acomp"):
            features += [f"obj:{relations[child]}={lemmas[child]}" for child in analysis.dependents[token]]
    return features


GROUPS = [Group("frame", "dependency", frame, 0.35), Group("arcs", "dependency", arcs, 0.3)]
