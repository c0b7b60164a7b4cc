"""BERT's uncased subwords, for one word at a time. The student needs nothing else of a tokenizer library."""

import string
import unicodedata
from collections.abc import Iterator, Sequence


class WordPieces:
    """
    >>> WordPieces(["[UNK]", "saute", "##ed", "!"]).ids("Sautéed!?")
    [1, 2, 3, 0]
    """

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.numbers = {piece: number for number, piece in enumerate(vocabulary)}

    def ids(self, word: str) -> list[int]:
        parts = [word.lower()] if word.isascii() and word.isalnum() else "".join(_spaced(word)).split()
        return [number for part in parts for number in self._longest_first(part) or [self.numbers["[UNK]"]]]

    def _longest_first(self, part: str) -> list[int]:
        """Nothing if some of `part` is in no piece."""
        found, start = [], 0
        while start < len(part):
            mark = "##" if start else ""
            end = next((end for end in range(len(part), start, -1) if mark + part[start:end] in self.numbers), None)
            if end is None:
                return []
            found.append(self.numbers[mark + part[start:end]])
            start = end
        return found


def _spaced(word: str) -> Iterator[str]:
    """Letters without accents or control characters; punctuation and ideographs stand alone."""
    for letter in unicodedata.normalize("NFD", word.lower()):
        category = unicodedata.category(letter)
        if category[0] == "P" or letter in string.punctuation or "\u4e00" <= letter <= "\u9fff":
            yield f" {letter} "
        elif category not in ("Mn", "Cc", "Cf", "Co") and letter != "\ufffd":
            yield letter
