"""VerbNet 3.4's classes as a sense inventory."""

import re
from collections.abc import Mapping

from verbwsd.inventories import frame_texts
from verbwsd.inventories.base import Description, Sense
from verbwsd.inventories.examples import verb_span
from verbwsd.inventories.linked import LinkedInventory

_MEMBERS_NAMED = 5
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

    def describe(self, sense: Sense) -> Description:
        """VerbNet has no definitions, so the class's name and its first members stand in for one."""
        if not (texts := frame_texts.verbnet_texts()):
            return Description()
        members, examples = texts.get(sense.id, ((), ()))
        others = [member.replace("_", " ") for member in members if member != sense.entry]
        name = sense.id.partition("-")[0].replace("_", " ")
        relatives = [*members, *texts.get(sense.group or sense.id, ((), ()))[0]]
        spans = ((text, verb_span(text, [sense.entry]) or verb_span(text, relatives)) for text in examples)
        return Description(
            f"{name}, like {', '.join(others[:_MEMBERS_NAMED])}" if others else name,
            tuple(others),
            tuple((text, *span) for text, span in spans if span),
        )

    def other_ids(self, sense: Sense) -> Mapping[str, str]:
        return {"roleset": rolesets[0]} if (rolesets := self.links(sense).others) else {}
