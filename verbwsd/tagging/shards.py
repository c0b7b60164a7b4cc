"""Write a large job as numbered shards, and resume it after it was killed."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from typing import Any, TypeVar

from verbwsd.errors import InputError
from verbwsd.progress import log
from verbwsd.storage import write_file

C = TypeVar("C")
JOB, DONE = "job.json", "DONE"
_SUFFIXES = {"text": "txt", "jsonl": "jsonl", "conllu": "conllu"}
_OWN_FILE = re.compile(rf"part-\d+\.\w+|{re.escape(JOB)}|{DONE}")


def write_shards(
    folder: Path,
    files: Sequence[Path],
    read: Callable[[list[Path]], Iterable[C]],
    run: Callable[[Iterable[C]], Iterator[str]],
    *,
    input_format: str | None,
    output_format: str,
    model: str | None,
    options: Mapping[str, Any],
    chunks_per_shard: int,
) -> int:
    """Shards appear whole and in order, so the first missing one is where to go on. Returns their number.

    A folder that holds another job, by any of these arguments, is refused.

    Args:
        folder: Where the shards go. It may lie inside a folder of the input.
        files: The input, with its folders already listed.
        read: Gives the chunks of some files, the same ones each time.
        run: Gives one formatted text for each chunk.
        input_format: What `read` takes the files for, or None if their names decide.
        output_format: What `run` writes.
        model: The checksum of the saved model.
        options: All else that changes the output, as JSON values.
        chunks_per_shard: The size of a shard.
    """
    from importlib.metadata import version

    files = _without_shards(files, folder)
    if not files or not all(file.is_file() for file in files) or not model or output_format not in _SUFFIXES:
        raise InputError("shards need input files, a saved model, and the format text, jsonl or conllu")
    job = {
        "inputs": [[str(file), file.stat().st_size, file.stat().st_mtime_ns] for file in files],
        "input_format": input_format,
        "output_format": output_format,
        "model": model,
        "options": options,
        "chunks_per_shard": chunks_per_shard,
        "verbwsd": version("verbwsd"),  # Another version may cut the chunks elsewhere.
    }

    def shard(number: int) -> Path:
        return folder / f"part-{number:06}.{_SUFFIXES[output_format]}"

    with _claimed(folder, json.dumps(job, indent=1, sort_keys=True)):
        number = next(number for number in count() if not shard(number).exists())
        if number:
            log.info("Resuming after %d finished shards", number)
        texts = run(islice(read(files), number * chunks_per_shard, None))
        while group := list(islice(texts, chunks_per_shard)):
            _write_new(shard(number), "".join(group))
            number += 1
        _write_new(folder / DONE, f"{number} shards\n")
    return number


def _write_new(path: Path, text: str) -> None:
    if not path.exists():  # One that is there is this job's, and whole.
        write_file(path, text)


def _without_shards(files: Sequence[Path], folder: Path) -> list[Path]:
    if not (folder / JOB).exists():
        return list(files)
    return [file for file in files if not (_OWN_FILE.fullmatch(file.name) and file.parent.samefile(folder))]


@contextmanager
def _claimed(folder: Path, job: str) -> Iterator[None]:
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / JOB).exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder}: is not empty; name a new folder for the shards")
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"{folder}: another run is writing these shards") from None
    with lock:
        _write_new(folder / JOB, job)
        if (folder / JOB).read_bytes() != job.encode():
            raise InputError(f"{folder}: holds the shards of another input, model or settings; name a new folder")
        for abandoned in folder.glob(".*.partial"):
            abandoned.unlink()
        yield
