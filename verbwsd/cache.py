"""One SQLite cache for parses and encoder vectors. Losing it, or any entry, costs only time."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from verbwsd.errors import InputError
from verbwsd.storage import digest, home

_DEFAULT_MEGABYTES = 2000
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def cache_path() -> Path:
    return home() / "analyses.sqlite"


def folder_stamp(folder: Path) -> str:
    """Changes when a model is retrained in place."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return digest(repr([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]).encode())


def size_limit() -> int:
    megabytes = os.environ.get("VERBWSD_CACHE_MB", str(_DEFAULT_MEGABYTES))
    if not megabytes.isdecimal():
        raise InputError(f"VERBWSD_CACHE_MB is {megabytes!r}; it must be a whole number of megabytes")
    return int(megabytes) << 20


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """One transaction. A damaged file is dropped, so that the next use starts a new one."""
    cache_path().parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(cache_path(), timeout=60)) as database, database:
            database.execute("PRAGMA synchronous = OFF")  # Checksums catch what a power cut tears.
            database.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE, checksum INTEGER, value BLOB)")
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
            clear()
        raise


def _read(keys: Sequence[bytes]) -> list[bytes | None]:
    query = "SELECT checksum, CAST(value AS BLOB) FROM entries WHERE key = ?"
    try:
        with _database() as database:
            database.execute("BEGIN")
            rows = [database.execute(query, (key,)).fetchone() for key in keys]
    except (sqlite3.DatabaseError, OSError):
        return [None] * len(keys)
    return [
        row[1] if row and row[0] == zlib.crc32(key + (row[1] or b"")) else None
        for key, row in zip(keys, rows, strict=True)
    ]


def _write(entries: Sequence[tuple[bytes, bytes]]) -> None:
    rows = [(key, zlib.crc32(key + value), value) for key, value in entries]
    with suppress(sqlite3.DatabaseError, OSError), _database() as database:
        database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
        while _used_bytes(database) > size_limit() and database.execute(_DROP_OLDEST).rowcount:
            pass


_DROP_OLDEST = "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY rowid LIMIT 200)"


def _used_bytes(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def remembered(maker: str, texts: Sequence[str], compute: Callable[[list[str]], list[bytes]]) -> list[bytes]:
    """What `compute` gives for each text, from the cache where `maker` has seen that text before."""
    keys = [hashlib.blake2b(f"{maker}\0{text}".encode(errors="replace"), digest_size=16).digest() for text in texts]
    values = _read(keys)
    missing = [at for at, value in enumerate(values) if value is None]
    fresh = dict(zip(missing, compute([texts[at] for at in missing]), strict=True)) if missing else {}
    if fresh:
        _write([(keys[at], value) for at, value in fresh.items()])
    return [fresh[at] if value is None else value for at, value in enumerate(values)]


def describe() -> dict[str, object]:
    entries = 0
    with suppress(sqlite3.DatabaseError), _database() as database:
        entries = database.execute("SELECT count(*) FROM entries").fetchone()[0]
    size = cache_path().stat().st_size if cache_path().exists() else 0
    return {"path": str(cache_path()), "entries": entries, "bytes": size, "limit_bytes": size_limit()}


def clear() -> None:
    for suffix in ("", "-journal"):
        Path(f"{cache_path()}{suffix}").unlink(missing_ok=True)
