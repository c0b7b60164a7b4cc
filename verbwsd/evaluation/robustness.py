"""How accuracy holds on hard text, without rich features, and on damaged input (Chen & Palmer, section 4)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from verbwsd.errors import InputError, unknown_name
from verbwsd.evaluation import Json
from verbwsd.evaluation.degradation import DAMAGES, damaged
from verbwsd.evaluation.difficulty import MEASURES, easy_against_hard, measured_splits, metadata_split
from verbwsd.evaluation.experiment import Experiment, Runs
from verbwsd.evaluation.mistakes import confusions
from verbwsd.evaluation.scoring import Marks
from verbwsd.features.registry import expand
from verbwsd.features.table import FeatureTable
from verbwsd.model.scorers.classifiers import without_parse
from verbwsd.progress import track

PARTS = ("difficulty", "features", "degradation", "transfer")
DEFAULT_PARTS = PARTS[:3]
LOST_SHARES = {f"{share:.0%} of parses lost": share for share in (0.25, 0.5, 0.75, 1.0)}
DROPOUT = 0.5
_POOR = "topical,collocation"
Tables = Mapping[str, FeatureTable]  # views of the test set, by name


def check_parts(parts: Sequence[str], by: str | None, easy: Sequence[str]) -> None:
    for part in parts or [""]:
        if part not in PARTS:
            raise unknown_name("experiment", part, PARTS)
    if easy and not by:
        raise InputError("--easy needs --by, the column that holds those values")
    if by and not {"difficulty", "transfer"}.intersection(parts):
        raise InputError("--by is for the parts difficulty and transfer; add one of them to --parts")


def robustness(experiment: Experiment, by: str | None, easy: Sequence[str], parts: Sequence[str]) -> Json:
    """The paper's experiments, and damaged input. One model is trained for all of them."""
    splits = []
    if "difficulty" in parts and by and (easy or by not in MEASURES):
        splits = [metadata_split(experiment.test, by, easy)]
    poorer = _poorer_features(experiment) if "features" in parts else {}
    degraded = _degraded_input(experiment) if "degradation" in parts else {}
    own, *others = experiment.own_answers([*poorer.values(), *degraded.values()])
    whole = experiment.marks("model", own)
    marks = _marks(experiment, [*poorer, *degraded], others)
    result: Json = {"kind": "robustness", "whole": experiment.card.averages("whole set", whole)}
    if "difficulty" in parts:
        splits = splits or measured_splits(experiment, by)
        result["difficulty"] = easy_against_hard(experiment.card, whole, experiment.baseline, splits)
    if poorer:
        result["features"] = _feature_matrix(
            experiment, {"rich / rich": whole} | {name: marks[name] for name in poorer}
        )
    if degraded:
        result["degradation"] = _degradation(experiment, degraded, marks | {"clean": whole})
    return result | {"confusions": confusions(own[0], experiment.test, experiment.gloss), **experiment.record()}


def _marks(experiment: Experiment, names: Sequence[str], answers: Sequence[Runs]) -> dict[str, Marks]:
    return {name: experiment.marks(name, runs) for name, runs in zip(names, answers, strict=True)}


def _poorer_features(experiment: Experiment) -> Tables:
    """The test sets of the paper's Table 4, with the collocation-only case of section 4.2."""
    settings, runtime = experiment.settings, experiment.runtime
    table = experiment.table(experiment.test, settings)
    rich = set(settings.groups) - expand(_POOR)
    objects = replace(settings.extractor(runtime.cache), role="obj").extract(experiment.test, runtime)
    parsed = {group.name for group in settings.extractor().groups if group.parsed}
    return {
        "rich / top+col+obj": objects.blanked(rich - parsed),
        "rich / top+col": without_parse(table.blanked(rich)),
        "rich / col": without_parse(table.blanked(rich | expand("topical"))),
    }


def _feature_matrix(experiment: Experiment, rich: Mapping[str, Marks]) -> list[Json]:
    """Experiment II. The control never had rich features; footnote 7 also tests it without topical ones."""
    settings, control = experiment.settings.only(_POOR), "top+col / top+col"
    table = experiment.table(experiment.test, settings)
    answers = experiment.answers(settings, [table, table.blanked(expand("topical"))])
    marks = {**rich, **_marks(experiment, [control, "top+col / col"], answers)}
    return experiment.card.compared(marks, {name: control for name in marks if name != control})


def _degraded_input(experiment: Experiment) -> Tables:
    settings, test = experiment.settings, experiment.test
    clean = experiment.table(test, settings)
    tables = {}
    for name in track(DAMAGES, "Damaging the input"):
        texts = [damaged(instance, name, settings.seed) for instance in test]
        tables[name] = settings.extractor(experiment.runtime.cache).extract(texts, experiment.runtime)
    chances = np.random.default_rng(settings.seed).random(len(test))
    return tables | {name: without_parse(clean, chances < share) for name, share in LOST_SHARES.items()}


def _degradation(experiment: Experiment, degraded: Tables, plain: Mapping[str, Marks]) -> list[Json]:
    """Each kind of damage, for the model as it is and for one trained with dropout. All are set against one row."""
    tables = {"clean": experiment.table(experiment.test, experiment.settings), **degraded}
    answers = experiment.answers(replace(experiment.settings, dropout=DROPOUT), list(tables.values()))
    marks = {damage: plain[damage] for damage in tables}
    marks |= _marks(experiment, [f"{damage}, dropout" for damage in tables], answers)
    rows = experiment.card.compared(marks, {name: "clean" for name in marks if name != "clean"})
    cases = [(model, damage) for model in ("as trained", "with dropout") for damage in tables]
    return [
        row | {"model": model, "damage": damage, "parses_lost": ({"clean": 0.0} | LOST_SHARES).get(damage)}
        for row, (model, damage) in zip(rows, cases, strict=True)
    ]
