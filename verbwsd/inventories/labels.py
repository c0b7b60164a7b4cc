"""The bare labels of a corpus as a sense inventory."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from verbwsd.inventories.base import Sense
from verbwsd.inventories.listed import ListedInventory


class Labels(ListedInventory):
    """Senses of which nothing is known but their names.

    Args:
        ids: Each entry's labels, in order.

    >>> Labels({"run": ["manage", "jog"]}).sense("jog", "run").rank
    1
    """

    kind = "labels"

    def __init__(self, ids: Mapping[str, Iterable[str]] | None = None) -> None:
        super().__init__(Sense(entry, id) for entry, labels in (ids or {}).items() for id in labels)

    def verb_of(self, entry: str) -> str:
        """The entry itself: sense `1` of "call off" is not sense `1` of "call"."""
        return entry

    def to_json(self) -> dict[str, Any]:
        return {"ids": {entry: [sense.id for sense in self.senses(entry)] for entry in self.entries()}}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(stored["ids"])
