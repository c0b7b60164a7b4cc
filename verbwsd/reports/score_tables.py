"""The tables of one system's scores, and of two systems compared."""

from collections.abc import Iterator, Sequence

from verbwsd.evaluation import Json
from verbwsd.reports.notes import leakage_note, method_note, sources_note
from verbwsd.reports.text_table import Table, count, effect, grains, percent, score, span

_MOST_ROWS = 60


def scores(result: Json) -> Iterator[Table]:
    if "verbs" in result:
        yield from per_verb(result, ["fine"])
    yield _per_sense(result["senses"])
    if result.get("frequency"):
        note = (
            "Commonest: the baseline's answer is right. Rarer: another sense that training showed. "
            "Unseen: one that it did not."
        )
        yield _parts("Accuracy by the sense's frequency", "gold sense", result["frequency"], note)
    if result.get("by"):
        yield _parts(f"Accuracy by {result['column']}", result["column"], result["by"], "")
    yield _totals(result)


def _totals(result: Json) -> Table:
    rows = [
        [grain, *(count(result[grain][name]) for name in ("correct", "attempted", "total")),
         *(percent(result[grain][name]) for name in ("precision", "recall", "f1")), span(result[grain]["interval"])]
        for grain in grains(result)
    ]  # fmt: skip
    note = method_note(result, has_tests="baseline" in result)
    if by_seed := result["fine"].get("by_seed"):
        note += f" The seeds' recall runs from {percent(min(by_seed))} to {percent(max(by_seed))}."
    note += f" Mean F1 over senses {score(result, 'sense_f1', 'sense_f1_interval')}"
    if "baseline" in result:
        name = "WordNet's first sense" if result["kind"] == "knowledge" else "The baseline, each entry's usual sense,"
        gain, p = effect(result["over_baseline"]["fine"])
        note += (
            f", mean accuracy over words {score(result, 'macro', 'macro_interval')}; these resample words. "
            f"{name} scores {score(result['baseline']['fine'], 'recall')}; the gain is {gain}, p {p}. "
            f"Calibration error {result['calibration_error']:.3f}. "
            + sources_note(result["sources"], result["background_overlap"])
        )
    else:
        note += ", resampling words."
    header = ["grain", "correct", "attempted", "total", "precision", "recall", "F1", "95% interval"]
    return Table("Scores", header, rows, note + leakage_note(result))


def _parts(title: str, column: str, parts: Sequence[Json], note: str) -> Table:
    columns = [name for name in ("baseline", "fine", "coarse") if name in parts[0]]
    rows = [
        [part["name"], str(part["instances"]), *(score(part[name]) for name in columns), _resampled(part)]
        for part in parts
    ]
    return Table(title, [column, "instances", *columns, "resampled"], rows, note, most=_MOST_ROWS)


def _resampled(part: Json) -> str:
    return "{count:,} {unit}".format(**part["resampling"])


def _per_sense(senses: Sequence[Json]) -> Table:
    rows = [
        [sense["verb"], sense["sense"], count(sense["instances"]), count(sense["answers"]),
         *(percent(sense[name]) for name in ("precision", "recall", "f1"))]
        for sense in senses
    ]  # fmt: skip
    header = ["word", "sense", "instances", "answers", "precision", "recall", "F1"]
    return Table("Scores per sense", header, rows, words=(0, 1), most=0)


def per_verb(result: Json, chosen_grains: Sequence[str]) -> Iterator[Table]:
    verbs, systems = result["verbs"], list(result["verbs"][0]["scores"])
    if len(verbs) > _MOST_ROWS:
        verbs = sorted(verbs, key=lambda verb: -verb["instances"])
    for grain in chosen_grains:
        rows = [
            [verb["verb"], str(verb["instances"]), str(verb["senses"]), f"{verb['perplexity']:.2f}",
             *(percent(verb["scores"][name][grain]) for name in systems)]
            for verb in verbs
        ]  # fmt: skip
        header = ["word", "instances", "senses", "perplexity", *systems]
        yield Table(f"Accuracy per word, {grain}", header, rows, most=_MOST_ROWS)


def suspects(result: Json) -> Iterator[Table]:
    rows = [
        [label["id"], label["sentence"], " | ".join(label["gold"]), label["predicted"], f"{label['probability']:.2f}"]
        for label in result["suspects"]
    ]
    if rows:
        header = ["id", "sentence", "label", "model says", "p"]
        yield Table("Labels most likely to be wrong", header, rows, words=range(4), most=10)


def comparison(result: Json) -> Iterator[Table]:
    first, second = result["systems"]
    rows = [
        [place, system["name"], percent(system["coverage"]), percent(system["fine"]["precision"])]
        for place, system in (("first", first), ("second", second))
    ]
    note = "Coverage is the share of the key that a system answered; precision is its accuracy there."
    yield Table("Systems", ["system", "file", "coverage", "precision"], rows, note, words=(0, 1))
    pairs = {"all": result}
    note = "Recall. " + method_note(result)
    if min(first["coverage"], second["coverage"]) < 1:
        pairs |= {"answered by both": result["both"]} if result["both"] else {}
        note += " Under all, an unanswered instance counts as wrong."
        note += "" if result["both"] else " No instance was answered by both."
    yield _pairs("Comparison", "scored on", pairs, note)
    if result.get("by"):
        note = f"Recall. Each row resamples its own {result['resampling']['unit']}. p is Holm-corrected."
        yield _pairs(f"Comparison by {result['column']}", result["column"], {p["name"]: p for p in result["by"]}, note)


def _pairs(title: str, column: str, pairs: dict[str, Json], note: str) -> Table:
    rows = [
        [name, grain, str(pair["instances"]), *(score(system[grain], "recall") for system in pair["systems"]),
         *effect(pair["difference"][grain])]
        for name, pair in pairs.items()
        for grain in grains(pair["difference"])
    ]  # fmt: skip
    header = [column, "grain", "instances", "first", "second", "difference", "p"]
    return Table(title, header, rows, note, words=(0, 1), most=_MOST_ROWS)
