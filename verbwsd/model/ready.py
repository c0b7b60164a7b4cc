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
_WEIGHTS = {"sense model": 1.0, "undescribed sense": 2.0, "a described sense fits": -5.0}
_STACKER = Stacker(
    {f"{term}, with {amount} examples": weight for term, weight in _WEIGHTS.items() for amount in ("few", "many")}
    | {"like the labelled lines": 0.8}
)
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
    return kind(settings, inventory, {}, [scorer], _STACKER, about={"name": name, "corpora": [], "versions": {}})
