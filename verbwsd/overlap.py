"""Fingerprints that recognise the same target in two corpora, however each was tokenised."""

import re

from xxhash import xxh3_64_intdigest

_NOT_LETTERS = re.compile(r"[\W_]+")
# Letters taken before and from the target. The long stretches do not recur by chance; the short ones
# sometimes do, but still match a sentence that was edited or cut differently.
_STRETCHES = ((36, 4), (0, 40), (20, 4), (10, 14), (0, 24))
FINGERPRINTS = 1 + len(_STRETCHES)
CERTAIN = 3  # The first so many fingerprints show that the text is the same; the rest, that it may be.


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.lower())


def fingerprints(sentence: str, offset: int) -> list[int]:
    """Hashes of the whole sentence, cut at its target, and of stretches around the target.

    >>> fingerprints("He did n't keep it .", 11) == fingerprints("he didn't keep it", 10)
    True
    """
    left, right = letters(sentence[:offset]), letters(sentence[offset:])
    whole = xxh3_64_intdigest(f"{left}|{right}".encode())
    return [whole] + [
        xxh3_64_intdigest(f"{left[len(left) - before :]}>{right[:onward]}".encode())
        if len(left) >= before and len(right) >= onward
        else whole
        for before, onward in _STRETCHES
    ]
