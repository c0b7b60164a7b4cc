"""Tables as LaTeX floats that fit a two-column page, and need no package but booktabs."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from unicodedata import category

from anyascii import anyascii

from verbwsd.reports.text_formats import printable
from verbwsd.reports.text_table import Table

# ACL's page, in points. Widths are those of 9-point Computer Modern, which is wider than Times.
_COLUMN, _PAGE, _GUTTER = 215.0, 448.0, 8.0
_NARROWEST_WORDS = 62.0
_MOST_LINES = 46  # in one float, which cannot break across pages
_WIDTH_CLASSES = {
    ascii_uppercase + "w+-<>=": 7.2, "bdhknpquvxy": 5.1, "mMW%&@#": 8.6, " ftr()I": 3.6, "ijl.,:;'![]|": 2.7,
}  # fmt: skip
_WIDTHS = {character: width for characters, width in _WIDTH_CLASSES.items() for character in characters}
_ESCAPES = str.maketrans({
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}",
    "`": r"\textasciigrave{}", '"': r"\texttt{\char34}", **{character: f"\\{character}" for character in "&%$#_{}"},
})  # fmt: skip
# What pdfLaTeX cannot print in every font encoding.
_FOREIGN = re.compile(r"([^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĀāĆćČčĒēĚěĞğĪīİıŁłŃńŇňŌōŐőŒœŘřŚśŞşŠšŪūŮůŰűŹźŻżŽž–—‘’“”…]+)")
_JOINTS = re.compile(r"(?<=[-+/_])(?=\w)")
_SYMBOLS = dict(zip("→←↔⇒≥≤≠≈±×", "to gets leftrightarrow Rightarrow geq leq neq approx pm times".split(), strict=True))
_PREAMBLE = r"""% Needs \usepackage{booktabs}. Other scripts are shown in Latin letters; with fonts that have them,
% write \newcommand{\nonlatin}[2]{#1} in your preamble.
\providecommand{\nonlatin}[2]{#2}
"""


def as_latex(tables: Sequence[Table], name: str, provenance: Table | None) -> str:
    """Labels are `tab:NAME-TITLE`. The provenance is kept in comments."""
    comments = [f"% {_one_line(': '.join(row))}\n" for row in provenance.rows] if provenance else []
    labels: Counter[str] = Counter()
    floats: list[str] = []
    for table in tables:
        label = "-".join(re.findall(r"[a-z0-9]+", anyascii(f"{name} {table.title}").lower()))
        for number, (columns, widths, rows) in enumerate(_pieces(table)):
            labels[label] += 1
            caption = f"{table.title}, continued." if number else f"{table.title}. {table.note}"
            suffix = f"-{labels[label]}" if labels[label] > 1 else ""
            # LaTeX holds only some fifty floats at a time.
            floats.append("\\clearpage\n" if floats and len(floats) % 24 == 0 else "")
            floats[-1] += _float(table, columns, widths, rows, caption, label + suffix)
    return _PREAMBLE + "".join(comments) + "\n" + "\n".join(floats)


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _width(text: str) -> float:
    return sum(_WIDTHS.get(character, 4.7) for character in anyascii(text))


def _stand_in(character: str) -> str:
    if character in _SYMBOLS:
        return rf"\ensuremath{{\{_SYMBOLS[character]}}}"
    return (anyascii(character) or ("" if category(character)[0] in "MC" else "?")).translate(_ESCAPES)


def _escaped(text: str) -> str:
    """
    >>> print(_escaped("5% да"))
    5\\% \\nonlatin{да}{da}
    """
    runs = _FOREIGN.split(text)
    escaped = "".join(
        rf"\nonlatin{{{run}}}{{{''.join(map(_stand_in, run))}}}" if at % 2 else run.translate(_ESCAPES)
        for at, run in enumerate(runs)
    )
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # Two of these would make a ligature.


def _words(text: str, width: float) -> str:
    """A word too long for its column may break after a hyphen or the like, or failing that anywhere."""

    def word(whole: str) -> str:
        parts = [whole] if _width(whole) <= width else _JOINTS.split(whole)
        pieces = [piece for part in parts for piece in ([part] if _width(part) <= width + 1e-6 else part)]
        return r"\allowbreak{}".join(map(_escaped, pieces))

    return " ".join(map(word, _one_line(text).split()))


def _with_minus_signs(text: str) -> str:
    return re.sub(r"(?<![\w-])-(?=\d+\.\d)", "$-$", text)


def _pieces(table: Table) -> Iterator[tuple[list[int], list[float], Sequence[Sequence[str]]]]:
    """The table cut to fit pages: each piece's columns, their widths and its rows. All repeat the first column."""
    least, most = [], []
    for at, heading in enumerate(table.header):
        cells = max((_width(row[at]) for row in table.rows), default=0)
        longest_word = min(max(map(_width, _JOINTS.sub(" ", heading).split()), default=0), _NARROWEST_WORDS)
        most.append(max(cells, longest_word, 10))
        least.append(min(most[-1], _NARROWEST_WORDS) if at in table.words else most[-1])
    groups = [[0]]
    for at in range(1, len(least)):
        if sum(least[column] + _GUTTER for column in groups[-1]) + least[at] > _PAGE:
            groups.append([0])
        groups[-1].append(at)
    for columns in groups:
        spare = _PAGE + _GUTTER - sum(least[at] + _GUTTER for at in columns)
        widths = {at: least[at] for at in columns}
        # The columns that want least are served first, so that only the longest text wraps.
        wanting = sorted(columns, key=lambda at: most[at] - least[at])
        for served, at in enumerate(wanting):
            given = min(most[at] - least[at], spare / (len(wanting) - served))
            widths[at], spare = widths[at] + given, spare - given
        rows: list[Sequence[str]] = []
        lines = 0
        for row in table.rows:
            needed = max(_lines(row[at], widths[at]) for at in columns)
            if rows and lines + needed > _MOST_LINES:
                yield columns, list(widths.values()), rows
                rows, lines = [], 0
            rows.append(row)
            lines += needed
        yield columns, list(widths.values()), rows


def _lines(text: str, width: float) -> int:
    return 1 if _width(text) <= width else math.ceil(1.2 * _width(text) / width)


def _float(
    table: Table, columns: list[int], widths: list[float], rows: Sequence[Sequence[str]], caption: str, label: str
) -> str:
    def cell(text: str, at: int, width: float, is_heading: bool) -> str:
        if _width(text) <= width + 1e-6:
            whole = _words(text, math.inf)
            return whole if is_heading or at in table.words else _with_minus_signs(whole)
        if _lines(text, width) > _MOST_LINES:
            text = text[: len(text) * _MOST_LINES // _lines(text, width)] + "…"
        ragged = r"\raggedright" if at in table.words else r"\raggedleft"
        content = rf"{ragged}\strut {_words(text, width)}\strut"
        return rf"\parbox[{'b' if is_heading else 't'}]{{{math.ceil(width)}pt}}{{{content}}}"

    def line(row: Sequence[str], is_heading: bool = False) -> str:
        cells = (cell(row[at], at, width, is_heading) for at, width in zip(columns, widths, strict=True))
        return " & ".join(cells) + r" \\"

    kind = "table" if sum(widths) + _GUTTER * (len(widths) - 1) <= _COLUMN else "table*"
    alignment = "".join("l" if at in table.words else "r" for at in columns)
    lines = [
        rf"\begin{{{kind}}}[tp]",
        rf"\centering\footnotesize\setlength{{\tabcolsep}}{{{_GUTTER / 2:.0f}pt}}",
        rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}",
        r"\toprule",
        line(table.header, is_heading=True),
        r"\midrule",
        *map(line, rows),
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption{{{_with_minus_signs(_words(caption, _COLUMN / 2))}}}",
        rf"\label{{tab:{label}}}",
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"
