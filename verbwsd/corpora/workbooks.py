"""The cells of an Excel workbook, as Excel shows them."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from verbwsd import limits
from verbwsd.corpora.delimited import Row
from verbwsd.errors import InputError
from verbwsd.textfiles import read_bytes

# The sheets that stand beside the lines in a workbook for correcting.
DICTIONARY_SHEET, SENSES_SHEET, HELP_SHEET = COMPANION_SHEETS = ("Dictionary", "Senses", "How to correct")
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    import openpyxl

    data = io.BytesIO(read_bytes(path))
    try:
        if sum(member.file_size for member in zipfile.ZipFile(data).infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(f"{path}: unpacks to over {limits.WORKBOOK_BYTES >> 20} MB; save it as CSV")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not read
            yield openpyxl.load_workbook(data, read_only=True, data_only=True)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets its zip and XML libraries' errors through
        raise InputError(f"{path}: not a readable Excel workbook: {error}") from None


def sheet_names(path: Path) -> list[str]:
    with _workbook(path) as workbook:
        return list(workbook.sheetnames)


def read_sheets(path: Path) -> dict[str, list[Row]]:
    sheets = {}
    with _workbook(path) as workbook:
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some programs record a wrong size.
            sheets[sheet.title] = [(at, list(map(_shown, row))) for at, row in enumerate(sheet.rows, 1) if row]
    return sheets


def _shown(cell: Any) -> str:
    """A cell as Excel shows it: the number 1.1 in the format `0.00` is the label `1.10`."""
    value = cell.value
    if value is None or isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), value or "")  # `_x000D_` is a CR
    if isinstance(value, bool):
        return str(value).upper()
    pattern = cell.number_format.partition(";")[0]
    if isinstance(value, datetime.date):
        return _shown_date(value, pattern)
    match = re.fullmatch(r"([^#0]*)([#,]*0*)(?:\.(0*)(#*))?([^#0]*)", re.sub(r'_.|\[.*?\]|["\\]', "", pattern))
    if not isinstance(value, int | float):
        return str(value)
    if not match or not match[2]:
        return f"{value:.15g}"
    prefix, whole, fixed, optional, suffix = match.groups("")
    number = f"{value * (100 if '%' in suffix else 1):{',' * (',' in whole)}.{len(fixed + optional)}f}"
    digits, _, decimals = number.partition(".")
    decimals = decimals.rstrip("0").ljust(len(fixed), "0")
    return f"{prefix}{digits.zfill(whole.count('0'))}{'.' * bool(decimals)}{decimals}{suffix}".strip()


def _shown_date(date: datetime.date, pattern: str) -> str:
    """Excel turns a label such as `1-2` into a date, and shows it as `2-Jan`."""
    parts = {"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "mm": "%m", "dd": "%d"}
    parts |= {"m": str(date.month), "d": str(date.day)}
    pattern = re.sub(r'\[.*?\]|["\\]', "", pattern).lower()
    if "h" in pattern:
        return str(date).removesuffix(" 00:00:00")
    return re.sub(r"y+|m+|d+", lambda part: date.strftime(parts.get(part[0], "%A")), pattern)
