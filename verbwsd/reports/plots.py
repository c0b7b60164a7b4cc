"""The figures of a report. As PDF, they are as wide as a column of a two-column paper."""

import io
import warnings
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from verbwsd.evaluation import Json
from verbwsd.reports.text_formats import printable

_STYLE: Any = {
    "text.parse_math": False,  # A dollar sign in a user's text is a dollar sign.
    "svg.fonttype": "none",
    "svg.hashsalt": "verbwsd",
    "pdf.fonttype": 42,  # TrueType: venues refuse the default, Type 3.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.markersize": 4,
}
_SCREEN: Any = {"figure.figsize": (7.5, 3), "font.size": 9}
_PAPER: Any = {"figure.figsize": (3.03, 3), "font.size": 7}
_BLUE, _ORANGE, _GREY = "#2166ac", "#d6604d", "#777777"
_MOST_VERBS = 45
_LONGEST_LABEL = 28


def rendered(result: Json, kind: str) -> list[bytes]:
    """Each of a result's figures as an `svg`, `png` or `pdf` file."""
    files = []
    style = _STYLE | (_PAPER if kind == "pdf" else _SCREEN)
    with matplotlib.rc_context(style), warnings.catch_warnings(action="ignore"):  # about glyphs that the font lacks
        for figure in _figures(result):
            figure.savefig(file := io.BytesIO(), format=kind, dpi=160)
            files.append(file.getvalue())
    return files


def _figures(result: Json) -> Iterator[Figure]:
    if len(result.get("variants", ())) > 1:
        yield _effects("Effect of each variant", result["variants"])
        yield _heat_map(result)
    if result.get("without_pretrained"):
        yield _effects("Effects with nothing pretrained", result["without_pretrained"])
    if result.get("difficulty"):
        yield _easy_against_hard(result["difficulty"])
    if result["kind"] != "features" and "features" in result:
        yield _effects("Training / test features", result["features"])
    if "degradation" in result:
        yield from _degradation(result["degradation"])
    if "transfer" in result:
        yield _transfer(result["transfer"])
    if result.get("curve"):
        yield _lines("Learning curve", "labelled lines", [_point(point, point["lines"]) for point in result["curve"]])
    for figure in result.get("figures", ()):
        yield _lines(figure["title"], figure["axis"], figure["points"], "recall (%)")
    if "over_baseline" in result:
        yield _per_verb(_largest(result))


def _canvas(title: str, rows: float) -> tuple[Figure, Any]:
    width, line = matplotlib.rcParams["figure.figsize"][0], matplotlib.rcParams["font.size"] / 36
    figure = Figure(figsize=(width, line * (5 + rows)), layout="constrained")
    figure.suptitle(title, fontweight="bold", fontsize="medium")
    return figure, figure.subplots()


def _label(name: str) -> str:
    name = " ".join(printable(name).split())
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _label_rows(axes: Any, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), list(map(_label, names)))
    axes.set_ylim(len(names) - 0.5, -0.5)


def _legend(figure: Figure) -> None:
    figure.legend(loc="outside lower center", ncols=2)


def _dot(axes: Any, value: float, interval: Sequence[float], row: float, colour: str, label: str | None = None) -> None:
    axes.plot(100 * np.array(interval), [row, row], color=colour)
    axes.plot(100 * value, row, "o", color=colour, label=label)


def _effects(title: str, variants: Sequence[Json]) -> Figure:
    compared = [variant for variant in variants if variant["effect"]]
    figure, axes = _canvas(title, len(compared))
    for row, variant in enumerate(compared):
        effect = variant["effect"]["fine"]
        _dot(axes, effect["difference"], effect["interval"], row, _BLUE if effect["p_corrected"] < 0.05 else _GREY)
    references = {variant["against"] for variant in compared}
    _label_rows(axes, [variant["name"] for variant in compared])
    axes.axvline(0, color="black", linewidth=0.6)
    against = _label(references.pop()) if len(references) == 1 else "the row before"
    caption = f"points of accuracy against {against}\nwith 95% interval (blue: corrected p < 0.05)"
    figure.supxlabel(caption, fontsize="medium")
    return figure


def _largest(result: Json) -> list[Json]:
    largest = sorted(result["verbs"], key=lambda verb: -verb["instances"])[:_MOST_VERBS]
    return sorted(largest, key=lambda verb: verb["verb"])


def _grid(axes: Any, values: Any, columns: Sequence[str], rows: Sequence[str], **colours: Any) -> Any:
    mesh = axes.pcolormesh(np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5, values, **colours)
    axes.set_xticks(range(len(columns)), list(map(_label, columns)), rotation=40, ha="right", rotation_mode="anchor")
    _label_rows(axes, rows)
    return mesh


def _heat_map(result: Json) -> Figure:
    verbs, variants = _largest(result), [variant for variant in result["variants"] if variant["against"]]
    scores = [{name: 100 * grains["fine"] for name, grains in verb["scores"].items()} for verb in verbs]
    changes = [[own[variant["name"]] - own[variant["against"]] for variant in variants] for own in scores]
    figure, axes = _canvas("Change in accuracy, by word and variant", 0.7 * len(verbs) + 3)
    reach = max(1, np.abs(changes).max())
    names = [variant["name"] for variant in variants], [verb["verb"] for verb in verbs]
    figure.colorbar(_grid(axes, changes, *names, cmap="RdBu", vmin=-reach, vmax=reach), label="points", shrink=0.7)
    return figure


def _transfer(transfer: Json) -> Figure:
    trained, tested = (list(dict.fromkeys(cell[side] for cell in transfer["cells"])) for side in ("train", "test"))
    scores = 100 * np.reshape([cell["fine"]["micro"] for cell in transfer["cells"]], (len(tested), len(trained)))
    figure, axes = _canvas("Accuracy (%) within and across domains", 1.2 * len(tested) + 3)
    _grid(axes, scores, trained, tested, cmap="Blues", vmin=scores.min() - 1, vmax=2 * scores.max() - scores.min() + 1)
    for (row, column), value in np.ndenumerate(scores):
        axes.text(column, row, f"{value:.{int(len(trained) < 7)}f}", ha="center", va="center")
    axes.set(xlabel="trained on", ylabel="tested on")
    return figure


def _easy_against_hard(splits: Sequence[Json]) -> Figure:
    figure, axes = _canvas("Easy against hard", 1.5 * len(splits) + 2)
    for row, split in enumerate(splits):
        for side, shift, colour in (("easy", -0.15, _BLUE), ("hard", 0.15, _ORANGE)):
            accuracy, baseline = split[side]["fine"], 100 * split[side]["baseline"]["micro"]
            _dot(axes, accuracy["micro"], accuracy["interval"], row + shift, colour, None if row else side)
            axes.plot(baseline, row + shift, "x", color=colour, label=None if row else f"{side} baseline")
    _label_rows(axes, [split["split"] for split in splits])
    axes.set_xlabel("accuracy (%), with 95% interval")
    _legend(figure)
    return figure


def _point(variant: Json, x: float | str, series: str = "") -> Json:
    return {"x": x, "series": series, "recall": variant["fine"]["micro"], "interval": variant["fine"]["interval"]}


def _degradation(rows: Sequence[Json]) -> Iterator[Figure]:
    """Accuracy against damage, one line per model."""
    lost = [_point(row, 100 * row["parses_lost"], row["model"]) for row in rows if row["parses_lost"] is not None]
    yield _lines("Lost parses", "parses lost (%)", lost)
    damaged = [_point(row, row["damage"], row["model"]) for row in rows if not row["parses_lost"]]
    yield _lines("Damaged text", "", damaged)


def _lines(title: str, axis: str, points: Sequence[Json], measure: str = "accuracy (%)") -> Figure:
    names = list(dict.fromkeys(point["series"] for point in points))
    figure, axes = _canvas(title, 6 + len(names) // 2)
    for name, marker in zip(names, cycle("os^Dv*")):
        line = [(point["x"], point["recall"], point["interval"]) for point in points if point["series"] == name]
        places, recalls, intervals = zip(*line, strict=True)
        axes.plot(places, 100 * np.array(recalls), marker=marker, label=name)
        if len(names) <= 2:
            axes.fill_between(places, *100 * np.array(intervals).T, alpha=0.15)
    axes.set(xlabel=axis, ylabel=measure)
    if len(names) > 1:
        _legend(figure)
    return figure


def _per_verb(verbs: Sequence[Json]) -> Figure:
    figure, axes = _canvas("Accuracy per word", 0.7 * len(verbs) + 1)
    for name, marker, colour in (("baseline", "x", _GREY), ("model", "o", _BLUE)):
        accuracies = [100 * verb["scores"][name]["fine"] for verb in verbs]
        axes.plot(accuracies, range(len(verbs)), marker, color=colour, label=name)
    _label_rows(axes, [verb["verb"] for verb in verbs])
    axes.set_xlabel("accuracy (%)")
    _legend(figure)
    return figure
