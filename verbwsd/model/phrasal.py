"""Which of an inventory's phrasal entries a target may be."""

from collections.abc import Sequence

from verbwsd.encoders.phrases import phrases_after
from verbwsd.features.table import FeatureTable, Wording


def matches_at(table: FeatureTable, row: int, entries: Sequence[str], *, by_words: bool) -> dict[str, str]:
    """Those of `entries` that the target in `row` may begin, each with how it matched.

    A sense network learned from entries found `by_words`; a model without one goes by its parse.
    """
    if not by_words:
        return {entry: kind for entry, kind in table.multiwords[row].items() if entry in entries}
    return {entry: kind for entry, (kind, _) in spelled(table.wordings[row], entries).items()}


def spelled(wording: Wording, entries: Sequence[str]) -> dict[str, tuple[str, Sequence[int]]]:
    """Those of `entries` whose words follow a verb: how each matched, and its further tokens."""
    return (
        dict(phrases_after(wording.words, wording.token, entries, wording.particles))
        if entries and wording.words
        else {}
    )
