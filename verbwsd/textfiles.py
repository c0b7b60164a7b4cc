"""Turn a user's file into text, whole or line by line, within the stated limits."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import select
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from verbwsd import limits
from verbwsd.errors import InputError
from verbwsd.storage import note_input

STDIN = Path("-")
_BLOCK_BYTES = 1 << 22
_PAGE_BYTES = 1 << 12
_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh9": bz2.open}
_UNDECODED = re.compile("[\udc80-\udcff]")
_UP_TO_ASCII = re.compile(rb"(?:.*[\0-\x7f]{2}(?=(?:..)*\Z))?", re.DOTALL)


def suffix_of(path: Path) -> str:
    """
    >>> suffix_of(Path("Corpus.XML.xz"))
    '.xml'
    """
    return Path(re.sub(r"\.(gz|xz|bz2)$", "", path.name.lower())).suffix


def files_under(path: Path, suffixes: frozenset[str], names: re.Pattern[str] | None = None) -> list[Path]:
    """A file itself, or the files under a folder with one of `suffixes` or `names`, in one order on any system."""
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"), key=lambda file: file.parts)
        if (suffix_of(file) in suffixes or (names and names.fullmatch(file.name)))
        and file.is_file()
        and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
    ]
    if not files:
        raise InputError(f"{path}: no files ending in {', '.join(sorted(suffixes))}")
    return files


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    """The bytes of a file, unpacked if it is compressed, with read errors put in the user's terms."""
    try:
        with open(sys.stdin.fileno() if path == STDIN else path, "rb", _BLOCK_BYTES, closefd=path != STDIN) as stream:
            note_input(stream.fileno())
            opening = stream.peek(5)[:5]  # type: ignore[attr-defined]
            unpack = next((unpack for magic, unpack in _UNPACKERS.items() if opening.startswith(magic)), None)
            yield io.BufferedReader(unpack(stream), _BLOCK_BYTES) if unpack else stream
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None


def check_size(path: Path, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(f"{path}: over the limit of {limits.FILE_BYTES >> 20:,} MB; split it")


def read_bytes(path: Path) -> bytes:
    data = io.BytesIO()
    with _opened(path) as stream:
        check_size(path, path.stat().st_size if path.is_file() else 0)
        while block := stream.read(_BLOCK_BYTES):
            check_size(path, data.tell() + len(block))
            data.write(block)
    return data.getvalue()


def _decode(path: Path, data: bytes) -> tuple[str, str]:
    from ftfy import guess_bytes

    try:
        text, encoding = guess_bytes(data)
    except UnicodeDecodeError as error:
        raise InputError(f"{path}, byte {error.start:,}: damaged text: {error.reason}") from None
    if "\0" in text:
        raise InputError(f"{path}: not a text file (it holds NUL bytes); save it as UTF-8")
    return text, encoding


def _mended(text: str, encoding: str) -> str:
    """One stray byte makes all of UTF-8 pass for Windows-1252, so there each run of bytes is judged by itself."""
    from ftfy import guess_bytes

    if encoding.startswith("utf"):
        return text
    return re.sub(r"[^\0-\x7f][^\0-\x7f]+", lambda run: guess_bytes(run[0].encode(encoding))[0], text)


def read_text(path: Path) -> str:
    """The whole file, with every line ending as a newline."""
    text = _mended(*_decode(path, read_bytes(path)))
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a file that is read whole."""
    return numbered_lines(path, read_text(path))


def numbered_lines(path: Path, text: str) -> Iterator[tuple[int, str]]:
    return ((number, checked_line(path, number, line)) for number, line in enumerate(text.split("\n"), 1))


def checked_line(path: Path, number: int, line: str) -> str:
    if len(line) > limits.LINE_CHARACTERS:
        raise InputError(f"{path}, line {number}: over the limit of {limits.LINE_CHARACTERS:,} characters")
    return line


def lines_of(text: str) -> list[str]:
    """Lines with their ends as written. Unlike `str.splitlines`, only CR and LF end one."""
    return io.StringIO(text, newline="").readlines()


class LineStream:
    """The lines of a file of any size, or of a pipe as they arrive, each with its line end as written."""

    def __init__(self, path: Path) -> None:
        self.name, self.path = str(path), path
        self._arrived: deque[str] = deque()
        self._pipe: Any = None
        self._blocks = self._read_blocks()

    def __iter__(self) -> Iterator[str]:
        while self._fill():
            yield self._arrived.popleft()

    def opening(self) -> list[str]:
        """The lines that have arrived first. They are still to be read."""
        self._fill()
        return list(self._arrived)

    def is_quiet(self, seconds: float) -> bool:
        """Whether this is a pipe that has nothing more to say within `seconds`."""
        if self._pipe is None or any(map(str.strip, self._arrived)):
            return False
        return sys.platform == "win32" or not select.select([self._pipe], [], [], seconds)[0]

    def _fill(self) -> bool:
        while not self._arrived and (lines := next(self._blocks, None)) is not None:
            self._arrived.extend(lines)
        return bool(self._arrived)

    def _read_blocks(self) -> Iterator[list[str]]:
        with _opened(self.path) as stream:
            self._pipe = None if stream.seekable() else stream
            try:
                yield from self._decoded(stream)
            finally:
                self._pipe = None

    def _decoded(self, stream: Any) -> Iterator[list[str]]:
        sample = stream.peek(1)
        if len(sample) % _PAGE_BYTES == 0:  # Cut short, perhaps inside a character.
            sample = _UP_TO_ASCII.match(sample)[0]  # type: ignore[index]
        encoding = _decode(self.path, sample)[1].removesuffix("-variants")
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape" if encoding == "utf-8" else "replace")
        unfinished, count, more = "", 0, True
        while more:
            more = bool(block := stream.read1(_BLOCK_BYTES))
            lines = lines_of(unfinished + decoder.decode(block, not more))
            unfinished = lines.pop() if more and lines and not lines[-1].endswith("\n") else ""
            yield [
                self._as_meant(checked_line(self.path, number, line), encoding).removeprefix("\ufeff")
                for number, line in enumerate(lines, count + 1)
            ]
            count += len(lines)
            checked_line(self.path, count + 1, unfinished)

    def _as_meant(self, line: str, encoding: str) -> str:
        """A stream that began as UTF-8 may only have been ASCII so far, so a line that is not is judged anew."""
        if _UNDECODED.search(line):
            line, encoding = _decode(self.path, line.encode(errors="surrogateescape"))
        return _mended(line, encoding)


class TextLines:
    """A string, read as a `LineStream` reads a file."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.path = name, Path()
        self._lines = lines_of(text)

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)

    def opening(self) -> list[str]:
        return self._lines

    def is_quiet(self, seconds: float) -> bool:
        return False
