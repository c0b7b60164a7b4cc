"""Semantic features of the verb's NP arguments (Chen & Palmer, section 2.2)."""

from collections.abc import Iterator
from functools import lru_cache

from verbwsd.features.group import Features, Group, Need
from verbwsd.features.target import Target
from verbwsd.lexicon import nouns
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED
from verbwsd.syntax.heads import PERSONAL_PRONOUNS, entity_of

# The paper's example (4).
ENTITY_NOUNS = {
    "Person": "someone", "Organization": "organization", "Location": "location",
    "Time": "time_unit", "Date": "time_period", "Percent": "percent", "Money": "money",
}  # fmt: skip


def referents(target: Target) -> Iterator[tuple[str, str | None, str | None]]:
    """Each argument's role, entity tag and noun, a pronoun standing for what it refers to."""
    for argument in target.arguments:
        role, (analysis, token) = argument.role, target.referent(argument)
        tag, entity = analysis.tags[token], entity_of(analysis, token)
        if "pronouns" in target.switches and analysis.lowered[token] in PERSONAL_PRONOUNS:
            entity = "Person"
        if entity and "entity-nouns" in target.switches:
            yield role, entity, ENTITY_NOUNS[entity]
        else:
            # "Mr. Wolf" is no animal. Only the entity recogniser can tell that a capitalised noun is not a name.
            is_name = tag.startswith("NNP") and (entity or not analysis.entities)
            yield role, entity, analysis.lemmas[token] if tag.startswith("NN") and not is_name else None


def entities(target: Target) -> Features:
    return [f"{role}:entity={entity}" for role, entity, _ in referents(target) if entity]


@lru_cache(WORDS_REMEMBERED)
def _hypernym_features(role: str, noun: str, weighted: bool) -> dict[str, float]:
    return {f"{role}:{name}": share**0.5 if weighted else 1.0 for name, share in nouns.hypernyms(noun).items()}


def hypernyms(target: Target) -> Features:
    """Every synset and hypernym of each head noun. `noun-senses` weights them by how often the noun means that."""
    features: dict[str, float] = {}
    for role, _, noun in referents(target):
        if noun:
            features |= _hypernym_features(role, noun, "noun-senses" in target.switches)
    return features


def noun_classes(target: Target) -> Features:
    """Hypernyms grouped into WordNet's supersenses, as the paper suggests for verbs with varied objects."""
    return {
        f"{role}:{name}": share
        for role, _, noun in referents(target)
        for name, share in (nouns.supersenses(noun) if noun else {}).items()
    }


GROUPS = [
    Group("entities", "semantic", entities, 0.25, needs=Need.PARSE | Need.ENTITIES),
    Group("hypernyms", "semantic", hypernyms, 1.15, unit_length=True),
    Group("noun-classes", "semantic", noun_classes, 0.4),
    Group("entity-nouns", "switches"),
    Group("pronouns", "switches"),
    Group("noun-senses", "switches"),
]
