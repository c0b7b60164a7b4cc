"""The ready models: a shipped network's sense model over a published inventory, with nothing to train."""

from pathlib import Path
from typing import TypeVar

from verbwsd.encoders.networks import is_network
from verbwsd.features.contextual import STUDENT, TEACHER
from verbwsd.inventories.registry import named
from verbwsd.model.contents import ModelContents
from verbwsd.model.scorers.sense_model import SenseModelScorer
from verbwsd.model.settings import Settings
from verbwsd.model.stacker import Stacker
from verbwsd.sense_model.described import DescribedSenses
from verbwsd.sense_model.judging import SenseModel

# Each model's inventory and network.
READY = {
    "wordnet": ("wordnet", STUDENT),
    "wordnet-neural": ("wordnet", TEACHER),
    "propbank": ("propbank", STUDENT),
    "verbnet": ("verbnet", STUDENT),
}
FOR_PRESET = {"default": "wordnet", "neural": "wordnet-neural"}
# The network is calibrated as it is. The other weights are for senses that an update adds from a few lines;
# `python -m recipes.dictionaries` fits them.
_WEIGHTS = {"undescribed sense": 1.63, "a described sense fits": -5.41}
_LINES_WEIGHT = 0.91
# VerbNet's classes were learned through links, not from labelled text, so the network is too sure of them.
_CAUTION = {"verbnet": 0.45}
M = TypeVar("M", bound=ModelContents)


def ready_model(name: str, kind: type[M]) -> M | None:
    """The ready model called `name`, or WordNet's with the network in the folder `name`. None if it is neither."""
    if name.lower() in READY:
        name = name.lower()
        inventory_name, network = READY[name]
    elif name and is_network(Path(name)):
        inventory_name, network = "wordnet", str(Path(name).absolute())
    else:
        return None
    inventory = named(inventory_name)
    settings = Settings("neural" if network == TEACHER else "default", ("background",), network=network)
    scorer = SenseModelScorer(SenseModel(network, inventory, DescribedSenses.none()))
    weights = _WEIGHTS | {"sense model": _CAUTION.get(inventory_name, 1.0)}
    terms = {f"{term}, with {size} examples": weight for term, weight in weights.items() for size in ("few", "many")}
    stacker = Stacker(terms | {"like the labelled lines": _LINES_WEIGHT})
    return kind(settings, inventory, {}, [scorer], stacker, about={"name": name, "corpora": [], "versions": {}})
