"""The workbook in which a person corrects a model's answers. `corpora.corrections` reads it back."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import IO, Any

from verbwsd.corpora.corrections import BESIDE_DEFINITION, COLUMNS, CORRECT
from verbwsd.corpora.workbooks import DICTIONARY_SHEET, HELP_SHEET, SENSES_SHEET
from verbwsd.instances import Instance
from verbwsd.inventories.base import SenseInventory
from verbwsd.inventories.own_senses import dictionaries_in, merged
from verbwsd.reports.sheets import MOST_ROWS, Sheet, new_workbook

_CONTEXT_CHARACTERS, _DEFINITION_CHARACTERS = 90, 120
_TO_FILL = {"bg_color": "#FFF8DC", "border": 1, "border_color": "#DDDDDD"}
_STYLES = {
    "id": (8, {}), "left context": (52, {"align": "right"}), "verb": (12, {"align": "center", "bold": True}),
    "right context": (52, {}), "predicted": (18, {}), "gloss": (46, {"text_wrap": True, "valign": "top"}),
    CORRECT: (11, _TO_FILL), "sense": (44, _TO_FILL), "probability": (13, {}), "fit": (7, {}),
    "sentence": (60, {"font_color": "#777777"}),
}  # fmt: skip
_HELP = (
    f"Where the predicted sense is right, put yes under '{CORRECT}'.",
    "Where it is wrong, pick the right one under 'sense', or type a new label there.",
    "A line with neither is left out of training.",
    "Sort by probability to find doubtful lines, and by fit to find uses that no sense covers.",
    "Training reads the text from 'sentence'; the contexts only show it.",
    f"If there is a sheet '{DICTIONARY_SHEET}', training reads it too, with any changes that you make there.",
    "Save as .xlsx, then run: verbwsd train THIS_FILE -o MODEL",
)


def write_workbook(
    stream: IO[bytes],
    lines: Sequence[tuple[Instance, Mapping[str, Any]]],
    offered: Mapping[str, Iterable[str]],
    gloss: Callable[[str, str], str],
    inventory: SenseInventory | None,
) -> None:
    """Write `lines`, each an instance with its record.

    The drop-downs hold the senses of the model's `inventory`, and the labels that its answers `offered` for each lemma.
    """
    header = list(dict.fromkeys([*COLUMNS, *(name for _, record in lines for name in record)]))
    with new_workbook(stream) as workbook:
        sheet = Sheet(workbook, "Lines", header, _STYLES)
        _add_drop_downs(sheet)
        for instance, record in lines:
            cells = {**record, **_contexts(instance)}
            sheet.page.set_row(sheet.count + 1, 16)  # A text of several lines must not make its row taller.
            sheet.add([cells.get(name) for name in header])
        senses = Sheet(workbook, SENSES_SHEET, ["for", "choice"], {"choice": (120, {})})
        for lemma, labels in offered.items():
            for label in _choices(lemma, labels, inventory):
                definition = " ".join(gloss(lemma, label).replace("|", "/").split())[:_DEFINITION_CHARACTERS]
                senses.add([lemma, f"{label}{BESIDE_DEFINITION}{definition}" if definition else label])
        if rows := list(_own_senses(inventory)):
            columns = ["headword", "sense", "definition", "synonyms", "examples", "group"]
            dictionary = Sheet(workbook, DICTIONARY_SHEET, columns)
            for row in rows:
                dictionary.add(row)
        workbook.add_worksheet(HELP_SHEET).write_column(0, 0, _HELP)


def _choices(lemma: str, offered: Iterable[str], inventory: SenseInventory | None) -> list[str]:
    """A lemma's senses in the dictionary's order, then those of its phrasal entries."""
    if inventory is None:
        return sorted(offered)
    phrases = [entry for entry in inventory.phrases(lemma) if inventory.verb_of(entry) == lemma]
    senses = [sense for entry in (lemma, *phrases) for sense in inventory.senses(entry)]
    uses = Counter(sense.id for sense in senses)
    labels = [
        sense.id if sense.entry == lemma or uses[sense.id] == 1 else f"{sense.entry}.{sense.id}" for sense in senses
    ]
    return list(dict.fromkeys([*labels, *offered]))


def _contexts(instance: Instance) -> dict[str, str]:
    left, right = " ".join(instance.text[: instance.start].split()), " ".join(instance.text[instance.end :].split())
    if len(left) > _CONTEXT_CHARACTERS:
        left = "… " + left[-_CONTEXT_CHARACTERS:].split(maxsplit=1)[-1]
    if len(right) > _CONTEXT_CHARACTERS:
        right = right[:_CONTEXT_CHARACTERS].rsplit(maxsplit=1)[0] + " …"
    return {"left context": left, "verb": instance.word, "right context": right}


def _add_drop_downs(sheet: Sheet) -> None:
    """The senses are looked up by each row's lemma, so that they follow the rows when those are sorted."""
    from xlsxwriter.utility import xl_rowcol_to_cell

    lemma, lemmas = xl_rowcol_to_cell(1, COLUMNS.index("lemma"), col_abs=True), f"{SENSES_SHEET}!$A:$A"
    senses = f"=OFFSET({SENSES_SHEET}!$B$1,MATCH({lemma},{lemmas},0)-1,0,COUNTIF({lemmas},{lemma}),1)"
    for column, source in ((COLUMNS.index(CORRECT), ["yes", "no"]), (COLUMNS.index("sense"), senses)):
        sheet.page.data_validation(
            1, column, MOST_ROWS, column, {"validate": "list", "source": source, "show_error": False}
        )


def _own_senses(inventory: SenseInventory | None) -> Iterator[list[str | None]]:
    """The rows of the user's dictionary. A published inventory needs no copy."""
    if dictionary := merged(dictionaries_in(inventory)):
        for sense in (sense for entry in dictionary.entries() for sense in dictionary.senses(entry)):
            definition, synonyms, examples = dictionary.describe(sense)
            marked = "\n".join(f"{text[:start]}[{text[start:end]}]{text[end:]}" for text, start, end in examples)
            listed = "; ".join(synonyms) + ";" * (len(synonyms) == 1)  # Without one, spaces would part synonyms.
            yield [sense.entry.replace("_", " "), sense.id, definition, listed, marked, sense.group]
