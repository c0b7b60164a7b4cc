"""Ablation: retrain with feature groups removed, alone or added in turn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from verbwsd.errors import InputError, unknown_name
from verbwsd.evaluation import Json
from verbwsd.evaluation.experiment import Experiment
from verbwsd.evaluation.mistakes import confusions
from verbwsd.evaluation.scoring import Marks
from verbwsd.features.registry import expand, families_of
from verbwsd.model.settings import Settings
from verbwsd.syntax.selectors import SELECTORS

MODES = ("leave-one-out", "one-alone", "cumulative", "table1", "selectors")
ENHANCEMENTS = ("subject-rules", "pronouns", "verb-complements")
PRETRAINED = ("network", "encoder", "background")  # They know syntax and meaning, whatever else is removed.
FULL = "full"


class Variant(NamedTuple):
    name: str
    settings: Settings
    against: str | None


def plan(settings: Settings, mode: str, groups: Sequence[str] = ()) -> list[Variant]:
    """The variants of an ablation. A unit is a family or a group, or several joined by `+`."""
    if mode not in MODES:
        raise unknown_name("mode", mode, MODES)
    if groups and mode in ("table1", "selectors"):
        raise InputError(f"the {mode} mode has its own groups; leave out --groups")
    if mode == "selectors":
        plain = settings.changed(without=list(SELECTORS))
        return [
            Variant("no selector", plain, None),
            *(Variant(name, plain.changed(name), "no selector") for name in SELECTORS),
        ]
    if mode == "table1":
        groups = [*ENHANCEMENTS, "+".join(ENHANCEMENTS)]
    units = {unit: _members(unit, settings) for unit in groups or families_of(settings.groups)}
    full = settings.changed(add=[name for members in units.values() for name in members])
    if mode == "cumulative":
        variants: list[Variant] = []
        names = list(units)
        rest = set(full.groups).difference(*units.values())
        if families_of(rest):
            variants.append(Variant("without them", full.changed(without=set().union(*units.values())), None))
        for at, unit in enumerate(names):
            later = set().union(*(units[name] for name in names[at + 1 :]))
            variants.append(Variant(f"+ {unit}", full.changed(without=later), variants[-1].name if variants else None))
        return variants
    if mode == "one-alone":
        others = [Variant(f"only {unit}", full.only(members), FULL) for unit, members in units.items()]
    else:
        labels = {unit: "all three" if mode == "table1" and "+" in unit else unit for unit in units}
        others = [
            Variant(f"without {labels[unit]}", full.changed(without=members), FULL) for unit, members in units.items()
        ]
    return [Variant(FULL, full, None), *others]


def _members(unit: str, settings: Settings) -> set[str]:
    """A family stands for the groups of it that are in use; one that is not in use is added."""
    members = set()
    for part in unit.split("+"):
        named = expand(part)
        members |= named.intersection(settings.groups) or named
    return members


def richest(variants: Sequence[Variant]) -> Settings:
    return max((variant.settings for variant in variants), key=lambda settings: len(settings.groups))


def without_pretrained(variants: Sequence[Variant]) -> list[Variant]:
    """The same ablation with no pretrained part, less the variants that this makes the same as their reference."""
    plain: dict[str, Variant] = {}
    stand_ins: dict[str | None, str | None] = {None: None}
    for name, settings, against in variants:
        groups = tuple(group for group in settings.groups if group not in PRETRAINED)
        reference = stand_ins[against]
        if reference and plain[reference].settings.groups == groups:
            stand_ins[name] = reference
        elif families_of(groups):
            stand_ins[name], plain[name] = name, Variant(name, replace(settings, groups=groups), reference)
        else:
            stand_ins[name] = None
    has_comparison = any(variant.against for variant in plain.values())
    return list(plain.values()) if has_comparison and not set(plain.values()) <= set(variants) else []


def ablate(experiment: Experiment, variants: Sequence[Variant]) -> Json:
    """The experiment's own settings should be the richest variant's, whose mistakes are listed."""
    card, plain = experiment.card, without_pretrained(variants)
    experiment.extract([variant.settings for variant in (*variants, *plain)])
    marks: dict[Settings, Marks] = {}
    renamed = [variant._replace(name=f"{variant.name}, not pretrained") for variant in plain]
    answers = experiment.predictions([(variant.settings, 1.0) for variant in (*variants, *renamed)])
    for (name, settings, _), runs in zip([*variants, *renamed], answers, strict=True):
        if settings not in marks:
            marks[settings] = experiment.marks(name, runs)

    def rows(chosen: Sequence[Variant]) -> list[Json]:
        references = {name: against for name, _, against in chosen if against}
        found = card.compared({name: marks[settings] for name, settings, _ in chosen}, references, list_changes=True)
        return [row | {"groups": list(variant.settings.groups)} for row, variant in zip(found, chosen, strict=True)]

    systems = {"baseline": experiment.baseline} | {name: marks[settings] for name, settings, _ in variants}
    return {
        "kind": "ablate",
        "baseline": card.averages("baseline", experiment.baseline),
        "variants": rows(variants),
        "pretrained": [group for group in PRETRAINED if group in richest(variants).groups],
        "without_pretrained": rows(plain),
        "verbs": card.verb_table(systems),
        "confusions": confusions(experiment.own_answers()[0][0], experiment.test, experiment.gloss),
        **experiment.record(),
    }
