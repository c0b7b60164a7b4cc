"""Feature families, readers and inventories that other packages add by entry point.

A plug-in is imported only when it is asked for, so a broken one stops nothing that does not use it.
"""

from functools import cache
from typing import TYPE_CHECKING, Any

from verbwsd.errors import ResourceError, unknown_name

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

FAMILIES = "verbwsd.families"
READERS = "verbwsd.readers"
INVENTORIES = "verbwsd.inventories"


@cache
def _entry_points(group: str) -> "dict[str, list[EntryPoint]]":
    from importlib.metadata import entry_points

    found = entry_points(group=group)
    return {name: list(found.select(name=name)) for name in sorted(found.names)}


def names(group: str) -> list[str]:
    """The names of the plug-ins installed in `group`. None of them is imported."""
    return list(_entry_points(group))


@cache
def load(group: str, name: str) -> Any:
    """The object that the entry point `name` of `group` names."""
    if name not in _entry_points(group):
        raise unknown_name(f"{group} plug-in", name, names(group))
    offers = _entry_points(group)[name]
    packages = " and ".join(offer.dist.name if offer.dist else offer.module for offer in offers)
    if len({offer.value for offer in offers}) > 1:
        raise ResourceError(f"the packages {packages} each have a plug-in {name!r} in {group}; uninstall one")
    try:
        return offers[0].load()
    except Exception as error:  # Another package's code may raise anything.
        raise ResourceError(
            f"cannot load the plug-in {name!r} ({offers[0].value}, in {group}): {type(error).__name__}: {error}. "
            f"Mend or uninstall the package {packages}"
        ) from error
