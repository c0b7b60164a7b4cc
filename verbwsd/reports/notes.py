"""The sentences under a table: how its figures were reached, and what may flatter them."""

from collections.abc import Mapping

from verbwsd.evaluation import Json

_SOURCES = {
    "model": "by the verb's own model",
    "background": "by the sense model alone",
    "knowledge": "from WordNet's knowledge",
    "first-sense": "with the first listed sense",
    "none": "not at all",
}
_FEWEST_FOR_A_TEST = 6  # Flipping five signs cannot give a two-sided p under 0.05.


def sources_note(sources: Mapping[str, int], overlap: int) -> str:
    answered = "; ".join(f"{count:,} {_SOURCES[source]}" for source, count in sources.items())
    return f"Answered: {answered}.{overlap_note(overlap)}"


def overlap_note(count: int) -> str:
    return (
        f" {count:,} instances were set aside from every figure: the pretrained weights saw their labels."
        if count
        else ""
    )


def leakage_note(result: Json) -> str:
    """The overlap between training and test data."""
    count = result.get("training_overlap")
    if count:
        return f" {count:,} test instances were also in the training data, which flatters the score."
    return "" if count is None else " No test instance was in the training data."


def method_note(result: Json, resampling: Json | None = None, *, has_tests: bool = True) -> str:
    resampling = resampling or result["resampling"]
    seeds = len(result.get("provenance", {}).get("seeds", ()))
    note = "Percent" + (f", mean of {seeds} seeds" if seeds > 1 else "")
    note += f"; 95% intervals resample {resampling['count']:,} {resampling['unit']}."
    if has_tests:
        note += f" p: permutation test of the {resampling['unit']}, Holm-corrected"
        note += "; so few cannot give p < 0.05." if resampling["count"] < _FEWEST_FOR_A_TEST else "."
    return note
