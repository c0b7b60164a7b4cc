"""One way in for all raw text: strings, files, folders, pipes, records and DataFrames."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from verbwsd.corpora.json_records import cell_text, frame_records, token_texts
from verbwsd.corpora.options import Problems
from verbwsd.errors import InputError, unknown_name
from verbwsd.progress import log
from verbwsd.storage import note_input
from verbwsd.tagging.documents import Sentence, sentences_of, token_sentences
from verbwsd.tagging.text_files import KINDS, READERS, TextFile
from verbwsd.tagging.text_records import TEXT_COLUMNS, by_role, checked, record_sentences
from verbwsd.textfiles import STDIN, LineStream, TextLines, files_under

__all__ = ["Sentence", "TextSource", "input_files", "open_text", "sentences_of", "token_sentences"]
_SUFFIXES = frozenset({".txt", ".text", ".xlsx", ".parquet", *KINDS} - {".json"})  # .json is mostly settings


@dataclass
class TextSource:
    """The sentences of some text, read as they are asked for, once."""

    kind: str | None
    columns: Mapping[str, str]
    sheet: str | None
    files: list[Path] = field(default_factory=list)
    items: Iterable[tuple[Any, Any]] = ()  # what did not come from files: each text or record, under its key
    skipped: list[str] = field(default_factory=list)  # the place and cause of each bad record so far
    own_ids: dict[str, Any] | None = None  # If given, it receives each item's id as it was before it became text.

    def __iter__(self) -> Iterator[Sentence]:
        for path in self.files:
            file = TextFile(LineStream(path), self.columns, self.sheet, Problems(path, self._skip))
            try:
                yield from file.sentences(self.kind)
            except InputError as error:
                if len(self.files) == 1:
                    raise
                self._skip(str(error))
        problems = Problems("the input", self._skip)
        for key, item in self.items:
            sentences: list[Sentence] = []
            with problems.at(f"item {key!r}"):
                sentences = self._sentences_in(item, key)
            yield from sentences

    def _sentences_in(self, item: Any, key: Any) -> list[Sentence]:
        cells = by_role(item, self.columns) if isinstance(item, Mapping) else {"text": item}
        name = cell_text(cells.get("id")).strip()
        name, own_id = (name, cells["id"]) if name else (str(key), key)
        if self.own_ids is not None:
            self.own_ids[name] = own_id
        if not (self.kind and isinstance(cells.get("text"), str)):
            return record_sentences(cells, name)
        file = TextFile(TextLines(name, checked(cells["text"])), self.columns, None, Problems(name, self._skip))
        return list(file.sentences(self.kind))

    def _skip(self, message: str) -> None:
        self.skipped.append(message)
        log.warning("Skipped %s", message)


def open_text(
    text: Any, *, kind: str | None = None, columns: Mapping[str, str] | None = None, sheet: str | None = None
) -> TextSource:
    """Open text for tagging. A bad record is logged, noted in `skipped`, and costs no other.

    Args:
        text: A string or an open file; a `Path`, or several; sentences as lists of tokens; or any iterable of strings
            or dicts, a Series or a DataFrame, where each item is a document named by its id, index or place from 0.
        kind: The input format, such as `html` or `tokens`. By default a file's name or first lines decide, and a
            string is plain text.
        columns: The names of a table's columns or a record's fields, as in `{"text": "body", "id": "url"}`.
        sheet: The sheet of a workbook.

    >>> [(sentence.document, sentence.text) for sentence in open_text(["He ran. She sat.", {"id": "x", "text": "Go."}])]
    [('0', 'He ran.'), ('0', 'She sat.'), ('x', 'Go.')]
    """
    if kind is not None and kind not in READERS:
        raise unknown_name("input format", kind, READERS)
    for role in set(columns or ()) - set(TEXT_COLUMNS):
        raise unknown_name("column role", role, TEXT_COLUMNS)
    source = TextSource(kind, columns or {}, sheet)
    text = text.read() if isinstance(text, io.TextIOBase) else text
    if isinstance(text, str):
        source.items = [("text", checked(text))]
    elif isinstance(text, os.PathLike):
        source.files = input_files([Path(text)])
    elif hasattr(text, "itertuples"):
        by_role(dict.fromkeys(text.columns), source.columns)  # A frame without a text is refused, not skipped.
        source.items = zip(text.index, frame_records(text), strict=True)
    elif hasattr(text, "notna"):
        source.items = text.astype(object).where(text.notna(), None).items()
    elif isinstance(text, Mapping):
        source.items = [("text", text)] if _is_record(text, source.columns) else text.items()
    elif isinstance(text, Iterable) and not isinstance(text, bytes | io.IOBase):
        _open_items(source, iter(text))
    else:
        raise InputError(f"cannot tag a {type(text).__name__}: give a string, a Path, or strings, dicts or a DataFrame")
    return source


def _is_record(mapping: Mapping[Any, Any], columns: Mapping[str, str]) -> bool:
    """Whether a dict is one record, rather than texts under their ids."""
    try:
        return bool(by_role(mapping, columns))
    except InputError:
        return False


def _open_items(source: TextSource, items: Iterator[Any]) -> None:
    """The first item says what the others are."""
    for first in items:
        everything = chain([first], items)
        if isinstance(first, os.PathLike):
            source.files = input_files(list(map(Path, everything)))
        elif isinstance(first, list | tuple):
            source.kind = "tokens"
            source.items = [("text", "".join(" ".join(token_texts(list(tokens))) + "\n" for tokens in everything))]
        else:
            source.items = enumerate(everything)
        return


def input_files(paths: Sequence[Path]) -> list[Path]:
    for path in paths:
        if path != STDIN and not path.exists():
            raise InputError(f"{path}: no such file or folder. To tag a sentence, use --text or pipe it in")
    files = [file for path in paths for file in files_under(path, _SUFFIXES)]
    for file in files:
        note_input(0 if file == STDIN else file)
    return files
