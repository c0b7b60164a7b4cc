"""VerbNet 3.4's classes as a sense inventory."""

import re
from collections.abc import Mapping

from verbwsd.inventories.base import Sense
from verbwsd.inventories.linked import LinkedInventory

_CLASS = re.compile(r"(?:(?P<name>[a-z_]+)-)?(?P<number>\d[\d.]*)(?:-\d+)*")


class VerbNet(LinkedInventory):
    """A sense is a verb in a class or subclass. Its id is that class's, and its group is the top class.

    >>> VerbNet().sense("37.7", "say").group
    'say-37.7'
    """

    kind = "verbnet"

    def is_spelling(self, label: str, sense: Sense) -> bool:
        """SemLink writes a class's number alone, and releases move a verb among a class's subclasses."""
        found, top = _CLASS.fullmatch(label), _CLASS.fullmatch(sense.group or "")
        return bool(found and top and found["number"] == top["number"] and found["name"] in (None, top["name"]))

    def other_ids(self, sense: Sense) -> Mapping[str, str]:
        return {"roleset": rolesets[0]} if (rolesets := self.links(sense).others) else {}
