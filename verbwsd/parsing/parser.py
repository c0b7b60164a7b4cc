"""The parser that a model names, behind the cache."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_digest, xxh3_64_hexdigest

from verbwsd.cache import folder_stamp, remembered
from verbwsd.parsing import analysis, benepar_parser, spacy_parser
from verbwsd.parsing.analysis import Analysis
from verbwsd.resources import spacy_models


def full_name(parser: str) -> str:
    """Spell a parser so that it means the same from any working folder.

    >>> full_name("sm"), full_name("benepar")
    ('en_core_web_sm', 'benepar:benepar_en3')
    """
    kind, _, model = parser.partition(":")
    if kind == "benepar":
        return (
            f"benepar:{Path(model).absolute() if model and Path(model).is_dir() else model or benepar_parser.DEFAULT}"
        )
    if parser in ("sm", "md", "lg", "trf"):
        return f"en_core_web_{parser}"
    return str(Path(parser).absolute()) if (Path(parser) / "config.cfg").is_file() else parser


@cache
def _locate(name: str) -> tuple[Path, Path | None, str]:
    """The spaCy pipeline, the benepar model if any, and what identifies the two in the cache."""
    trees = benepar_parser.locate(name.removeprefix("benepar:")) if name.startswith("benepar:") else None
    pipeline = spacy_models.spacy_pipeline(spacy_models.DEFAULT if trees else name)
    stamps = [folder_stamp(folder) for folder in (pipeline, trees) if folder]
    return pipeline, trees, f"{analysis.VERSION} {name} {stamps} spacy {version('spacy')}"


@cache
def _contents(folder: Path) -> str:
    files = sorted((path for path in folder.rglob("*") if path.is_file()), key=Path.as_posix)
    return xxh3_64_hexdigest(b"".join(xxh3_64_digest(path.read_bytes()) for path in files))


@dataclass(frozen=True)
class Parser:
    name: str = spacy_models.DEFAULT
    entities: bool = False
    cache: bool = True
    tokenised: bool = False  # Tokens are already parted by spaces.

    @property
    def gives_trees(self) -> bool:
        return self.name.startswith("benepar:")

    def prepare(self) -> dict[str, str]:
        """Fetch what is missing, before workers need it, and say which pipeline and tree parser these are."""
        pipeline, trees, _ = _locate(self.name)
        # A version number does not show that a user's own parser was retrained in place.
        own = trees or (pipeline if Path(self.name).is_absolute() else None)
        return {"pipeline": spacy_models.pipeline_version(pipeline)} | ({"parser": _contents(own)} if own else {})

    def analyse(self, sentences: Iterable[str]) -> dict[str, Analysis]:
        """Each distinct sentence's tags and dependencies, and perhaps its tree, but no entities."""
        parses = self._once_each("parse", sentences, self._parse)
        return {sentence: Analysis(*fields) for sentence, fields in parses.items()}

    def add_entities(self, analyses: Mapping[str, Analysis]) -> None:
        """Give entity tags to those of `analyses`, by sentence, that lack them and have a name or a number."""
        named = [
            sentence
            for sentence, found in analyses.items()
            if found.entities is None and any(map(found.may_be_entity, range(len(found.tags))))
        ]
        find = partial(spacy_parser.find_entities, _locate(self.name)[0], tokenised=self.tokenised)
        for sentence, labels in self._once_each("entities", named, find).items():
            analyses[sentence].entities = labels

    def _once_each(self, step: str, sentences: Iterable[str], run: Callable[[list[str]], list[Any]]) -> dict[str, Any]:
        """Run a step on each distinct sentence that the cache lacks."""
        spaced = {sentence: " ".join(sentence.split()) for sentence in sentences}
        texts = list(dict.fromkeys(spaced.values()))
        if not texts:
            return {}
        if self.cache:
            maker = f"{_locate(self.name)[2]} {step} {self.tokenised}"
            stored = remembered(maker, texts, lambda missing: [json.dumps(result).encode() for result in run(missing)])
            results = dict(zip(texts, map(json.loads, stored), strict=True))
        else:
            results = dict(zip(texts, run(texts), strict=True))
        return {sentence: results[text] for sentence, text in spaced.items()}

    def _parse(self, texts: list[str]) -> list[list[Any]]:
        pipeline, trees, _ = _locate(self.name)
        analyses = spacy_parser.parse(pipeline, texts, entities=self.entities, tokenised=self.tokenised)
        if trees:
            benepar_parser.add_trees(trees, analyses, texts)
        return [[parse.words, parse.tags, parse.heads, parse.relations, None, parse.brackets] for parse in analyses]
