"""Quicker ways to the same numbers in a loaded spaCy pipeline, which can then predict but no longer be trained."""

from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from verbwsd.storage import Array

# All that a token's embedding may depend on, for `_embed_each_word_once` to be right.
_WORD_ATTRIBUTES: list[Any] = ["ORTH", "NORM", "SPACY"]
_FROM_SPELLING = {"LOWER", "PREFIX", "SUFFIX", "SHAPE", "IS_SPACE"}


class _PredictingOps(NumpyOps):  # type: ignore[misc]
    def maxout(self, pieces: Any) -> Any:
        """Which piece won matters only to training, and finding it is most of the work."""
        highest = pieces[..., 0].copy()
        for piece in range(1, pieces.shape[-1]):
            np.maximum(highest, pieces[..., piece], out=highest)
        return highest, None


def take_shortcuts(nlp: Any) -> None:
    ops = _PredictingOps(use_blis=False)  # NumPy's BLAS is twice as fast as the one in spaCy.
    for _, component in nlp.pipeline:
        model = getattr(component, "model", None)
        for layer in list(model.walk()) if isinstance(model, Model) else ():
            if isinstance(layer.ops, NumpyOps):
                layer.ops = ops
            embed = layer.maybe_get_ref("embed")
            if embed and embed in layer.layers and _reads_words_alone(embed):
                layer.replace_node(embed, Model("embed_each_word_once", _embed_each_word_once, layers=[embed]))


def _reads_words_alone(embed: Any) -> bool:
    """Whether it is spaCy's `MultiHashEmbed`, and ignores what earlier components say of a token."""
    columns = {column for layer in embed.walk() for column in layer.attrs.get("columns", ())}
    is_hashed = embed.name.startswith("extract_features>>") and embed.name.endswith("layernorm>>dropout)>>ragged2list")
    return is_hashed and columns <= {*_WORD_ATTRIBUTES, *_FROM_SPELLING}


def _embed_each_word_once(model: Any, docs: list[Doc], is_train: bool) -> tuple[list[Array], Any]:
    tokens = np.concatenate([doc.to_array(_WORD_ATTRIBUTES) for doc in docs])
    numbers: dict[tuple[Any, ...], int] = {}
    places = [numbers.setdefault(token, len(numbers)) for token in map(tuple, tokens.tolist())]
    words: Any = Doc(docs[0].vocab, [spelling for spelling, *_ in numbers])
    (vectors,) = model.layers[0].predict([words.from_array(_WORD_ATTRIBUTES, np.array(list(numbers), np.uint64))])
    return np.split(vectors[places], np.cumsum([len(doc) for doc in docs[:-1]], dtype=int)), None
