"""Every feature group by name. A new family is one module and one entry in `_FAMILIES`, or a plug-in."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from numbers import Real

from verbwsd import plugins
from verbwsd.errors import InputError, unknown_name
from verbwsd.features import collocation, contextual, dependency, semantic, syntactic, topical, tree_words, vectors
from verbwsd.features.group import Features, Group, Need
from verbwsd.features.target import Target

_FAMILIES = [topical, collocation, syntactic, semantic, tree_words, dependency, vectors, contextual]
BACKGROUND = Group("background", "background", needs=Need.NETWORK)  # It switches the sense model on.
GROUPS = {group.name: group for group in [*(group for module in _FAMILIES for group in module.GROUPS), BACKGROUND]}
BUILT_IN = {name for group in GROUPS.values() for name in (group.name, group.family)}


def register_family(
    name: str, extract: Callable[[Target], Features], *, weight: float = 0.5, needs_parse: bool = True
) -> None:
    """Add a feature family of your own, to be switched on with `add=[name]` and ablated like the others.

    Args:
        name: Small letters, digits and hyphens.
        extract: Takes a `Target` and returns feature names, or a mapping from names to weights.
        weight: The family's scale beside the others.
        needs_parse: Whether its features are lost with the parse, in robustness tests.

    Example:
        >>> register_family("length", lambda target: [f"words={len(target.analysis.words) // 10}"])
        >>> del GROUPS["length"]
    """
    if name in BUILT_IN or not re.fullmatch(r"[a-z][a-z0-9-]*", name):
        raise InputError(f"cannot register {name!r}: use a new name of small letters, digits and hyphens")
    needs = Need.PARSE if needs_parse else Need.TOKENS
    GROUPS[name] = Group(name, name, partial(_checked, name, extract), weight, needs=needs)


def _checked(family: str, extract: Callable[[Target], Features], target: Target) -> Features:
    """A bare string would become a feature per letter, and one NaN would spoil a verb's every weight."""
    found = extract(target)
    if isinstance(found, Iterable) and not isinstance(found, str | bytes):
        pairs = list(found.items()) if isinstance(found, Mapping) else [(name, 1.0) for name in found]
        if all(isinstance(name, str) and isinstance(value, Real) and math.isfinite(value) for name, value in pairs):
            return dict(pairs)
    raise InputError(
        f"the feature family {family!r} returned {found!r:.80} for {target.site.sentence!r:.80}; "
        "it must return a list of names, or a mapping from names to finite numbers"
    )


def own_groups(names: Iterable[str]) -> tuple[Group, ...]:
    """Those of the named groups that a user registered, and that a worker must therefore `adopt`."""
    return tuple(GROUPS[name] for name in names if name not in BUILT_IN)


def adopt(groups: Iterable[Group]) -> None:
    GROUPS.update({group.name: group for group in groups})


def is_known(name: str) -> bool:
    """Whether `name` is a group or a family. Plug-ins are looked for only when it is none so far."""
    if name not in GROUPS and name not in BUILT_IN and name in plugins.names(plugins.FAMILIES):
        register_family(name, plugins.load(plugins.FAMILIES, name))
    return name in GROUPS or name in BUILT_IN


def expand(names: str | Iterable[str]) -> set[str]:
    """The groups that some family and group names stand for; commas part several names.

    >>> sorted(expand("tree_words, Pronouns"))
    ['dtree', 'pronouns', 'ptree']
    """
    found = set()
    for name in ",".join([names] if isinstance(names, str) else names).lower().replace("_", "-").split(","):
        if name := name.strip():
            if not is_known(name):
                raise unknown_name("feature group", name, {*GROUPS, *BUILT_IN, *plugins.names(plugins.FAMILIES)})
            found |= {group.name for group in GROUPS.values() if name in (group.name, group.family)}
    return found


def families_of(groups: Iterable[str]) -> list[str]:
    chosen = set(groups)
    families = (group.family for group in GROUPS.values() if group.name in chosen and group.family != "switches")
    return list(dict.fromkeys(families))
