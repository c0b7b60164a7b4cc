"""Which inventory a corpus's labels belong to."""

from collections.abc import Sequence

from verbwsd.instances import Instance
from verbwsd.inventories import registry
from verbwsd.inventories.base import Sense, SenseInventory
from verbwsd.inventories.extended import Extended
from verbwsd.inventories.labels import Labels
from verbwsd.inventories.wordnet_labels import wordnet_key
from verbwsd.lexicon.keys import is_sense_key

_NEARLY_ALL = 0.9


def qualified(sense: Sense) -> str:
    """A label that also names its entry: `call_off.1`."""
    return f"{sense.entry}.{sense.id}"


def inventory_for(instances: Sequence[Instance], dictionary: SenseInventory | None = None) -> SenseInventory:
    """The senses to choose among, given labelled `instances` and perhaps the user's `dictionary`."""
    published = _published_inventory(instances)
    if not (dictionary and any(dictionary.entries())):
        return published or Labels()
    return Extended(published, dictionary) if published and published.kind == "wordnet" else dictionary


def _published_inventory(instances: Sequence[Instance]) -> SenseInventory | None:
    """The published inventory that the labels of `instances` are from, if any.

    One sense key is proof of WordNet. Other ids, such as `run.01`, might be the user's own, so nearly all must agree.
    Labels that the inventory lacks are added to it in training.
    """
    labels = [(label, instance.lemma) for instance in instances if instance.pos == "v" for label in instance.senses]
    distinct = set(labels)
    if any(is_sense_key(wordnet_key(label, lemma)) for label, lemma in distinct):
        return registry.named("wordnet")
    for inventory in map(registry.named, registry.names() if labels else ()):
        own = {pair for pair in distinct if (sense := inventory.sense(*pair)) and sense.id == pair[0]}
        if sum(pair in own for pair in labels) >= _NEARLY_ALL * len(labels):
            return inventory
    return None
