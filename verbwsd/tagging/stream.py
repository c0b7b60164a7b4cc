"""Tag a stream of chunks on workers, in input order."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from verbwsd.features.group import Group
from verbwsd.features.registry import adopt, own_groups
from verbwsd.model import saving
from verbwsd.model.model import Model
from verbwsd.parallel import Runtime, without_collector
from verbwsd.storage import Bundle
from verbwsd.tagging.chunks import Chunk
from verbwsd.tagging.tagged import Citation, TaggedSentence, TagOptions
from verbwsd.tagging.tagger import Tagger

R = TypeVar("R")


def with_verbs(sentences: list[TaggedSentence]) -> list[TaggedSentence]:
    """A `finish` that sends back only what has a verb."""
    return [tagged for tagged in sentences if tagged.verbs]


def with_definitions(
    definitions: Mapping[Citation, str], finish: Callable[[list[TaggedSentence]], R], sentences: list[TaggedSentence]
) -> R:
    """A `finish` that brings the definitions along, for a worker that may be unable to fetch them."""
    for verb in (verb for tagged in sentences for verb in tagged.verbs):
        if isinstance(verb.definition, Citation):
            verb.definition = definitions[verb.definition]
    return finish(sentences)


def tag_stream(
    tagger: Tagger,
    chunks: Iterable[Chunk],
    options: TagOptions,
    runtime: Runtime,
    finish: Callable[[list[TaggedSentence]], R],
) -> Iterator[R]:
    """What `finish` makes of each chunk's tagged sentences. It runs in the worker, so formatting is parallel too."""
    remaining = iter(chunks)
    shared = tagger.model.extractor().has_large_encoder  # Threads then share one copy of it.
    with ExitStack() as cleanup:
        sent: Tagger | _Parcel | None = None
        for first in remaining:
            # Workers are worth starting only for input that is there already, and fills more than one chunk.
            if not runtime.scheduler and (runtime.jobs == 1 or not first.after):
                yield _tag(tagger, options, finish, first)
                continue
            sent = sent or (tagger if shared and not runtime.scheduler else _parcel(tagger.model, runtime, cleanup))
            tag = partial(_tag, sent, options, finish)
            yield from runtime.map(tag, _until_quiet(first, remaining), "Tagging", threads=shared)


def _until_quiet(first: Chunk, remaining: Iterator[Chunk]) -> Iterator[Chunk]:
    """The chunks up to one whose answers are awaited before more input will come."""
    for chunk in chain([first], remaining):
        yield chunk
        if chunk.is_awaited:
            return


@dataclass(frozen=True)
class _Parcel:
    """What a worker is sent in place of a tagger. It loads the model once."""

    key: str
    folder: Path | None = None  # a copy on this machine, whose arrays the workers map
    bundle: Bundle | None = field(default=None, compare=False, hash=False)  # the model itself, for other machines
    own_groups: tuple[Group, ...] = field(default=(), compare=False, hash=False)


def _parcel(model: Model, runtime: Runtime, cleanup: ExitStack) -> _Parcel:
    groups = own_groups(model.settings.groups)
    # A copy, so that a model which is retrained meanwhile cannot change a job half-way.
    folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="verbwsd-", ignore_cleanup_errors=True)))
    (copy := replace(model)).save(folder)
    if runtime.scheduler:
        return _Parcel(str(copy.checksum), None, saving.to_bundle(model), groups)
    return _Parcel(str(copy.checksum), folder, None, groups)


@lru_cache(maxsize=2)
def _opened(parcel: _Parcel) -> Tagger:
    adopt(parcel.own_groups)
    return Tagger(saving.from_bundle(Model, parcel.bundle) if parcel.bundle else Model.load(str(parcel.folder)))


@without_collector()
def _tag(tagger: Tagger | _Parcel, options: TagOptions, finish: Callable[[list[TaggedSentence]], R], chunk: Chunk) -> R:
    return finish((tagger if isinstance(tagger, Tagger) else _opened(tagger)).tag_chunk(chunk, options))
