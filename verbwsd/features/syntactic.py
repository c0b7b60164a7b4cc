"""Syntactic features (Chen & Palmer, sections 2, 2.1 and 2.3)."""

from verbwsd.features.group import Features, Group
from verbwsd.features.target import Target
from verbwsd.syntax.objects import particles_of


def voice(target: Target) -> Features:
    return [f"voice={target.voice}"]


def _presence_and_head(target: Target, role: str) -> list[str]:
    token = target.argument(role)
    return [f"{role}:absent"] if token is None else [f"{role}:present", f"{role}:head={target.analysis.lemmas[token]}"]


def subject(target: Target) -> Features:
    return _presence_and_head(target, "subj")


def objects(target: Target) -> Features:
    indirect = _presence_and_head(target, "iobj") if target.argument("iobj") is not None else []
    return _presence_and_head(target, "obj") + indirect


def particles(target: Target) -> Features:
    """Particles, and the phrasal verbs of WordNet that the words after the verb spell."""
    features = [f"particle={target.analysis.lowered[token]}" for token in particles_of(target.analysis, target.token)]
    for entry, (kind, _) in target.multiwords.items():
        features += [f"phrase={entry}", f"phrase={entry} ({kind})"]
    return features


def prepositions(target: Target) -> Features:
    features = ["pobj:present" if target.prepositions else "pobj:absent"]
    for word, noun in target.prepositions:
        features.append(f"pobj:preposition={word}")
        if noun is not None:
            features += [f"pobj:head={target.analysis.lemmas[noun]}", f"pobj:{word}={target.analysis.lemmas[noun]}"]
    return features


def complements(target: Target) -> Features:
    """The original system only notes that there is one; the verb-specific treatment looks inside."""
    complement = target.complement
    if not complement:
        return ["comp:absent"]
    if "verb-complements" not in target.switches:
        return ["comp:present"]
    kind, detail, inner_subject, predicate = complement
    return [
        "comp:present",
        f"comp:{kind}",
        f"comp:{kind}={detail}",
        f"comp:{kind} {'with' if inner_subject else 'without'} subject",
        f"comp:predicate={target.analysis.lemmas[predicate]}",
    ]


GROUPS = [
    Group("voice", "syntactic", voice, 0.5),
    Group("subject", "syntactic", subject, 0.12),
    Group("objects", "syntactic", objects, 0.5),
    Group("particles", "syntactic", particles, 0.3),
    Group("prepositions", "syntactic", prepositions, 0.55),
    Group("complements", "syntactic", complements, 0.35),
    Group("subject-rules", "switches"),
    Group("verb-complements", "switches"),
    Group("long-distance", "switches"),
    Group("get-passives", "switches"),
]
