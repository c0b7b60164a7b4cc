"""WordNet 3.0's verbs as a sense inventory."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from verbwsd.instances import head_word, normal_lemma
from verbwsd.inventories.base import Description, Sense, SenseInventory
from verbwsd.inventories.examples import verb_span
from verbwsd.inventories.fetched import tried_once
from verbwsd.inventories.wordnet_labels import synset_ids, wordnet_key
from verbwsd.lexicon import wordnet
from verbwsd.lexicon.keys import is_sense_key, key_lemma
from verbwsd.lexicon.shipped import shipped

_whole_wordnet = tried_once("WordNet", lambda: wordnet.version())


class WordNet(SenseInventory):
    """A sense's id is its key, its name is its synset's, and its group is its supersense.

    >>> WordNet().sense("operate.v.01", "run")[:2]
    ('run', 'run%2:41:02::')
    """

    kind = "wordnet"

    def entries(self) -> Iterable[str]:
        return wordnet.verbs()

    def senses(self, entry: str) -> tuple[Sense, ...]:
        return _senses(entry)

    def phrases(self, verb: str) -> tuple[str, ...]:
        return tuple(wordnet.multiword_verbs(verb))

    def __init__(self) -> None:
        self._remembered = lru_cache(wordnet.WORDS_REMEMBERED)(self._sense)  # Training asks once for every instance.

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(self), ()

    def sense(self, label: str, lemma: str) -> Sense | None:
        return self._remembered(label, lemma)

    def _sense(self, label: str, lemma: str) -> Sense | None:
        lemma = normal_lemma(lemma)
        key = wordnet_key(label, lemma)
        if not is_sense_key(key):
            return self._only_linked(label.strip().lower(), lemma)
        if "%2:" not in key or not (named := wordnet.sense_of(key)):
            return None
        if head_word(normal_lemma(key_lemma(key))) != head_word(lemma):  # A synonym's key names the same synset.
            key = wordnet_key(named.synset, lemma)
        return next((sense for sense in _senses(key_lemma(key)) if sense.id == key), None)

    def _only_linked(self, label: str, lemma: str) -> Sense | None:
        """The one sense that a roleset or a VerbNet class is linked to."""
        for entries in ([lemma], self.phrases(head_word(lemma))):
            senses = [sense for entry in entries for sense in _senses(entry)]
            if linked := [sense for sense in senses if any(label in ids for ids in _links(sense))]:
                return linked[0] if len(linked) == 1 else None
        return None

    def describe(self, sense: Sense) -> Description:
        if not (synset := _synset(sense)):
            return Description()
        spans = ((text, verb_span(text, [sense.entry]) or verb_span(text, synset.lemmas)) for text in synset.examples)
        return Description(
            synset.definition,
            tuple(lemma.replace("_", " ") for lemma in synset.lemmas),
            tuple((text, *span) for text, span in spans if span),
        )

    def definition(self, sense: Sense) -> str:
        return synset.definition if (synset := _synset(sense)) else ""

    def other_ids(self, sense: Sense) -> Mapping[str, str]:
        if not (named := wordnet.sense_of(sense.id)):
            return {}
        rolesets, classes = _links(sense)
        found = {name: ids[0] for name, ids in (("roleset", rolesets), ("verbnet", classes)) if ids}
        elsewhere = synset_ids(named.synset)
        if "ili" in elsewhere:
            found["ili"] = elsewhere["ili"]
        if "oewn" in elsewhere:
            found["oewn"] = f"oewn-{elsewhere['oewn']}-v"
        return found


@lru_cache(wordnet.WORDS_REMEMBERED)
def _senses(entry: str) -> tuple[Sense, ...]:
    found = []
    for rank, sense in enumerate(wordnet.senses(entry)):
        synset = wordnet.verb_synset(sense.synset)
        found.append(Sense(entry, sense.key, rank, sense.tagged, synset.name, synset.supersense))
    return tuple(found)


def _synset(sense: Sense) -> wordnet.Synset | None:
    return wordnet.synset_of(sense.id) if _whole_wordnet() else None


def _links(sense: Sense) -> list[list[str]]:
    """A sense's rolesets and its VerbNet classes, each with the commonest first."""
    return list(shipped("links", "keys").get(sense.id, ([], [])))
