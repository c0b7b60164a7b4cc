"""Records from JSON, JSON Lines, Parquet and DataFrames, and their values as the text of cells."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from verbwsd import limits
from verbwsd.corpora.options import Problems
from verbwsd.errors import InputError, missing_extra
from verbwsd.storage import note_input
from verbwsd.textfiles import numbered_lines

Record = tuple[int, Mapping[str, Any]]  # its number, and its fields
SURROGATE = re.compile("[\ud800-\udfff]")
_WRITTEN_OUT = re.compile(r"""\s*(\[\s*(?:[\[\]{"']|\d+, ?\d+\]\Z)|\{\s*["'])""")


class Nested(str):
    """The text of a cell that holds a list or an object, with the value itself."""

    value: Any


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple | dict):
        is_flat = not isinstance(value, dict) and all(isinstance(item, str | int) for item in value)
        cell = Nested("|".join(map(str, value)) if is_flat else json.dumps(value, ensure_ascii=False, default=str))
        cell.value = list(value) if isinstance(value, tuple) else value
        return cell
    if isinstance(value, float) and value.is_integer():  # pandas widens whole numbers beside a blank
        return str(int(value))
    return "" if value is None or value != value else str(value)


def nested_value(cell: str) -> Any:
    """The list or object in a cell, also where a CSV file spells it as JSON or Python does; else None.

    >>> nested_value("['a', 'b']"), nested_value("[ran] off")
    (['a', 'b'], None)
    """
    if isinstance(cell, Nested):
        return cell.value
    if _WRITTEN_OUT.match(cell) and len(cell) <= limits.CONTEXT_CHARACTERS:
        for parse in (parse_json, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                return parse(cell.strip())
    return None


def token_texts(tokens: list[Any]) -> list[str]:
    """Tokens that are strings, or objects with a `text`, as spaCy and Prodigy write them."""
    texts: list[Any] = [token.get("text") if isinstance(token, dict) else token for token in tokens]
    if not all(isinstance(text, str) for text in texts):
        raise InputError("expected a text or a list of tokens")
    return texts


def parse_json(text: str) -> Any:
    """Parse JSON with numbers kept as they were typed, so that `1.10` is not `1.1`."""
    try:
        value = json.loads(text, parse_int=str, parse_float=str, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, " if error.lineno > 1 else ""
        raise InputError(f"malformed JSON: {error.msg} ({where}column {error.colno})") from None
    except RecursionError:
        raise InputError(f"nested more than {limits.NESTING} deep") from None
    level = [value]
    for _ in range(limits.NESTING):
        parents = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        if not (level := [child for children in parents for child in children]):
            return value
    raise InputError(f"nested more than {limits.NESTING} deep")


def json_values(path: Path, text: str, problems: Problems) -> tuple[str, list[tuple[int, Any]]]:
    """What a file's values are counted in, "line" or "record", and each value with its number."""
    values: list[tuple[int, Any]] = []
    if re.match(r"\s*(\[|\{[^\S\n]*\n)", text):  # one JSON value, not one a line
        with problems.at("JSON"):
            values += enumerate(_listed(parse_json(text)), 1)
        return "record", values
    for number, line in numbered_lines(path, text):
        if line.strip():
            with problems.at(f"line {number}"):
                values.append((number, parse_json(line)))
    if len(values) == 1 and (listed := _listed(values[0][1])) != [values[0][1]]:
        return "record", list(enumerate(listed, 1))
    return "line", values


def _listed(value: Any) -> list[Any]:
    """The records of an array, of a wrapper such as `{"data": […]}`, or of one object."""
    if isinstance(value, dict) and "text" not in value:
        wrapped = (value.get(name) for name in ("data", "records", "rows", "items", "examples", "instances"))
        value = next((items for items in wrapped if isinstance(items, list)), value)
    return value if isinstance(value, list) else [value]


def frame_records(frame: Any) -> Iterator[dict[str, Any]]:
    """The rows of a pandas DataFrame, with None for what is missing."""
    names = [str(name) for name in frame.columns]
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    return (dict(zip(names, row, strict=True)) for row in rows)


def parquet_records(path: Path) -> Iterator[dict[str, Any]]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise missing_extra("Parquet", "parquet") from None
    note_input(path)
    try:
        with parquet.ParquetFile(path) as file:
            for batch in file.iter_batches(1024):
                yield from batch.to_pylist()
    except (OSError, ArrowException, UnicodeError) as error:
        raise InputError(f"{path}: not a readable Parquet file: {error}") from None
