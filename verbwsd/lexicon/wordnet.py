"""WordNet 3.0's senses, synsets and hypernyms.

The verbs' ids and forms come with the package. Whatever holds text, or another part of speech, is fetched once.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from verbwsd.lexicon.keys import is_sense_key, key_lemma
from verbwsd.lexicon.lookup import Lookup
from verbwsd.lexicon.shipped import shipped
from verbwsd.lexicon.wordnet_files import POS_OF_KEY, compile_wordnet
from verbwsd.storage import Bundle, built_once

WORDS_REMEMBERED = 1 << 16  # Caches keyed by words are bounded, so that tagging runs in flat memory.


class Sense(NamedTuple):
    key: str
    synset: str  # part of speech and offset: v02681795
    tagged: int  # how often WordNet's concordances have it


class VerbSynset(NamedTuple):
    name: str
    lemmas: list[str]
    supersense: str


@dataclass(frozen=True, slots=True)
class Synset:
    id: str
    name: str
    lemmas: list[str]
    supersense: str
    definition: str
    examples: list[str]
    pointers: dict[str, list[str]]  # by WordNet's pointer symbol
    frames: list[int]

    def related(self, *symbols: str) -> list[str]:
        return [other for symbol in symbols for other in self.pointers.get(symbol, ())]

    @property
    def hypernyms(self) -> list[str]:
        return self.related("@", "@i")


@cache
def _compiled() -> Bundle:
    from verbwsd.resources.nltk_data import nltk_corpus

    return built_once("wordnet-1", lambda: compile_wordnet(nltk_corpus("wordnet")))


@cache
def _table(name: str) -> Lookup:
    return Lookup(name, _compiled()[1])


@cache
def _forms(name: str, pos: str) -> Lookup:
    return shipped("wordnet", name) if pos == "v" else _table(name)


def version() -> str:
    """The version of the whole WordNet, which this fetches if need be."""
    return str(_compiled()[0]["version"])


@lru_cache(WORDS_REMEMBERED)
def senses(lemma: str, pos: str = "v") -> tuple[Sense, ...]:
    """A lemma's senses, most frequent first.

    >>> senses("keep")[0].key
    'keep%2:42:00::'
    """
    return tuple(map(Sense._make, _forms("senses", pos).get(f"{lemma}|{pos}", ())))


def is_lemma(word: str, pos: str) -> bool:
    return f"{word}|{pos}" in _forms("senses", pos)


@cache
def synset(synset_id: str) -> Synset:
    return Synset(synset_id, *_table("synsets").get(synset_id))


def has_synset(synset_id: str) -> bool:
    return _forms("synsets", synset_id[0]).get(synset_id) is not None


def synset_ids(pos: str) -> list[str]:
    return list(_forms("ids", pos).get(pos))


def verbs() -> list[str]:
    """Every verb and phrasal verb, in alphabetical order."""
    return list(shipped("wordnet", "ids").get("lemmas"))


@cache
def verb_synset(synset_id: str) -> VerbSynset:
    """What can be said of a verb synset without a download.

    >>> verb_synset("v02681795").name
    'keep.v.01'
    """
    return VerbSynset(*shipped("wordnet", "synsets").get(synset_id))


@lru_cache(WORDS_REMEMBERED)
def sense_of(label: str) -> Sense | None:
    """The sense of a label that is a sense key of this WordNet."""
    if not is_sense_key(label):
        return None
    address = label[label.index("%") :]
    candidates = senses(key_lemma(label), POS_OF_KEY[address[1]])
    return next((sense for sense in candidates if sense.key.endswith(address)), None)


def synset_of(label: str) -> Synset | None:
    """The synset of a label that is a sense key of this WordNet."""
    return synset(sense.synset) if (sense := sense_of(label)) else None


@cache
def lineage(synset_id: str) -> tuple[str, ...]:
    """The names of a synset and of all its hypernyms."""
    own = synset(synset_id)
    above = (name for parent in own.hypernyms if synset_id not in synset(parent).hypernyms for name in lineage(parent))
    return tuple(dict.fromkeys([own.name, *above]))


def irregular_bases(form: str, pos: str) -> list[str]:
    table, key = _forms("irregular", pos), f"{form}|{pos}"
    return list(table.get(key)) if key in table else []


def multiword_verbs(verb: str) -> list[str]:
    """The phrasal verbs and idioms that begin with `verb`."""
    return list(shipped("wordnet", "multiwords").get(verb, ()))
