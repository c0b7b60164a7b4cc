"""Inventories by name, and as a saved model holds them."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from verbwsd import plugins
from verbwsd.errors import ModelError, ResourceError, unknown_name
from verbwsd.inventories.base import SenseInventory

# A saved model names a kind, never a module, so that loading one cannot choose what is imported.
_READY = {"wordnet": "wordnet:WordNet", "propbank": "propbank:PropBank", "verbnet": "verbnet:VerbNet"}
_BUILT_IN = {
    **_READY,
    "labels": "labels:Labels",
    "dictionary": "dictionary:Dictionary",
    "extended": "extended:Extended",
}


def names() -> list[str]:
    """The inventories that `named` can give."""
    return [*_READY, *(name for name in plugins.names(plugins.INVENTORIES) if name not in _BUILT_IN)]


def named(name: str) -> SenseInventory:
    """The inventory called `name`: `wordnet`, `propbank`, `verbnet`, or a plug-in's.

    >>> named("wordnet").senses("keep")[0].name
    'keep.v.01'
    """
    if name not in _READY and name not in names():
        raise unknown_name("inventory", name, names())
    return _class_of(name)()


def to_stored(inventory: SenseInventory) -> dict[str, Any]:
    """`inventory` as JSON for `from_stored`. One that could not be loaded again is refused now."""
    kind = getattr(inventory, "kind", "")
    if not (_is_known(kind) and type(inventory) is _class_of(kind)):
        raise ModelError(
            f"cannot save the inventory {type(inventory).__name__}: give it a `kind` of its own, "
            f"and an entry point of that name in the group {plugins.INVENTORIES!r}"
        )
    return {"kind": kind, "content": inventory.to_json()}


def from_stored(stored: Mapping[str, Any]) -> SenseInventory:
    """Rebuild the inventory that `to_stored` turned into `stored`."""
    kind = stored["kind"]
    if not _is_known(kind):
        raise ModelError(f"the model's senses are those of the inventory {kind!r}; install the plug-in that has it")
    return _class_of(kind).from_json(stored["content"])


def _is_known(kind: str) -> bool:
    return kind in _BUILT_IN or kind in plugins.names(plugins.INVENTORIES)


def _class_of(kind: str) -> type[SenseInventory]:
    found = resolve_name(f"{__package__}.{_BUILT_IN[kind]}") if kind in _BUILT_IN else None
    found = found or plugins.load(plugins.INVENTORIES, kind)
    if not (isinstance(found, type) and issubclass(found, SenseInventory) and getattr(found, "kind", "") == kind):
        raise ResourceError(f"the inventory plug-in {kind!r} must be a subclass of SenseInventory with kind = {kind!r}")
    return found
