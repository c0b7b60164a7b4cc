"""Offsets and token indexes, in whichever way a table counts them."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate

from verbwsd.corpora.targets import Located, at_offsets, cuts_word
from verbwsd.errors import InputError
from verbwsd.lexicon.morphology import base_forms

Readings = Mapping[str, Located]  # by way of counting
_CHARACTERS = "characters"
_PAST_16_BITS = re.compile("[\U00010000-\U0010ffff]")


def whole_number(cell: str) -> int:
    with suppress(ValueError):
        if (number := float(cell.replace(",", "."))).is_integer() and number >= 0:
            return int(number)
    raise InputError(f"{cell[:20]!r} is not a position; expected a whole number")


def _countings(text: str) -> dict[str, tuple[str, list[int]]]:
    """Each other way in which this text's offsets may have been counted: the text, and each character's width.

    Browsers count an emoji twice; line ends and accents may have been saved anew since the counting.
    """
    found = {}
    if (composed := unicodedata.normalize("NFC", text)) != text:
        found["composed characters"] = composed, [1] * len(composed)
    line_ends: dict[str, dict[str, int]] = {"": {}}
    if "\n" in text:
        line_ends |= {"LF": {"\r": 0}} if "\r\n" in text else {"CRLF": {"\n": 2}}
    for unit in ("", "UTF-16") if _PAST_16_BITS.search(text) else ("",):
        for line_end, widths in line_ends.items():
            if unit or line_end:
                sizes = [widths.get(character, 1 + bool(unit and character > "\uffff")) for character in text]
                found[f"{unit} {line_end}".strip()] = text, sizes
    return found


def readings(
    text: str, start: int, end: int | None, lemma: str, form: str, pos: str, *, tokenised: bool = False
) -> Readings:
    """The words that some offsets select, under every way of counting that gives a fitting one."""
    found, refusal = {}, None
    try:
        found[_CHARACTERS] = at_offsets(text, start, end, lemma, form, pos)
    except InputError as error:
        refusal = error
    for name, (counted, widths) in _countings(text).items():
        offsets = [0, *accumulate(widths)]
        with suppress(InputError):
            span = bisect_left(offsets, start), end and bisect_left(offsets, end)
            found[name] = at_offsets(counted, *span, lemma, form, pos)
    tokens = [token.span() for token in re.finditer(r"\S+", text)] if tokenised else []
    last = max(start, (end or 0) - 1)
    if last < len(tokens):
        with suppress(InputError):
            found["tokens"] = at_offsets(text, tokens[start][0], tokens[last][1], lemma, form, pos)
    if refusal and not found:
        raise refusal
    likely = {name: target for name, target in found.items() if base_forms(target.word.split()[0], pos)}
    if not (likely or lemma or form) and refusal:  # Another counting needs a verb to speak for it.
        raise refusal
    return likely or found


def as_given(text: str, start: int, end: int) -> Readings:
    """What the offsets select, whatever it is, unless they cut a word."""
    target = Located(text, start, end)
    is_whole = start < end <= len(text) and target.word == target.word.strip() and not cuts_word(target)
    return {_CHARACTERS: target} if is_whole else {}


def best_reading(found: Readings, votes: Counter[str], named: bool) -> Located:
    """The reading whose counting fits most rows of the file. `named` says that each is a form of the row's verb."""
    most = max(votes[name] for name in found)
    best = {name: target for name, target in found.items() if votes[name] == most}
    words = {target.word for target in best.values()}
    if len(words) > 1 and not named:
        choices = " or ".join(f"{target.word!r} ({name})" for name, target in best.items())
        raise InputError(f"the offsets select {choices}, by how they are counted; add a lemma or word column")
    return next(iter(best.values()))


def votes_of(found: Readings, text: str) -> list[str]:
    """The countings that a row speaks for: none, where they all come to the same."""
    return [] if text.isascii() and "\n" not in text and len(found) == 1 and _CHARACTERS in found else list(found)
