"""Answer keys, systems' answer files and sense maps."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from verbwsd.corpora.columns import CORPUS_COLUMNS, Names, header_score, records
from verbwsd.corpora.delimited import Row
from verbwsd.corpora.grids import BINARY_TABLES, read_grid
from verbwsd.corpora.options import Problems
from verbwsd.corpora.senseval import split_item
from verbwsd.errors import InputError
from verbwsd.lexicon.keys import is_sense_key, normal_label, split_labels
from verbwsd.textfiles import checked_line, read_text

_SEPARATOR = re.compile(r"[\s,;]+")
_WEIGHTED = re.compile(r"(.+)/(\d+\.?\d*(?:e[-+]?\d+)?|\.\d+)", re.IGNORECASE)
_KEY_COLUMNS = {name: CORPUS_COLUMNS[name] for name in ("id", "lemma", "sense")}
_ANSWER_COLUMNS = _KEY_COLUMNS | {"predicted": ("predicted prediction", "")}
_MAP_COLUMNS = {"sense": ("sense senseid sensekey fine finesense", "label"), "group": ("group coarse coarsesense", "")}
_RESERVED = re.compile(r"""[\s,;|="]|/(?=[\d.])|!(?=!)|^#|%(?=[0-9A-F]{2})""")
_ESCAPED = re.compile(r"%([0-7][0-9A-F])")


def escape_label(label: str) -> str:
    """Hide the characters that part the fields of a key file or of CoNLL-U's MISC.

    >>> escape_label("stay calm"), escape_label("keep%2:42:00::")
    ('stay%20calm', 'keep%2:42:00::')
    """
    return _RESERVED.sub(lambda found: f"%{ord(found[0]) if found[0].isascii() else 32:02X}", label)


def unescape_label(label: str) -> str:
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), label)


class AnswerLine(NamedTuple):
    item: str | None  # the lemma; None in the all-words layout
    id: str
    senses: tuple[str, ...]
    weights: tuple[float | None, ...]


def _rows(path: Path, columns: Names, needed: list[str]) -> tuple[list[Row], list[dict[str, str]]]:
    """The fields of each plain line; or, if the file is a table with headings, each row's cells by role."""
    text = None if path.suffix.lower() in BINARY_TABLES else read_text(path)
    score = header_score(columns, {})
    opening = (line for line in (text or "")[:5000].split("\n")[:10] if not line.lstrip().startswith(("!!", "#")))
    if text is None or any(score(re.split(r"[\t,;|:]", line)) > 1 for line in opening):
        return [], [cells for cells, _ in records(read_grid(path, score, text=text), columns, needed)]
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        fields = [field.strip('"') for field in _SEPARATOR.split(checked_line(path, number, line).partition("!!")[0])]
        if (fields := list(filter(None, fields))) and not fields[0].startswith("#") and fields != ["sep="]:
            rows.append((number, fields))
    if rows and score(rows[0][1]) == len(rows[0][1]) > 1:  # headings with spaces between them
        del rows[0]
    if not rows:
        raise InputError(f"{path}: the file is empty")
    if rows[0][1][0].startswith(("<", "{")):
        raise InputError(f"{path}, line {rows[0][0]}: expected plain lines of ids and senses, not XML or JSON")
    return rows, []


def _from_table(path: Path, table: list[dict[str, str]], gold: bool) -> list[AnswerLine]:
    lines = []
    for cells in table:
        senses = split_labels(cells.get("predicted", cells.get("sense", "")))
        lines.append(
            AnswerLine(split_item(cells.get("lemma", ""))[0] or None, cells["id"], senses, (None,) * len(senses))
        )
    if not any(line.senses for line in lines):
        raise InputError(f"{path}: no row has a {'sense' if gold else 'sense or a prediction'}")
    return lines


def _has_items(rows: list[list[str]]) -> bool:
    """Whether lines read `lexelt id sense…`, as in Senseval, rather than `id sense…`."""
    seconds = [row[1] for row in rows if len(row) > 1]
    if 2 * sum(is_sense_key(second.partition("/")[0]) for second in seconds) > len(seconds):
        return False
    # Words repeat and ids do not; where nothing repeats, the number of fields has to tell.
    firsts, distinct = len({row[0] for row in rows}), len(set(seconds))
    if firsts == len(rows) and distinct < len(seconds):
        return False
    return firsts < distinct or 2 * sum(len(row) > 2 for row in rows) > len(rows)


def read_answers(path: Path, *, gold: bool = False) -> list[AnswerLine]:
    """The lines of an answer file or, with `gold`, of a key, where every line needs a sense."""
    rows, table = _rows(path, _KEY_COLUMNS if gold else _ANSWER_COLUMNS, ["id"])
    if not rows:
        return _from_table(path, table, gold)
    skip = int(_has_items([fields for _, fields in rows]))
    problems = Problems(path)
    # The official scorer tells `Art%1:06:00::` from `art%1:06:00::`, so only a file wholly in capitals is lowered.
    in_capitals = not any(field == field.lower() and is_sense_key(field) for _, fields in rows for field in fields)
    spelling = normal_label if gold or in_capitals else str
    lines = []
    for number, fields in rows:
        if len(fields) < skip + 1 + gold:
            problems.add(f"line {number}", f"expected {'a word, ' * skip}an id and a sense, found {' '.join(fields)!r}")
            continue
        matches = [(None if gold else _WEIGHTED.fullmatch(field), field) for field in fields[skip + 1 :]]
        senses = tuple(spelling(unescape_label(match[1] if match else field)) for match, field in matches)
        weights = tuple(float(match[2]) if match else None for match, _ in matches)
        item = split_item(unescape_label(fields[0]))[0] if skip else None
        lines.append(AnswerLine(item, unescape_label(fields[skip]), senses, weights))
    if gold:
        _check_for_titles(rows, lines, problems)
    problems.raise_any()
    return lines if skip else _pooled(lines)


def _pooled(lines: list[AnswerLine]) -> list[AnswerLine]:
    """The all-words scorer keeps one set of senses for each id, however many lines give them."""
    pools: dict[str, dict[str, float | None]] = {}
    for line in lines:
        pools.setdefault(line.id, {}).update(zip(line.senses, line.weights, strict=True))
    return [AnswerLine(None, id, tuple(pool), tuple(pool.values())) for id, pool in pools.items()]


def _check_for_titles(rows: list[Row], lines: list[AnswerLine], problems: Problems) -> None:
    """A line of prose in a key would count as an instance that every system gets wrong."""
    if len(rows) != len(lines) or 2 * sum(is_sense_key(line.senses[0]) for line in lines) <= len(lines):
        return
    for (number, fields), line in zip(rows, lines, strict=True):
        if not any("%" in sense or len(sense) == 1 for sense in line.senses):
            problems.add(f"line {number}", f"no sense key in {' '.join(fields)!r}; start a comment with !!")


class AnswerIndex:
    """Finds an instance's line. The first line counts, and ids need only be unique within a word."""

    def __init__(self, lines: list[AnswerLine]) -> None:
        self._by_id: dict[str, dict[str | None, AnswerLine]] = {}
        for line in (line for line in lines if line.senses):
            self._by_id.setdefault(line.id, {}).setdefault(line.item, line)

    def __iter__(self) -> Iterator[AnswerLine]:
        return (line for lines in self._by_id.values() for line in lines.values())

    def is_shared(self, id: str) -> bool:
        return len(self._by_id.get(id, ())) > 1

    def find(self, item: str | None, id: str, *, exact: bool = False) -> AnswerLine | None:
        lines = self._by_id.get(id, {})
        return lines.get(item) or (next(iter(lines.values())) if len(lines) == 1 and not exact else None)


def read_sensemap(path: Path) -> dict[str, str]:
    """Each sense's coarse group: the last field of its line."""
    rows, table = _rows(path, _MAP_COLUMNS, ["sense", "group"])
    pairs = [(unescape_label(fields[0]), unescape_label(fields[-1])) for _, fields in rows]
    pairs += [(cells["sense"], cells["group"] or cells["sense"]) for cells in table]
    return {normal_label(sense): normal_label(group) for sense, group in pairs}
