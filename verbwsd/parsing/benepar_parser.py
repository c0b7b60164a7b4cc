"""Phrase-structure trees from the Berkeley Neural Parser."""

import contextlib
import re
import sys
import warnings
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from verbwsd.errors import ResourceError, missing_extra
from verbwsd.parallel import batches
from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.tree import Bracket
from verbwsd.resources.nltk_data import benepar_model

DEFAULT = "benepar_en3"
_BATCH_WORDS = 500
_NO_MEMORY = re.compile("memory|alloc", re.IGNORECASE)  # PyTorch raises a plain RuntimeError on the CPU.


def locate(name: str) -> Path:
    if not find_spec("benepar"):
        raise missing_extra("the benepar parser", "benepar")
    return Path(name).absolute() if Path(name).is_dir() else benepar_model(name)


@cache
def _parser(folder: Path) -> Any:
    import benepar
    from transformers import logging

    logging.set_verbosity_error()  # Its advice on tokenizers is for benepar's authors.
    try:
        with contextlib.redirect_stdout(sys.stderr):
            return benepar.Parser(str(folder), batch_size=_BATCH_WORDS, language_code="en")
    except Exception as error:  # benepar passes on whatever torch and transformers raise
        raise ResourceError(f"cannot load the benepar model in {folder}: {error}") from None


def add_trees(folder: Path, analyses: Sequence[Analysis], sentences: Sequence[str]) -> None:
    """Set each analysis's brackets. One that benepar cannot parse keeps None, and so the projected tree."""
    parser = _parser(folder)
    by_length = sorted(zip(analyses, sentences, strict=True), key=lambda pair: len(pair[0].words))
    for batch in batches(by_length, _BATCH_WORDS, lambda pair: len(pair[0].words)):
        if not _parse(parser, batch):
            for alone in batch:
                _parse(parser, [alone])


def _parse(parser: Any, batch: list[tuple[Analysis, str]]) -> bool:
    from benepar import InputSentence

    inputs = [
        InputSentence(analysis.words, [text[end : end + 1] == " " for _, end in analysis.spans(text)], analysis.tags)
        for analysis, text in batch
    ]
    try:
        with warnings.catch_warnings(action="ignore"):  # torch_struct warns on every call
            trees = list(parser.parse_sents(inputs))
    except (ValueError, AssertionError, IndexError, StopIteration, RuntimeError, MemoryError) as error:
        # Lack of memory says nothing of the sentence, so it must not be remembered as one that has no tree.
        if len(batch) == 1 and (isinstance(error, MemoryError) or _NO_MEMORY.search(str(error))):
            raise ResourceError("benepar ran out of memory; free some, or try fewer --jobs") from None
        return False  # One bad sentence stops its batch.
    for (analysis, _), tree in zip(batch, trees, strict=True):
        analysis.brackets = nltk_brackets(tree)[1:]
    return True


def nltk_brackets(tree: Any, start: int = 0) -> list[Bracket]:
    """The phrases of an `nltk.Tree`, parents first."""
    brackets: list[Bracket] = []
    stack: list[tuple[Any, int | None]] = [(tree, None)]
    while stack:
        node, index = stack.pop()
        if index is not None:
            brackets[index] = (node.label(), brackets[index][1], start)
        elif isinstance(node[0], str):
            start += 1
        else:
            stack += [(node, len(brackets)), *((child, None) for child in reversed(node))]
            brackets.append(("", start, start))
    return brackets
