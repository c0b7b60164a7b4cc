"""A text, a model and how to run it: what the functions and the commands for raw text share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

from verbwsd.errors import InputError, ResourceError
from verbwsd.instances import head_word
from verbwsd.model.model import Model, chosen_model
from verbwsd.parallel import Runtime
from verbwsd.progress import log
from verbwsd.reports import tagged_text
from verbwsd.reports.tagged_text import Style
from verbwsd.sense_model.described import learned_part
from verbwsd.tagging.chunks import CHUNK_CHARACTERS, Chunk, chunks_of
from verbwsd.tagging.sources import TextSource, open_text
from verbwsd.tagging.stream import tag_stream, with_definitions, with_verbs
from verbwsd.tagging.tagged import TaggedSentence, TagOptions, all_definitions, lemma_set
from verbwsd.tagging.tagger import Tagger
from verbwsd.textfiles import suffix_of

if TYPE_CHECKING:
    from verbwsd.results.summaries import Concordance
    from verbwsd.tagging.suggestion import Suggestion

R = TypeVar("R")
ModelChoice = Model | str | Path | None


@lru_cache(maxsize=2)
def _ready_tagger(preset: str) -> Tagger:
    return Tagger(chosen_model(None, preset))


@dataclass
class Job:
    source: TextSource
    tagger: Tagger
    options: TagOptions
    runtime: Runtime

    @classmethod
    def of(
        cls,
        text: Any,
        model: ModelChoice,
        *,
        preset: str = "default",
        verbs: str | Iterable[str] | None = None,
        sensemap: str | PathLike[str] | None = None,
        min_confidence: float = 0.0,
        top: int = 3,
        input_format: str | None = None,
        columns: Mapping[str, str] | None = None,
        sheet: str | None = None,
        jobs: int | None = None,
        cache: bool = True,
        scheduler: str | None = None,
    ) -> "Job":
        """The arguments are those of `verbwsd.tag`."""
        options = TagOptions(min_confidence, top, lemma_set(verbs))
        if sensemap:
            from verbwsd.corpora.answers import read_sensemap

            options = replace(options, sensemap=read_sensemap(Path(sensemap)))
        source = open_text(text, kind=input_format, columns=columns, sheet=sheet)
        runtime = Runtime(jobs, cache, scheduler)
        tagger = _ready_tagger(preset) if model is None else Tagger(chosen_model(model, preset))
        return cls(source, tagger, options, runtime)

    def _run(self, finish: Callable[[list[TaggedSentence]], R], chunks: Iterable[Chunk] | None = None) -> Iterator[R]:
        chunks = chunks_of(self.source) if chunks is None else chunks
        return tag_stream(self.tagger, chunks, self.options, self.runtime, finish)

    def _quoting(self, finish: Callable[[list[TaggedSentence]], R]) -> Callable[[list[TaggedSentence]], R]:
        """A `finish` that reads the senses' definitions, made fit for any worker."""
        published = learned_part(self.tagger.model.listed) if self.runtime.scheduler else None
        return partial(with_definitions, all_definitions(published), finish) if published else finish

    def sentences(self) -> Iterator[TaggedSentence]:
        return chain.from_iterable(self._run(with_verbs))

    def _texts(self, kind: str, style: Style, chunks: Iterable[Chunk] | None = None) -> Iterator[str]:
        kinds = {self.source.kind or suffix_of(file)[1:] for file in self.source.files} or {self.source.kind or ""}
        options = replace(self.options, parse=kind == "conllu" and kinds != {"conllu"})
        finish = partial(tagged_text.format_sentences, kind, style)
        shows_definitions = kind not in ("text", "conllu")
        return replace(self, options=options)._run(self._quoting(finish) if shows_definitions else finish, chunks)

    def write(self, stream: IO[bytes], kind: str, style: Style) -> None:
        """Tag into `stream` in the format `kind`, each part as soon as it is ready."""
        from verbwsd.reports import sheets

        if kind in tagged_text.TABLES:
            sheets.write_rows(stream, kind, tagged_text.COLUMNS, self._run(self._quoting(tagged_text.table_rows)))
            return
        texts = self._texts(kind, style)
        for text in sheets.json_array(texts) if kind == "json" else chain([tagged_text.opening(kind)], texts):
            stream.write(text.encode())
            stream.flush()

    def write_shards(self, folder: Path, kind: str, style: Style, characters: int) -> int:
        from verbwsd.tagging.shards import write_shards

        source, model = self.source, self.tagger.model
        reading = {"columns": dict(source.columns), "sheet": source.sheet}
        return write_shards(
            folder,
            source.files,
            lambda files: chunks_of(replace(source, files=files)),
            partial(self._texts, kind, style),
            input_format=source.kind,
            output_format=kind,
            model=model.checksum or f"{model.about.get('name')} {model.extractor().prepare()}",
            options={**vars(self.options), **reading, "verbs": sorted(self.options.verbs or ()), **style._asdict()},
            chunks_per_shard=characters // CHUNK_CHARACTERS,
        )

    def concordance(self, lines: int = 5, coarse: bool = False) -> "Concordance":
        from verbwsd.results.summaries import Concordance
        from verbwsd.tagging.concordance import concordance, uses_in

        chunks = chunks_of(self.source)
        opening = list(islice(chunks, 1))
        if not (self.options.verbs or (opening and opening[0].own[0].target)):
            raise InputError("a concordance needs its verbs: name them with --verbs")
        parser = self.tagger.model.extractor(cache=False).parser
        try:
            parser.prepare()
            finish = partial(uses_in, parser)
        except ResourceError as error:
            log.warning("Subjects and objects are left out, as they need the parser: %s", error)
            finish = partial(uses_in, None)
        uses = chain.from_iterable(self._run(finish, chain(opening, chunks)))
        return Concordance(concordance(uses, lines, coarse or self.options.sensemap is not None))

    def suggestions(self, count: int) -> "list[Suggestion]":
        from verbwsd.tagging.suggestion import suggestions

        if count < 1:
            raise InputError(f"the count must be 1 or more, not {count}")
        model = self.tagger.model
        own = model.verbs if learned_part(model.inventory) else map(head_word, model.inventory.entries())
        options = replace(
            self.options, verbs=self.options.verbs or frozenset(own) or None, top=max(2, self.options.top)
        )
        return suggestions(model, replace(self, options=options).sentences(), count)
