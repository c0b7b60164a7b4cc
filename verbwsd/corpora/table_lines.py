"""The targets that a table's rows give, each with its cells by role."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from verbwsd.corpora import annotations, corrections, positions, targets
from verbwsd.corpora.annotations import Mark
from verbwsd.corpora.columns import plain_name
from verbwsd.corpora.grids import Grid
from verbwsd.corpora.json_records import nested_value, token_texts
from verbwsd.corpora.labels import is_placeholder
from verbwsd.corpora.options import Problems, ReadOptions, part_of_speech
from verbwsd.corpora.senseval import split_item
from verbwsd.instances import head_word
from verbwsd.lexicon import wordnet
from verbwsd.progress import log


@dataclass
class Line:
    """One target as a row gives it. A row with several labelled spans makes several."""

    place: str
    cells: dict[str, str]  # by role
    metadata: dict[str, str]
    lemma: str  # empty where the row does not name it
    pos: str
    tokenised: bool = False
    has_siblings: bool = False  # Its text has other spans.
    readings: positions.Readings = field(default_factory=dict)

    def __getitem__(self, role: str) -> str:
        return self.cells.get(role, "").strip()


def lines_in(grid: Grid, roles: Mapping[str, int], options: ReadOptions) -> tuple[list[Line], Problems]:
    spans_at = annotations.span_column(grid, roles)
    names = [plain_name(name) for name in grid.header]
    is_chosen = (
        "sense" in roles
        and roles["sense"] != spans_at
        and ("sense" in options.columns or names[roles["sense"]] == "accept")
    )
    # Beside Label Studio's annotations, a label is only what the task came with.
    is_replaced = spans_at is not None and names[spans_at] in ("annotations", "completions", "result") and not is_chosen
    roles = {role: at for role, at in roles.items() if at != spans_at and not (role == "sense" and is_replaced)}
    is_workbook = corrections.is_workbook(grid.header)
    used = {at for role, at in roles.items() if role not in ("left", "right") or "text" not in roles} | {spans_at}
    extras = [(at, name) for at, name in enumerate(grid.header) if name and at not in used]
    problems = Problems(grid.source)
    rows: list[tuple[Line, list[Mark] | None]] = []
    for number, row in grid.rows:
        with problems.at(place := f"{grid.unit} {number}"):
            row = grid.padded(row)
            cells = {role: row[at] for role, at in roles.items()}
            marks = None if spans_at is None else annotations.marks_in(row[spans_at])
            if tokenised := isinstance(tokens := nested_value(cells.get("text", "")), list):
                cells["text"] = " ".join(words := token_texts(tokens))
                if (by_token := annotations.token_marks(words, cells.get("sense", ""))) is not None:
                    marks, cells["sense"], tokenised = by_token, "", False
            cells["id"] = cells.get("id", "").strip() or str(number)
            cells["sense"] = "|".join(annotations.labels_in(cells.get("sense", "")))
            metadata = {name: str(row[at].strip()) for at, name in extras}
            if is_workbook:
                cells, metadata = corrections.corrected(cells, metadata)
            rows.append((Line(place, cells, metadata, *_lemma(cells, options.pos or "v"), tokenised), marks))
    # Spans that all have one label, in rows whose labels differ, only say where the verb is.
    span_labels = {mark.senses for _, marks in rows for mark in marks or ()}
    by_row = is_chosen or len(span_labels) == 1 < len({line["sense"] for line, marks in rows if marks})
    if unmarked := sum(marks == [] and not line["sense"] for line, marks in rows):
        log.warning("%s: %d texts have no annotation, and are left out", grid.source, unmarked)
    return [marked for line, marks in rows for marked in _marked(line, marks, by_row)], problems


def _marked(line: Line, marks: Sequence[Mark] | None, by_row: bool) -> Iterator[Line]:
    """A line for each mark. With `by_row`, each has the row's label and not its own."""
    if marks is None or (not marks and line["sense"]):
        yield line
        return
    numbers = {start: number for number, start in enumerate(dict.fromkeys(mark.start for mark in marks), 1)}
    for start, end, word, senses in marks:
        cells = line.cells | {"sense": line["sense"] if by_row or not senses else "|".join(senses)}
        if start:
            cells |= {"start": start, "end": end, "word": word or line["word"]}
        if len(numbers) > 1:
            cells |= {"id": f"{line['id']}.{numbers[start]}", "document": line["document"] or line["id"]}
        yield replace(line, cells=cells, has_siblings=len(numbers) > 1)


def _lemma(cells: Mapping[str, str], pos: str) -> tuple[str, str]:
    """People write `keep`, `Keep`, `to keep`, `keep.v` and `kept`."""
    lemma, suffix = split_item("" if is_placeholder(cells.get("lemma", "")) else cells["lemma"])
    pos = suffix or part_of_speech(cells.get("pos", "")) or pos
    if pos == "v" and lemma:
        lemma = lemma.removeprefix("to_")
        if not wordnet.senses(head_word(lemma)):
            lemma = targets.lemma_for(lemma.replace("_", " ").strip() or lemma)
    return lemma, pos
