"""Tagged verbs as the rows of a table."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from verbwsd.errors import ResourceError
from verbwsd.tagging.sources import TextSource
from verbwsd.tagging.tagged import TaggedSentence, TaggedVerb

if TYPE_CHECKING:
    from pandas import DataFrame

_FIELDS = {
    "document": str, "sentence": int, "start": int, "end": int, "word": str, "lemma": str, "sense": str, "synset": str,
    "gloss": str, "probability": float, "fit": float, "source": str, "coarse": str,
}  # fmt: skip
OTHER_IDS = ("roleset", "verbnet", "ili", "oewn")
VERB_COLUMNS: dict[str, type] = {**_FIELDS, "runner-up": str, **dict.fromkeys(OTHER_IDS, str)}


def verb_row(verb: TaggedVerb) -> list[Any]:
    """A verb's cells under `VERB_COLUMNS`."""
    runner_up = verb.runners_up[0][0] if verb.runners_up else None
    return [*(getattr(verb, name) for name in _FIELDS), runner_up, *map(verb.ids.get, OTHER_IDS)]


class TaggedVerbs(list[TaggedVerb]):
    """The verbs of some text, in its order. `skipped` gives the place and cause of each record that was left out."""

    def __init__(self, sentences: Iterable[TaggedSentence], source: TextSource) -> None:
        """`sentences` are those of `source`, which is yet to be read."""
        self._own_ids: dict[str, Any] = {}
        source.own_ids, self.skipped = self._own_ids, source.skipped
        super().__init__(verb for tagged in sentences for verb in tagged.verbs)

    def to_frame(self) -> "DataFrame":
        """A pandas DataFrame with a row for each verb. `document` holds the input's own ids or index, to join on."""
        try:
            from pandas import DataFrame
        except ImportError as error:
            raise ResourceError("to_frame needs pandas: run pip install pandas") from error
        rows = [[self._own_ids.get(verb.document, verb.document), *verb_row(verb)[1:]] for verb in self]
        return DataFrame(rows, columns=list(VERB_COLUMNS))
