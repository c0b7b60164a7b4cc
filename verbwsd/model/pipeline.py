"""From corpora and a dictionary to a model, new or updated."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version

from verbwsd.corpora.reading import describe_corpus
from verbwsd.errors import InputError
from verbwsd.instances import Corpus
from verbwsd.inventories.base import SenseInventory
from verbwsd.inventories.extended import Extended
from verbwsd.model.labels import inventory_for
from verbwsd.model.model import Model
from verbwsd.model.settings import Settings
from verbwsd.model.training import fit
from verbwsd.parallel import Runtime


def versions(makers: Mapping[str, str]) -> dict[str, str]:
    """What a report says was used: the packages, and the `makers` of the features."""
    packages = ("verbwsd", "scikit-learn", *(["spacy"] if "pipeline" in makers else []))
    steps = {step: maker for step, maker in makers.items() if not step.startswith("weights")}
    return {**{package: version(package) for package in packages}, **steps}


def train_model(
    corpora: Sequence[Corpus],
    published: SenseInventory | None,
    dictionary: SenseInventory | None,
    settings: Settings,
    runtime: Runtime,
    base: Model | None = None,
) -> Model:
    """Extract the features of `corpora` and train on them. A `base` model's other verbs are kept.

    The senses are those of the `published` inventory and the user's `dictionary`; by default, the labels show which.
    """
    instances = [instance for corpus in corpora for instance in corpus]
    if not instances and "background" not in settings.groups:
        raise InputError("a dictionary alone needs the sense model, which these settings leave out; add labelled lines")
    if published := base.listed if base else published:
        inventory = Extended(published, dictionary) if dictionary else published
    else:
        inventory = inventory_for(instances, dictionary)
    groups = [*settings.groups, *(group for scorer in (base.scorers if base else ()) for group in scorer.groups)]
    extractor = settings.extractor(runtime.cache, groups if instances else {"background"}.intersection(groups))
    if base:
        base.check_makers()
    makers = extractor.prepare()
    model = fit(instances, extractor.extract(instances, runtime), settings, runtime, inventory=inventory, base=base)
    described = [*(base.about["corpora"] if base else ()), *map(describe_corpus, corpora)]
    return replace(
        model,
        makers={**makers, **(base.makers if base else {})},
        glosses=_not_redefined(base.glosses, dictionary) if base else {},
        about={"corpora": described, "versions": versions(makers)},
    )


def _not_redefined(glosses: Mapping[str, str], dictionary: SenseInventory | None) -> dict[str, str]:
    senses = [sense for entry in dictionary.entries() for sense in dictionary.senses(entry)] if dictionary else []
    redefined = {f"{entry}|{sense.id}" for sense in senses for entry in (sense.entry, "")}
    return {label: gloss for label, gloss in glosses.items() if label not in redefined}
