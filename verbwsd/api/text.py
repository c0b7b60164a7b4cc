"""Tag raw text, and pick sentences from it for labelling."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Unpack

from verbwsd.api.options import RunningOptions, model_of, runtime_of
from verbwsd.corpora.answers import read_sensemap
from verbwsd.corpora.reading import FilePath
from verbwsd.errors import InputError
from verbwsd.evaluation import Json as Result
from verbwsd.instances import normal_lemma
from verbwsd.model.model import Model, chosen_model
from verbwsd.parallel import Runtime
from verbwsd.reports import tagged_text
from verbwsd.tagging import sources
from verbwsd.tagging.chunks import Chunk, chunks_of
from verbwsd.tagging.concordance import concordance as count_senses
from verbwsd.tagging.shards import write_shards
from verbwsd.tagging.sources import Sentence
from verbwsd.tagging.stream import tag_stream, with_verbs
from verbwsd.tagging.suggestion import suggestions
from verbwsd.tagging.tagged import TaggedSentence, TaggedVerb, TagOptions
from verbwsd.tagging.tagger import Tagger

Text = str | Path | Sequence[Path] | Sequence[Sequence[str]]


class TaggingOptions(RunningOptions, total=False):
    preset: str
    verbs: str | Iterable[str] | None
    sensemap: FilePath | None
    min_confidence: float
    top: int
    input_format: str | None


@dataclass
class Job:
    """A text, a model and how to run it."""

    model: Model
    chunks: Iterator[Chunk]
    options: TagOptions
    runtime: Runtime
    files: list[Path]
    input_format: str | None

    @classmethod
    def of(cls, text: Text, model: Model | FilePath | None, **options: Unpack[TaggingOptions]) -> "Job":
        verbs, sensemap = options.pop("verbs", None), options.pop("sensemap", None)
        names = verbs.split(",") if isinstance(verbs, str) else verbs
        tagging = TagOptions(
            options.pop("min_confidence", 0.0),
            options.pop("top", 3),
            frozenset(map(normal_lemma, names)) if names else None,
            read_sensemap(Path(sensemap)) if sensemap else None,
        )
        preset, kind = options.pop("preset", "default"), options.pop("input_format", None)
        files, sentences = _sentences(text, kind)
        runtime = runtime_of(options)
        chosen = chosen_model(model, preset)
        return cls(chosen, chunks_of(sentences), tagging, runtime, files, kind)

    def sentences(self) -> Iterator[TaggedSentence]:
        return chain.from_iterable(tag_stream(Tagger(self.model), self.chunks, self.options, self.runtime, with_verbs))

    def formatted(
        self, kind: str, coarse: bool, colour: bool = False, chunks: Iterable[Chunk] | None = None
    ) -> Iterator[str]:
        finish = partial(tagged_text.format_sentences, kind, coarse or self.options.sensemap is not None, colour)
        return tag_stream(Tagger(self.model), chunks or self.chunks, self.options, self.runtime, finish)

    def write_shards(self, folder: Path, kind: str, coarse: bool, chunks_per_shard: int) -> int:
        return write_shards(
            folder,
            self.files,
            lambda files: chunks_of(sources.read_sentences(files, self.input_format)),
            partial(self.formatted, kind, coarse, False),
            input_format=self.input_format,
            output_format=kind,
            model=self.model.checksum,
            options={**vars(self.options), "verbs": sorted(self.options.verbs or ()), "coarse": coarse},
            chunks_per_shard=chunks_per_shard,
        )


def _sentences(text: Text, kind: str | None) -> tuple[list[Path], Iterator[Sentence]]:
    if isinstance(text, str):
        lines = text.splitlines(keepends=True)
        return [], sources.token_sentences("text", lines) if kind == "tokens" else sources.sentences_of("text", [text])
    items: list[Any] = [text] if isinstance(text, Path) else list(text)
    paths = [item for item in items if isinstance(item, Path)]
    if paths:
        files = sources.input_files(paths)
        return files, sources.read_sentences(files, kind)
    if any(isinstance(item, str) for item in items):
        raise InputError("give one string, Path objects, or a list of sentences that are each a list of tokens")
    return [], sources.token_sentences("text", (" ".join(item) + "\n" for item in items))


def tag(text: Text, model: Model | FilePath | None = None, **options: Unpack[TaggingOptions]) -> list[TaggedVerb]:
    """Every verb of a string, of files given as `Path`s, or of sentences given as lists of tokens.

    Without a model, the all-verbs SemCor model is built on first use.

    >>> [(verb.word, verb.lemma) for verb in tag("They have called the meeting off.")]
    [('called', 'call_off')]
    """
    return [verb for sentence in tag_sentences(text, model, **options) for verb in sentence.verbs]


def tag_sentences(
    text: Text, model: Model | FilePath | None = None, **options: Unpack[TaggingOptions]
) -> Iterator[TaggedSentence]:
    """Stream the sentences that have verbs, in flat memory, each with its document and its verbs."""
    return Job.of(text, model, **options).sentences()


def concordance(
    text: Text, model: Model | FilePath | None = None, *, lines: int = 5, **options: Unpack[TaggingOptions]
) -> Result:
    """How often each sense of the chosen `verbs` occurs, with example lines."""
    if not options.get("verbs"):
        raise InputError("a concordance needs its verbs: name them with --verbs")
    return count_senses(tag_sentences(text, model, **options), lines)


def suggest(
    model: Model | FilePath, text: Text, *, count: int = 50, **options: Unpack[TaggingOptions]
) -> list[dict[str, str]]:
    """The sentences most worth labelling next, as rows that `train` reads once `sense` is filled in."""
    if count < 1:
        raise InputError(f"the count must be 1 or more, not {count}")
    model = model_of(model)
    options["verbs"] = options.get("verbs") or list(model.verbs)
    return suggestions(model, tag_sentences(text, model, **options), count)
