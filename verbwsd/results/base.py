"""A dict whose keys are declared, so that an editor can complete them and a notebook can show them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from inspect import get_annotations
from operator import methodcaller
from types import UnionType
from typing import TYPE_CHECKING, Any, ClassVar, get_args, get_origin

from verbwsd.errors import InputError, ResourceError, unknown_name

if TYPE_CHECKING:
    from pandas import DataFrame

Interval = list[float]  # the low and the high end of a 95% interval


class Record(dict[str, Any]):
    """Each annotation of a subclass reads the key of that name, or gives None where the key is absent.

    >>> class Point(Record):
    ...     x: int
    >>> class Path(Record):
    ...     points: list[Point]
    >>> path = Path({"points": [{"x": 1}]})
    >>> path.points[0].x, path["points"][0]["x"]
    (1, 1)
    """

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        for name in get_annotations(cls).keys() - vars(cls).keys():
            setattr(cls, name, property(methodcaller("get", name)))

    def __init__(self, fields: Mapping[str, Any]) -> None:
        types = field_types(type(self))
        super().__init__({name: _typed(value, types.get(name)) for name, value in fields.items()})


@cache
def field_types(record: type) -> dict[str, Any]:
    return {name: hint for base in reversed(record.__mro__) for name, hint in get_annotations(base).items()}


def _typed(value: Any, hint: Any) -> Any:
    if hint is None or not isinstance(value, dict | list):
        return value
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return _typed(value, arguments[0])
    if origin is list:
        return [_typed(item, arguments[0]) for item in value]
    if origin is dict and isinstance(value, dict):
        return {key: _typed(item, arguments[1]) for key, item in value.items()}
    return hint(value) if issubclass(hint, Record) else value


class Result(Record):
    """What a command prints with `--json`. `write_report` writes it, and a notebook shows its tables."""

    kind: str

    main_tables: ClassVar[Sequence[str]] = ()  # `to_frame` takes the first of these fields that is filled.

    def to_frame(self, table: str | None = None) -> "DataFrame":
        """One of the result's tables as a pandas DataFrame of numbers.

        Args:
            table: The field to show, such as "verbs" or "senses". By default, the result's main table.

        Nested fields become columns such as `fine.micro`, and an interval becomes `….low` and `….high`.
        """
        try:
            from pandas import DataFrame
        except ImportError as error:
            raise ResourceError("to_frame needs pandas: run pip install pandas") from error
        tables = self._tables()
        name = table or next((name for name in self.main_tables if tables.get(name)), None)
        if name is None:
            raise InputError(f"a {self.kind} result has no main table")
        if name not in tables:
            raise unknown_name("table", name, tables)
        return DataFrame([dict(_columns(row)) for row in tables[name]])

    def _tables(self) -> dict[str, list[Mapping[str, Any]]]:
        lists = {name: rows for name, rows in self.items() if isinstance(rows, list)}
        return {name: rows for name, rows in lists.items() if all(isinstance(row, dict) for row in rows)}

    def _repr_html_(self) -> str:
        from verbwsd.reports.writing import as_notebook_html

        return as_notebook_html(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        from verbwsd.reports.writing import as_plain_text

        printer.text(as_plain_text(self))


def _columns(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in row.items():
        if isinstance(value, dict) and name not in ("senses", "glosses"):  # Those are keyed by the user's labels.
            yield from _columns(value, f"{prefix}{name}.")
        elif name.endswith("interval") and value:
            yield from zip((f"{prefix}{name}.low", f"{prefix}{name}.high"), value, strict=True)
        elif value is not None:
            yield prefix + name, value
