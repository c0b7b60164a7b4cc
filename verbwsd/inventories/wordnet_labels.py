"""The ways in which people write a WordNet sense, of any part of speech."""

import re
from collections.abc import Callable
from functools import lru_cache

from verbwsd.instances import head_word, normal_lemma
from verbwsd.lexicon import wordnet
from verbwsd.lexicon.keys import is_sense_key, key_lemma, normal_label
from verbwsd.lexicon.shipped import shipped

_NLTK_OBJECT = re.compile(r"(?:synset|lemma)\((['\"])(.+)\1\)")
_NAME = re.compile(r"(?P<lemma>.+?)[.#](?P<pos>[nvasr])[.#](?P<number>\d{1,2})(?:\.(?P<member>.+))?")
# A spreadsheet drops the zeros that lead a bare offset. Nine digits begin with the part of speech.
_OFFSET = re.compile(
    r"(?P<wordnet>p?wn-?3\.?[01]|eng-3[01]|wn|o?ewn)?[-:/]?"
    r"(?:(?P<before>[nvasr])[-#.:]?|(?P<digit>[1-5])(?=\d{8}$))?(?P<offset>\d{4,8})(?:[-.:]?(?P<after>[nvasr]))?"
)
_ILI = re.compile(r"(?:c?ili:|https?://\S+/ili/)?(i\d+)")
_OEWN_SENSE = re.compile(r"o?ewn-(.+)__([1-5]\.\d\d\.\d\d\.[^.]*\.\d*)")
_POS = dict(zip("nvasr12345", "nvaarnvara", strict=True))


@lru_cache(wordnet.WORDS_REMEMBERED)
def wordnet_key(label: str, lemma: str = "") -> str:
    """The WordNet 3.0 key that a label stands for; any other label comes back as it is.

    Only a label that has the shape of a noun's, adjective's or adverb's id makes this fetch WordNet.

    Args:
        label: A key of WordNet 3.0 or 3.1, a synset's name or offset, or, for a verb, an id of the
            Interlingual Index or Open English WordNet.
        lemma: The labelled word. It picks one of a synset's keys; without it, the synset's first is taken.

    >>> wordnet_key("operate.v.01", "run"), wordnet_key("KEEP%2:30:11::"), wordnet_key("manage", "run")
    ('run%2:41:02::', 'keep%2:41:00::', 'manage')
    """
    label = normal_label(label)
    spelled, lemma = label.lower(), normal_lemma(lemma)
    if found := _NLTK_OBJECT.fullmatch(spelled):
        spelled = found[2]
    if found := _OEWN_SENSE.fullmatch(spelled):
        spelled = found[1].replace("-ap-", "'") + "%" + found[2].replace(".", ":")
    if is_sense_key(spelled):
        key = key_lemma(spelled) + spelled[spelled.index("%") :]
        return str(shipped("links", "renamed").get(key, key))
    return next(filter(None, (read(spelled, lemma) for read in (_by_name, _by_offset, _by_ili))), label)


def _by_name(label: str, lemma: str) -> str | None:
    """`run.v.04` is the fourth sense of "run", whatever its synset is called."""
    if not (found := _NAME.fullmatch(label)):
        return None
    pos, number, lemma = _POS[found["pos"]], int(found["number"]), found["member"] or lemma
    senses = wordnet.senses(normal_lemma(found["lemma"]), pos)
    named = senses[number - 1 : number]
    if found["pos"] == "s":  # Newer releases of NLTK number a word's satellites apart from its other senses.
        satellites = tuple(sense for sense in senses if "%5:" in sense.key)
        named = tuple(sense for sense in named + satellites[number - 1 : number] if sense in satellites)
    keys = (_key_where(sense.synset.__eq__, lemma, pos) for sense in named)
    return next(filter(None, keys), None) or (_key_in(named[0].synset, "") if named else None)


def _by_offset(label: str, lemma: str) -> str | None:
    if not (found := _OFFSET.fullmatch(label)):
        return None
    named, offset = found["wordnet"] or "", found["offset"].zfill(8)
    written_pos = found["before"] or found["digit"] or found["after"]
    if written_pos and len(found["offset"]) < 8 and not found["after"]:  # "n2001" is somebody's own label.
        return None
    pos = _POS[written_pos or "v"]
    versions = ["oewn"] if "ewn" in named else ["wn31"] if named.endswith("1") else ["wn30"]
    if named in ("", "wn"):
        versions += ["wn31", "oewn"]
    for version in versions:
        if key := _key_where(lambda synset: _offset_in(version, synset) == offset, lemma, pos):  # noqa: B023
            return key
    is_synset = written_pos and not lemma and versions[0] == "wn30" and wordnet.has_synset(pos + offset)
    return _key_in(pos + offset, "") if is_synset else None


def _offset_in(version: str, synset: str) -> str | None:
    return synset[1:] if version == "wn30" else synset_ids(synset).get(version)


def _by_ili(label: str, lemma: str) -> str | None:
    if not (found := _ILI.fullmatch(label)):
        return None
    return _key_where(lambda synset: synset_ids(synset).get("ili") == found[1], lemma, "v")


def synset_ids(synset: str) -> dict[str, str]:
    """A verb synset's `ili` id, and its offsets in `wn31` and `oewn`, where it has them."""
    known = zip(("ili", "wn31", "oewn"), shipped("links", "synsets").get(synset, ()), strict=False)
    return {name: id for name, id in known if id}


def _key_where(is_wanted: Callable[[str], bool], lemma: str, pos: str) -> str | None:
    """The key in a wanted synset: the lemma's own, or else that of one of its phrasal verbs."""
    verb = head_word(lemma)
    entries = [lemma, verb, *wordnet.multiword_verbs(verb)] if pos == "v" else [lemma]
    senses = (sense for entry in entries for sense in wordnet.senses(entry, pos))
    return next((sense.key for sense in senses if is_wanted(sense.synset)), None)


def _key_in(synset: str, lemma: str) -> str | None:
    pos = synset[0]
    first = (wordnet.verb_synset(synset) if pos == "v" else wordnet.synset(synset)).lemmas[0]
    return _key_where(synset.__eq__, lemma, pos) or _key_where(synset.__eq__, first, pos)
