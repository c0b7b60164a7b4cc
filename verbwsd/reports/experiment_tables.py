"""The tables of ablations, learning curves and robustness tests."""

from collections.abc import Iterator, Sequence

from verbwsd.evaluation import Json
from verbwsd.reports.notes import leakage_note, method_note, overlap_note
from verbwsd.reports.score_tables import per_verb
from verbwsd.reports.text_table import Table, effect, grains, percent, score


def _caveats(result: Json) -> str:
    return leakage_note(result) + overlap_note(result.get("background_overlap", 0))


def _seed_range(entry: Json | None) -> str:
    by_seed = (entry or {}).get("by_seed")
    return f"{100 * min(by_seed):+.1f} to {100 * max(by_seed):+.1f}" if by_seed else ""


def _variants(title: str, variants: Sequence[Json], result: Json, note: str = "") -> Iterator[Table]:
    references = list(dict.fromkeys(filter(None, (variant.get("against") for variant in variants))))
    against = f"Differences are from {references[0]}. " if len(references) == 1 else ""
    note = f"{against}{method_note(result)} The mean over words resamples words.{note}{_caveats(result)}"
    published = result.get("published", {})
    for grain in grains(variants[0]):
        paper = published if grain == "fine" else {"full": published.get("coarse", "")}
        effects = [(variant.get("effect") or {}).get(grain) for variant in variants]
        differences, p_values = zip(*map(effect, effects), strict=True)
        columns = {
            "variant": [variant["name"] for variant in variants],
            "against": [(len(references) > 1 and variant.get("against")) or "" for variant in variants],
            "lines": [str(variant.get("lines", "")) for variant in variants],
            "accuracy": [score(variant[grain]) for variant in variants],
            "mean over words": [score(variant[grain], "macro", "macro_interval") for variant in variants],
            "F1 over senses": [percent(variant["sense_f1"]) if grain == "fine" else "" for variant in variants],
            "difference": differences,
            "p": p_values,
            "between seeds": list(map(_seed_range, effects)),
            "paper": [str(paper.get(variant["name"], "")) for variant in variants],
        }
        filled = {name: cells for name, cells in columns.items() if any(cells)}
        rows = list(zip(*filled.values(), strict=True))
        yield Table(f"{title}, {grain}", list(filled), rows, note, words=(0, 1) if "against" in filled else (0,))


def curve(result: Json) -> Iterator[Table]:
    if result["curve"]:
        yield from _variants("Learning curve", result["curve"], result, " A variant is a share of the training data.")


def ablation(result: Json) -> Iterator[Table]:
    yield from per_verb(result, grains(result["baseline"]))
    note = ""
    if pretrained := " and ".join(result.get("pretrained", ())):
        note = f" Pretrained, and aware of syntax and meaning whatever else is removed: {pretrained}."
    yield from _variants("Variants", [result["baseline"], *result["variants"]], result, note)
    if plain := result.get("without_pretrained"):
        yield from _variants("Variants with nothing pretrained", plain, result, f" All leave out {pretrained}.")
    yield from filter(None, map(_changes, result["variants"]))


def _changes(variant: Json) -> Table | None:
    rows = [
        [kind, change["id"], change["sentence"], " | ".join(change["gold"]), change["before"] or "(none)",
         change["after"] or "(none)"]
        for kind in ("fixed", "broken")
        for change in variant.get(kind, {}).get("instances", ())
    ]  # fmt: skip
    if not rows:
        return None
    fixed, broken = variant["fixed"]["count"], variant["broken"]["count"]
    note = f"Against {variant['against']}, it fixed {fixed:,} and broke {broken:,}."
    note += " These are the first; --answers writes all." if len(rows) < fixed + broken else ""
    header = ["change", "id", "sentence", "gold", "before", "after"]
    return Table(f"Fixed and broken: {variant['name']}", header, rows, note, range(6), is_detail=True)


def robustness(result: Json) -> Iterator[Table]:
    if result.get("difficulty"):
        yield from _difficulty(result)
    if "features" in result:
        yield from _variants("Experiment II: training / test features", result["features"], result)
    if "degradation" in result:
        note = " Dropout: half the training instances are also trained on without their parse."
        yield from _variants("Degraded input", result["degradation"], result, note)
    if "transfer" in result:
        yield from _transfer(result, result["transfer"])


def _difficulty(result: Json) -> Iterator[Table]:
    published, columns = result.get("published"), ["baseline", *grains(result["whole"])]
    rows = [
        [split["split"], f"{side}: {split[side]['name']}", str(split[side]["instances"])]
        + [score(split[side][name]) for name in columns]
        + ([str(published[split[side]["name"]])] if published else [])
        for split in result["difficulty"]
        for side in ("easy", "hard")
    ]
    header = ["split", "side", "instances", *columns, *(["paper"] if published else [])]
    note = f"{method_note(result, has_tests=False)} The whole set scores {score(result['whole']['fine'])}."
    yield Table("Experiment I: easy against hard", header, rows, note + _caveats(result), words=(0, 1))
    rows = [
        [split["split"], *effect(split["gap"]), *effect(split["adjusted_gap"]), split["resampling"]["unit"]]
        for split in result["difficulty"]
    ]
    note = "The adjusted gap compares the sides within each verb. p: permutation test, Holm-corrected."
    yield Table("Easy minus hard, fine", ["split", "gap", "p", "adjusted for verbs", "p", "resampled"], rows, note)


def _transfer(result: Json, transfer: Json) -> Iterator[Table]:
    for grain in grains(transfer["gap"]):
        rows = [
            [cell["test"], cell["train"], str(cell["instances"]), score(cell[grain]),
             *effect((cell["effect"] or {}).get(grain))]
            for cell in transfer["cells"]
        ]  # fmt: skip
        gap, p = effect(transfer["gap"][grain])
        note = (
            f"Every model learns from {transfer['training_size']:,} instances, as many of each verb. Differences are "
            f"from the model of the test domain. Within minus across domains: {gap}, p {p}. "
            + method_note(result, transfer["resampling"])
        )
        if seeds := _seed_range(transfer["gap"][grain]):
            note += f" Between seeds the gap runs from {seeds}."
        if transfer["left_out"]:
            note += f" {transfer['left_out']:,} instances are left out, as some domain cannot teach their verb."
        header = ["tested on", "trained on", "instances", "accuracy", "difference", "p"]
        yield Table(f"Transfer by {transfer['column']}, {grain}", header, rows, note + _caveats(result), words=(0, 1))


def sweeps(result: Json) -> Iterator[Table]:
    for figure in result["figures"]:
        rows = [[point["series"], f"{point['x']:g}", score(point, "recall")] for point in figure["points"]]
        yield Table(figure["title"], ["series", figure["axis"], "recall"], rows, most=16)
