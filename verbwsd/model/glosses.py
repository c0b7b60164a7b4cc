"""Definitions for reports that have no model to ask."""

from verbwsd.inventories.base import SenseInventory
from verbwsd.inventories.wordnet_labels import wordnet_key
from verbwsd.lexicon import wordnet


def gloss_of(dictionary: SenseInventory | None, lemma: str, label: str) -> str:
    """The definition that the user's `dictionary` has for a `label` of `lemma`, or else WordNet's."""
    if dictionary and (sense := dictionary.sense(label, lemma)):
        return dictionary.definition(sense)
    synset = wordnet.synset_of(wordnet_key(label, lemma))
    return synset.definition if synset else ""
