"""Concordance lines, as Sketch Engine, AntConc, CQPweb and their like export them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from verbwsd.corpora.columns import CORPUS_COLUMNS, header_score
from verbwsd.corpora.delimited import Row
from verbwsd.corpora.grids import Grid
from verbwsd.corpora.targets import Located
from verbwsd.errors import InputError
from verbwsd.lexicon import wordnet
from verbwsd.lexicon.morphology import base_forms, likeliest_entry

NOT_A_VERB = "not a verb?"
_ROLES = ("left", "word", "right")
_HIT_AND_RIGHT = "hit and right context"
_STRUCTURE = re.compile(r"(?:\s*</?(?:s|p|g|doc|u|text|coll|kwic)(?: [^<>]*|/)?>)+\s*")
_HIT_MARKS = re.compile(r"^\s*<{1,3}\s*|\s*>{1,3}\s*$")
_TAGGED = re.compile(r"(?<!\S)(\S{1,80}?) ?(?:/[a-z'’-]+ ?)?[/_]([A-Z][A-Z0-9$+-]{1,7}|[^\w\s/]+)(?:/\S*)?(?!\S)")
_VERB_TAG = re.compile(r"V|MD|AUX")
_WORD = re.compile(r"\w+(?:[-'’]\w+)*")
_FILE_NAME = re.compile(r".+\.[A-Za-z]\w{1,4}")
_AUXILIARIES = frozenset("be have do will".split())
PARTICLES = frozenset("about across along around aside away back behind down forth off on out over through up".split())
_DETERMINERS = frozenset("the a an my your our their its every".split())
_BEFORE_ADJECTIVE = _DETERMINERS | frozenset("his her on of in at for with".split())


class Hit(NamedTuple):
    """A line's clean text, with the span of its verb."""

    text: str
    start: int
    end: int
    is_doubtful: bool  # its tag or the words before it say that it is no verb


def is_concordance(roles: Mapping[str, object]) -> bool:
    return "text" not in roles and all(role in roles for role in _ROLES)


def missing_header(rows: Sequence[Sequence[str]]) -> list[str] | None:
    """Column names for an export without a header, if its first `rows` show its layout.

    >>> missing_header([["a.txt", "Then she", "left", "at once"]])
    ['file', 'left', 'hit', 'right']
    """
    rows = [[cell.strip() for cell in cells] for cells in rows if any(map(str.strip, cells))]
    width = min(map(len, rows), default=0)
    if width < 3 or any(header_score(CORPUS_COLUMNS, {})(cells) > 1 for cells in rows):
        return None

    def column(pattern: str | re.Pattern[str]) -> int | None:
        return next((at for at in range(width) if all(re.fullmatch(pattern, cells[at]) for cells in rows)), None)

    marked, file = column("<<<.*>>>"), column(_FILE_NAME)
    if marked and marked < width - 1:
        names = {marked - 1: "left", marked: "hit", marked + 1: "right"}
    elif file == 3 and column(r"\d+") == 0:  # AntConc 3
        names = {1: "left", 2: _HIT_AND_RIGHT, 3: "file"}
    else:  # AntConc 4, or version 3 with a tab on each side of the hit
        hit = 3 if file == 1 else 2
        if file not in (0, 1, 4) or hit >= width - 1 or any(len(cells[hit].split()) > 4 for cells in rows):
            return None
        names = {file or 0: "file", hit - 1: "left", hit: "hit", hit + 1: "right"}
    return [names.get(at, f"column {at + 1}") for at in range(max(map(len, rows)))]


def with_header(grid: Grid, rows: Iterator[Row], look_ahead: int) -> tuple[Grid, Iterator[Row]]:
    """A table and its rows. In an export without a header, the rows that were taken for one are lines."""
    opening = list(islice(rows, look_ahead))
    header = missing_header([cells for _, cells in (*grid.top, *opening)]) if grid.top else None
    if not header:
        return grid, chain(opening, rows)
    rows = chain(grid.top, opening, rows)
    if _HIT_AND_RIGHT in header:
        header = [*header[:2], "hit", "right", *header[3:]]
        rows = ((number, [*row[:2], *"".join(row[2:3]).strip().partition(" ")[::2], *row[3:]]) for number, row in rows)
    return replace(grid, header=header), rows


def hit_of(left: str, hit: str, right: str) -> Hit:
    """
    >>> hit_of("He/PP had/VHD", "left/VVN", "./SENT </s><s> So/RB")
    Hit(text='He had left. So', start=7, end=11, is_doubtful=False)
    """
    left, hit, right = (_clean(part) for part in (left, hit, right))
    hit = _HIT_MARKS.sub("", hit).strip()
    if tags := dict(_TAGGED.findall(hit)):
        left, hit, right = (_TAGGED.sub(r"\1", part) for part in (left, hit, right))
    words = list(_WORD.finditer(hit))
    if not words:
        raise InputError("the hit, between the left and the right context, holds no word")
    first, last = _verb_among([word[0].lower() for word in words])
    left, right = left.strip(), right.strip()
    before = left if not left or re.search(r"""(?:[(\[“‘]|\s")\Z""", left) else f"{left} "
    after = right if re.match(r"""[,.;:!?)\]”]|n['’]t\b|['’](?:s|re|ve|d|ll|m)\b|\Z""", right) else f" {right}"
    target = Located(before + hit + after, len(before) + words[first].start(), len(before) + words[last].end())
    tag = tags.get(words[first][0])
    return Hit(*target, not _VERB_TAG.match(tag) if tag else _follows_as_noun(target))


def _clean(cell: str) -> str:
    return _STRUCTURE.sub(" ", " ".join(unicodedata.normalize("NFC", cell).split()))


def _verb_among(words: Sequence[str]) -> tuple[int, int]:
    """The first and last word of the verb in a longer hit: "has left behind a" holds "left behind"."""
    verbs = [at for at, word in enumerate(words) if base_forms(word)]
    main = [at for at in verbs if base_forms(words[at])[0] not in _AUXILIARIES and words[at] not in PARTICLES]
    first = (main or verbs or [0])[0]
    for last in range(min(len(words) - 1, first + 3), first, -1):
        rest = words[first + 1 : last + 1]
        is_entry = any(wordnet.senses("_".join([base, *rest])) for base in base_forms(words[first]))
        if is_entry or PARTICLES.issuperset(rest):
            return first, last
    return first, first


def _follows_as_noun(target: Located) -> bool:
    """After an article ("the left"), or after an adjective that opens a noun phrase ("on sick leave")."""
    *_, earlier, previous = ["", "", *target.text[max(0, target.start - 60) : target.start].lower().split()]
    if previous in _DETERMINERS:
        return True
    return earlier in _BEFORE_ADJECTIVE and (likeliest_entry(previous) or ("", ""))[1] == "a"


def searched_lemmas(hits: Iterable[str]) -> Counter[str]:
    """How many hits could be a form of each lemma. Beside "founded" and "founding", "found" is not *find*."""
    return Counter(base for hit in hits for word in _WORD.findall(hit)[:1] for base in base_forms(word))
