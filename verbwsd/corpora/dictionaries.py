"""A dictionary from a sheet with one sense a row, as lexicographers keep it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from verbwsd import limits
from verbwsd.corpora import dictionary_cells as cells_of
from verbwsd.corpora.columns import Names, assign_roles, header_score, plain_name, require
from verbwsd.corpora.grids import Grid, from_dataframe, read_grid
from verbwsd.corpora.options import Problems
from verbwsd.errors import InputError, preview
from verbwsd.instances import head_word
from verbwsd.inventories.base import Description, Sense
from verbwsd.inventories.dictionary import Dictionary, plain_id
from verbwsd.lexicon.keys import is_sense_key, key_lemma, normal_label
from verbwsd.progress import log

DICTIONARY_COLUMNS: Names = {
    "lemma": ("headword lemma verblemma targetlemma", "verb entry word predicate lexeme lexelt term hw"),
    "gloss": ("definition gloss", "def defn definitions description meaning explanation"),
    "sense": (
        "sense senses senseid sensekey senselabel sensenumber senseno sensenum sensenr",
        "label labels roleset synset class tag gold answer meaning",
    ),
    "subsense": ("subsense", ""),
    "phrase": ("phrase phrasalverb subentry", "particle phrasal"),
    "pos": ("pos partofspeech wordclass", ""),
    "synonyms": ("synonyms synonym", "syn syns"),
    "examples": ("", ""),  # Any number of columns, known by `_EXAMPLE_COLUMN`.
    "group": ("group coarse coarsegroup sensegroup", ""),
}
_NUMBER_COLUMNS = ("id", "number", "no", "num", "nr")  # the sense column, where there is no other
_EXAMPLE_COLUMN = re.compile(
    r"(?:(?:usage|first|second|third|other|more)?examples?(?:sentences?|ofuse)?|ex|eg|(?:citation|quotation|sentence)s?)"
    r"(?:\d*|[a-e])|usage"
)
_WARNINGS_SHOWN = 20
LabelsByLemma = Mapping[str, Iterable[str]]


@dataclass
class _Row:
    """One sense as the sheet has it."""

    place: str
    entry: str
    id: str
    definition: str
    group: str
    synonyms: list[str]
    examples: list[tuple[str, str]] = field(default_factory=list)  # each cell, with its place
    continues: bool = False  # Its headword was left blank.

    @property
    def is_blank(self) -> bool:
        return not (self.definition or self.examples or set(self.synonyms) - {self.entry.replace("_", " ")})


def read_dictionary(
    source: "str | os.PathLike[str] | Any",
    *,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    labels: LabelsByLemma | None = None,
) -> Dictionary:
    """Read the verbs of a dictionary, or a table of glosses.

    A repeated or missing id is an error. A sense with nothing to go on, and an example without its verb, get a
    warning. Each message names the row.

    Args:
        source: A CSV, TSV, Excel or JSON Lines file, or a DataFrame.
        columns: The column for a role, where its name does not show it: `{"lemma": "Stichwort"}`. The roles are
            `lemma`, `sense`, `subsense`, `gloss`, `synonyms`, `examples`, `phrase`, `pos` and `group`.
        sheet: The sheet of a workbook that has several.
        labels: The labels that a corpus gives each lemma. A sense that has no headword goes to every lemma that has
            its id there.

    >>> import pandas as pd
    >>> sheet = pd.DataFrame({"headword": ["to run", ""], "sense": ["1a", "1b"], "definition": ["jog", "flee"]})
    >>> [(sense.id, sense.group) for sense in read_dictionary(sheet).senses("run")]
    [('1a', '1'), ('1b', '1')]
    """
    aliases = {"headword": "lemma", "definition": "gloss", "example": "examples"}
    chosen = {aliases.get(role, role): name for role, name in (columns or {}).items()}
    if isinstance(source, str | os.PathLike):
        grid = read_grid(Path(source), header_score(DICTIONARY_COLUMNS, chosen), sheet)
    elif hasattr(source, "itertuples"):
        grid = from_dataframe(source)
    else:
        raise InputError(f"a dictionary is a file or a DataFrame, not {type(source).__name__}")
    problems, warnings = Problems(grid.source), list[str]()
    rows = _merged(_bound(_rows(grid, chosen, problems), labels, problems), problems, warnings)
    problems.raise_any()
    senses = [sense for siblings in rows.values() for sense in _senses(siblings, warnings)]
    if not senses and not (labels is not None and grid.rows):
        raise InputError(f"{grid.source}: holds no sense of a verb")
    for warning in warnings[:_WARNINGS_SHOWN]:
        log.warning("%s, %s", grid.source, warning)
    if rest := [warning.partition(":")[0] for warning in warnings[_WARNINGS_SHOWN:]]:
        log.warning("%s: %d more warnings, for %s", grid.source, len(rest), preview(list(dict.fromkeys(rest)), 200))
    return Dictionary(senses)


def _roles(grid: Grid, chosen: Mapping[str, str]) -> tuple[dict[str, int], list[int]]:
    """The column of each role, and the columns of examples."""
    roles = assign_roles(grid, DICTIONARY_COLUMNS, chosen)
    free = {at: plain_name(name) for at, name in enumerate(grid.header) if at not in roles.values()}
    examples = [at for at, name in free.items() if _EXAMPLE_COLUMN.fullmatch(name) and chosen.get("examples") != ""]
    examples.sort(key=lambda at: (len(free[at]), free[at]))
    examples += [roles.pop("examples")] if "examples" in roles else []
    numbers = [at for at, name in free.items() if name in _NUMBER_COLUMNS or grid.header[at] == "#"]
    if numbers and "sense" not in roles and "sense" not in chosen:
        roles["sense"] = numbers[-1]
    if not (examples or "synonyms" in roles) or "lemma" not in roles:
        require(grid, roles, ["gloss"])
    if "sense" not in roles:
        require(grid, roles, ["lemma"])
    return roles, examples


def _rows(grid: Grid, chosen: Mapping[str, str], problems: Problems) -> Iterator[_Row]:
    """The rows of verbs. A blank headword, phrase or part of speech is that of the row above."""
    roles, example_columns = _roles(grid, chosen)
    width = len(grid.header)
    padded = [(number, [cell.strip() for cell in row] + [""] * width) for number, row in grid.rows]
    by_spaces = "synonyms" in roles and not any(re.search(r"[,;|/\n]", row[roles["synonyms"]]) for _, row in padded)
    headword = entry = pos = id = ""
    other_pos = 0
    for number, row in padded:
        place = f"{grid.unit} {number}"
        cells = defaultdict(str, {role: row[at] for role, at in roles.items()})
        with problems.at(place):
            if any(row[width:]):
                raise InputError("more cells than the header has; a cell that holds the separator needs quotes")
            if max(map(len, row)) > limits.CONTEXT_CHARACTERS:
                raise InputError(f"a cell is over the limit of {limits.CONTEXT_CHARACTERS:,} characters")
            above = entry
            if cells["lemma"].startswith("~") and headword:
                entry = cells_of.phrase_under(head_word(headword), cells["lemma"])
            elif cells["lemma"] and cells["lemma"] not in ('"', "〃"):
                headword, pos = cells_of.split_headword(cells["lemma"])
                entry = headword
                if not any(map(str.isalpha, entry)):
                    raise InputError(f"the headword {cells['lemma'][:40]!r} is not a word")
            if any(map(str.isalpha, cells["phrase"])):
                entry = cells_of.phrase_under(head_word(headword), cells["phrase"])
            pos = cells["pos"] or pos
            if pos and not cells_of.names_a_verb(pos):
                other_pos += 1
                continue
            own_id = _id(cells["sense"], cells["subsense"], id if entry == above else "")
            id = own_id or id
            yield _Row(
                place, entry, own_id, " ".join(cells["gloss"].split()), cells["group"],
                cells_of.split_synonyms(cells["synonyms"], by_spaces),
                [(row[at], place) for at in example_columns if row[at]],
                continues=not cells["lemma"],
            )  # fmt: skip
    if other_pos:
        log.info("%s: %d rows are of another part of speech, and are left out", grid.source, other_pos)


def _id(cell: str, subsense: str, above: str) -> str:
    """A row's id. Under `1a`, a bare `b` is `1b`."""
    id = normal_label(" ".join(cell.split()))
    id = id[:-1] if re.fullmatch(r"\d+[a-z]?[.)]", id) else id
    parent = cells_of.parent_id(above)
    if subsense:
        return (id or parent or above) + ("." if subsense[0].isdigit() else "") + subsense.strip(".()")
    return parent + id.strip(".()") if parent and re.fullmatch(r"\(?[b-z][.)]?", id) else id


def _bound(rows: Iterable[_Row], labels: LabelsByLemma | None, problems: Problems) -> Iterator[_Row]:
    """Give a headword to the rows that lack one: that of the corpus's lemmas with that label, or of the id itself."""
    lemmas_of = defaultdict(list)
    for lemma, ids in (labels or {}).items():
        for id in dict.fromkeys(ids):
            lemmas_of[id].append(lemma)
    last_id, has_complained = "", False
    for row in rows:
        last_id = row.id or ("" if row.definition else last_id)
        users = lemmas_of.get(last_id, [])
        # Every verb has a sense 1, but a named label that the verb above lacks is another verb's.
        is_elsewhere = row.continues and users and row.entry not in users and last_id[0].isalpha() and len(last_id) > 1
        spelled = re.fullmatch(r"([^\W\d][\w'-]+)\.(?:\d\d|LV)", last_id)
        if row.entry and not is_elsewhere:
            yield row
        elif users or spelled or is_sense_key(last_id):
            entries = users or [spelled[1] if spelled else key_lemma(last_id)]
            yield from (replace(row, entry=entry, examples=[*row.examples]) for entry in entries)
        elif labels is None and not has_complained:
            has_complained = True
            problems.add(row.place, "no headword; add a headword column, or give a corpus that uses these labels")


def _merged(rows: Iterable[_Row], problems: Problems, warnings: list[str]) -> dict[str, dict[str, _Row]]:
    """The senses by entry and id. A row that repeats a sense, or has neither id nor definition, adds to it."""
    by_entry: dict[str, dict[str, _Row]] = defaultdict(dict)
    for row in rows:
        siblings = by_entry[row.entry]
        key = plain_id(row.id) or f" {row.definition}"  # An unnumbered sense is known by its definition.
        if not (row.id or row.definition):
            key = next(reversed(siblings), key)
            if row.is_blank:  # a heading
                continue
        first = siblings.setdefault(key, row)
        if first is row:
            continue
        new_examples = [example for example in row.examples if example[0] not in dict(first.examples)]
        if row.definition not in ("", first.definition):
            problems.add(row.place, f"{_spaced(row.entry)!r} already has a sense {first.id!r}, in {first.place}")
        elif not new_examples and row.id:
            warnings.append(f"{row.place}: repeats sense {row.id!r} of {_spaced(row.entry)!r} from {first.place}")
        first.examples += new_examples
        first.synonyms = first.synonyms + row.synonyms
    for entry, siblings in by_entry.items():
        unnumbered = [row for row in siblings.values() if not row.id]
        for number, row in enumerate(unnumbered, 1):
            row.id = str(number)
            if len(unnumbered) < len(siblings):
                problems.add(row.place, f"no sense id, though other senses of {_spaced(entry)!r} have one")
    return by_entry


def _senses(siblings: Mapping[str, _Row], warnings: list[str]) -> Iterator[tuple[Sense, Description]]:
    parents = {cells_of.parent_id(row.id) for row in siblings.values()} - {None}
    for row in siblings.values():
        if row.is_blank and plain_id(row.id) in parents:  # only the heading of its subsenses
            continue
        examples = []
        for cell, place in row.examples:
            for example in cells_of.split_examples(cell, row.entry):
                if isinstance(example, str):
                    warnings.append(f"{place}: no form of {head_word(row.entry)!r} in {example[:60]!r}; it is left out")
                else:
                    examples.append(example)
        if not examples and replace(row, examples=[]).is_blank:
            warnings.append(
                f"{row.place}: sense {row.id!r} of {_spaced(row.entry)!r} has no definition, synonym or example, "
                "so only labelled lines can teach it"
            )
        group = row.group or (cells_of.parent_id(row.id) or plain_id(row.id) if parents else None)
        description = Description(row.definition, tuple(dict.fromkeys(row.synonyms)), tuple(dict.fromkeys(examples)))
        yield Sense(row.entry, row.id, group=group), description


def _spaced(entry: str) -> str:
    return entry.replace("_", " ")
