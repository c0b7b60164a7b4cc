"""The contextual encoder as a feature family."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from verbwsd.encoders import pretrained as encoder
from verbwsd.features.group import Group
from verbwsd.features.target import Site
from verbwsd.lexicon.glosses import example_instances
from verbwsd.lexicon.vectors import unit
from verbwsd.storage import Array, Bundle, built_once, digest

_SHORT, _LONG = 80, 500  # characters
_REFERENCE_EVERY = 12


def passage(site: Site) -> encoder.Place:
    """The target's sentence. A short one gets the one before; a long one is windowed round the target."""
    before, onward = site.sentence[: site.offset], site.sentence[site.offset :]
    if len(site.sentence) > _LONG:
        before = " ".join([*site.before[-1:], before])[-_LONG // 2 :]
        onward = " ".join([onward, *site.after[:1]])[: _LONG // 2]
    elif len(site.sentence) < _SHORT and site.before:
        before = f"{site.before[-1][-2 * _SHORT :]} {before}"
    # The leading space makes a first word the same token as it is anywhere else.
    before = " " + " ".join(f"{before}.".split())[:-1]
    return before + " ".join(onward.split()), len(before)


@cache
def _reference(name: str) -> dict[str, Array]:
    """Each dimension's mean and spread over WordNet's examples; a few dimensions would drown the rest."""

    def build() -> Bundle:
        examples = example_instances()[::_REFERENCE_EVERY]
        vectors = encoder.encode(name, [(f" {each.text}", each.start + 1) for each in examples]).astype(np.float32)
        return {}, {"mean": vectors.mean(0), "spread": vectors.std(0) + 1e-4}

    return built_once(f"encoder-{digest(encoder.identity(name).encode())}", build)[1]


def encoder_vectors(name: str, sites: Sequence[Site], *, use_cache: bool) -> Array:
    vectors = encoder.encode(name, list(map(passage, sites)), use_cache=use_cache)
    reference = _reference(name)
    return unit((vectors - reference["mean"]) / reference["spread"]).astype(np.float16)


# It has no function of one target, because the encoder runs in batches and in one process.
GROUPS = [Group("encoder", "encoder", None, 7.0, dense=True, parsed=False)]
