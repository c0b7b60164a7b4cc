"""PropBank 3.4's rolesets as a sense inventory."""

import re
from collections.abc import Mapping

from verbwsd.instances import head_word
from verbwsd.inventories import frame_texts
from verbwsd.inventories.base import Description, Sense
from verbwsd.inventories.linked import LinkedInventory
from verbwsd.lexicon.morphology import is_form_of

_LOOSE = re.compile(r"(?:(.+?)(?:[.-]v)?[.-])?(\d\d?|lv)")


class PropBank(LinkedInventory):
    """A sense's id is its roleset's.

    >>> [sense.id for sense in PropBank().senses("give_up")]
    ['give_up.07', 'give_up.08']
    """

    kind = "propbank"

    def is_spelling(self, label: str, sense: Sense) -> bool:
        """Older releases write `give.07` for `give_up.07`, AMR `give-up-07`, and CoNLL-2005 a bare `07`."""
        name, _, number = sense.id.lower().rpartition(".")
        if not (found := _LOOSE.fullmatch(label)) or found[2].zfill(2) != number:
            return False
        if found[1] is None:
            return len(label) == 2
        return re.sub(r"[ -]", "_", found[1]) in (name.replace("-", "_"), sense.entry, head_word(sense.entry))

    def describe(self, sense: Sense) -> Description:
        if not (texts := frame_texts.propbank_texts()):
            return Description()
        name, verbs, examples = texts.get(sense.id, ("light verb" if sense.id.endswith(".LV") else "", (), ()))
        heads = {head_word(entry) for entry in (sense.entry, *verbs)}
        return Description(
            name,
            tuple(verb.replace("_", " ") for verb in verbs),
            tuple(
                (text, start, end)
                for text, start, end in examples
                if any(is_form_of(text[start:end], head) for head in heads)
            ),
        )

    def other_ids(self, sense: Sense) -> Mapping[str, str]:
        return {"verbnet": classes[0]} if (classes := self.links(sense).others) else {}
