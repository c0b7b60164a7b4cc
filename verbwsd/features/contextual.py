"""Contextual vectors of the verb: the sense network's, and a large encoder's."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from verbwsd.encoders import pretrained
from verbwsd.features.group import Group, Need
from verbwsd.features.target import Site
from verbwsd.lexicon.glosses import example_instances
from verbwsd.lexicon.vectors import unit
from verbwsd.storage import Array, Bundle, built_once, digest

STUDENT, TEACHER = "student", "teacher"  # the two sense networks that the package ships
_SHORT, _LONG = 80, 500  # characters
_REFERENCE_EVERY = 12


def passage(site: Site) -> pretrained.Place:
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
        vectors = pretrained.encode(name, [(f" {example.text}", example.start + 1) for example in examples])
        vectors = vectors.astype(np.float32)
        return {}, {"mean": vectors.mean(0), "spread": vectors.std(0) + 1e-4}

    return built_once(f"encoder-{digest(pretrained.identity(name).encode())}", build)[1]


def encoder_vectors(name: str, sites: Sequence[Site], *, use_cache: bool) -> Array:
    """The unit vectors of the frozen pretrained encoder `name` at `sites`."""
    vectors = pretrained.encode(name, list(map(passage, sites)), use_cache=use_cache)
    reference = _reference(name)
    return unit((vectors - reference["mean"]) / reference["spread"]).astype(np.float16)


# They have no function of one target, because a network runs on many sentences at once.
GROUPS = [
    Group("network", "network", None, 5.0, dense=True, needs=Need.NETWORK),
    Group("encoder", "encoder", None, 7.0, dense=True, needs=Need.ENCODER),
]
