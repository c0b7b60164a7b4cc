"""The spaCy component. spaCy imports this module at every start-up, so the rest is imported on use."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

if TYPE_CHECKING:
    from verbwsd.model.model import Model
    from verbwsd.tagging.tagger import Tagger

_ATTRIBUTES = {
    "sense": "sense",
    "sense_probability": "probability",
    "sense_fit": "fit",
    "sense_synset": "synset",
    "sense_definition": "definition",
}


@Language.factory(
    "verbwsd",
    default_config={"model": None, "preset": "default", "min_confidence": 0.0},
    assigns=[f"token._.{name}" for name in ("sense", "sense_probability", "sense_fit", "sense_synset", "sense_gloss")],
)
def make_sense_tagger(nlp: Language, name: str, model: str | None, preset: str, min_confidence: float) -> "SenseTagger":
    return SenseTagger(model=model, preset=preset, min_confidence=min_confidence)


class SenseTagger:
    """Sets `token._.sense` on verbs. A model that needs a parse uses the one that the pipeline has made.

    Args:
        model: A model's folder or a ready model's name. By default, the ready model of `preset`.
        preset: `default` or `neural`.
        min_confidence: Abstain below this probability.
    """

    def __init__(self, *, model: str | None, preset: str, min_confidence: float) -> None:
        self.preset, self.min_confidence = preset, min_confidence
        self._source: Model | str | None = model
        self._tagger: Tagger | None = None
        _add_attributes()

    def __getstate__(self) -> dict[str, Any]:
        """A process started by `n_process` loads the networks itself."""
        return {**vars(self), "_source": self._tagger.model if self._tagger else self._source, "_tagger": None}

    def _loaded(self) -> "Tagger":
        """Loaded on first use: when a saved pipeline is opened, the folder in its config may be gone."""
        from verbwsd.model.model import chosen_model
        from verbwsd.tagging.tagger import Tagger

        if self._tagger is None:
            self._tagger = Tagger(chosen_model(self._source, self.preset))
        return self._tagger

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        from verbwsd.tagging.spacy_docs import tag_docs
        from verbwsd.tagging.tagged import TagOptions

        _add_attributes()  # A process started by `n_process` has none yet.
        for batch in minibatch(docs, batch_size):
            for token, verb in tag_docs(self._loaded(), batch, TagOptions(self.min_confidence, top=1)):
                for name, field in _ATTRIBUTES.items():
                    token._.set(name, getattr(verb, field))
            yield from batch

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        """The model goes into the pipeline's folder, so that it works wherever that is taken."""
        from dataclasses import replace

        replace(self._loaded().model).save(Path(path) / "model")

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> Self:
        self._source, self._tagger = str(Path(path).absolute() / "model"), None
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        from verbwsd.model import saving

        return saving.to_bytes(self._loaded().model)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        from verbwsd.model import saving
        from verbwsd.model.model import Model

        self._source, self._tagger = saving.from_bytes(Model, data), None
        return self


def _gloss(token: Token) -> str | None:
    from verbwsd.tagging.tagged import quoted

    return None if token._.sense_definition is None else quoted(token._.sense_definition)


def _add_attributes() -> None:
    for name in _ATTRIBUTES:
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
    if not Token.has_extension("sense_gloss"):
        Token.set_extension("sense_gloss", getter=_gloss)  # WordNet's text is fetched only if it is read.
