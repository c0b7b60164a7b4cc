"""A table of text, and how numbers are written in one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from verbwsd.evaluation import Json


@dataclass
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    words: Sequence[int] = (0,)  # the columns that hold words; the others hold numbers
    most: int | None = None  # how many rows a terminal shows
    is_detail: bool = False  # for a report to read, and too long for a terminal or a paper


class Estimate(str):
    """A cell that holds a percentage and its interval. A user's text can look like one, but is not.

    >>> Estimate(0.5, [0.4, 0.6]), Estimate(-0.01, [-0.02, 0.01], "+").parts
    ('50.0 [40.0, 60.0]', ['-1.0', '-2.0', '1.0'])
    """

    parts: list[str]

    def __new__(cls, value: float, interval: Sequence[float], sign: str = "") -> Self:
        cell = super().__new__(cls, f"{100 * value:{sign}.1f} {span(interval, sign)}")
        cell.parts = [percent(share) for share in (value, *interval)]
        return cell


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def span(bounds: Sequence[float], sign: str = "") -> str:
    return f"[{100 * bounds[0]:{sign}.1f}, {100 * bounds[1]:{sign}.1f}]"


def score(entry: Json, value: str = "micro", interval: str = "interval") -> str:
    return Estimate(entry[value], entry[interval]) if entry[interval] else percent(entry[value])


def count(number: float) -> str:
    """Weighted answers and means over seeds make fractions."""
    return f"{number:.2f}".removesuffix(".00")


def effect(entry: Json | None) -> list[str]:
    """A difference with its interval, and its corrected p-value."""
    if not entry:
        return ["", ""]
    p = entry["p_corrected"]
    return [Estimate(entry["difference"], entry["interval"], "+"), "<0.001" if p < 0.001 else f"{p:.3f}"]


def grains(entry: Json) -> list[str]:
    return [grain for grain in ("fine", "coarse") if grain in entry]
