"""The kinds of sentential complement that WordNet and PropBank allow a verb (Chen & Palmer, 2.3).

NLTK's PropBank reader gives the same table, but takes nine times as long and refuses a group-writable `nltk_data`.
"""

import re
from collections import defaultdict
from functools import cache, lru_cache
from xml.etree import ElementTree

from verbwsd.lexicon import wordnet
from verbwsd.resources.nltk_data import nltk_corpus
from verbwsd.storage import Bundle, built_once

KINDS = frozenset({"small", "gerund", "infinitive", "that", "wh"})
_WORDNET_FRAMES = {
    "small": {5, 6, 7, 14},
    "gerund": {33},
    "infinitive": {24, 25, 28, 32, 35},
    "that": {26, 34},
    "wh": {29},
}
# PropBank has no frame codes: its role names and example arguments show what a verb takes.
_ROLES = {"small": r"attribut|predicat|secondary", "that": r"utterance|proposition|belief|thought|fact\b"}
_ARGUMENTS = {
    "small": r"\]\s*\[",
    "gerund": r"^(\*\S* +)\w+ing\b|\]\s*\[\w+ing\b",
    "infinitive": r"(^|\*\S* +|\[)to \w|\w to (be|have) ",
    "that": r"^(that|0|\*null\*) \w+ \w",
    "wh": r"^(what|who|which|whether|why|how|where|when|if) ",
}


def _compile_propbank() -> Bundle:
    allowed: dict[str, set[str]] = defaultdict(set)
    for path in sorted((nltk_corpus("propbank") / "frames").glob("*.xml")):
        try:
            frameset = ElementTree.parse(path)
        except ElementTree.ParseError:  # A few of the published files are not well formed.
            continue
        roles = [role.get("descr", "") for role in frameset.iter("role")]
        arguments = [(arg.text or "").strip() for arg in frameset.iter("arg") if arg.get("n", "").isdigit()]
        for patterns, texts in ((_ROLES, roles), (_ARGUMENTS, arguments)):
            allowed[path.stem] |= {
                kind for kind, pattern in patterns.items() if any(re.search(pattern, text) for text in texts)
            }
    return {"verbs": {verb: sorted(kinds) for verb, kinds in allowed.items()}}, {}


@cache
def _propbank() -> dict[str, list[str]]:
    return dict(built_once("propbank-1", _compile_propbank)[0]["verbs"])


@lru_cache(wordnet.WORDS_REMEMBERED)
def allowed_complements(verb: str) -> frozenset[str]:
    """A verb that neither lexicon lists is allowed every kind.

    >>> "gerund" in allowed_complements("keep"), "that" in allowed_complements("wander")
    (True, False)
    """
    senses = [sense for lemma in (verb, *wordnet.multiword_verbs(verb)) for sense in wordnet.senses(lemma)]
    if not senses and verb not in _propbank():
        return KINDS
    frames = {frame for sense in senses for frame in wordnet.synset(sense.synset).frames}
    kinds = {kind for kind, numbers in _WORDNET_FRAMES.items() if frames & numbers}.union(_propbank().get(verb, ()))
    return frozenset(kinds | {"wh"} if "that" in kinds else kinds)
