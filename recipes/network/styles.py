"""Rewrite sentences as headlines, orders and chat, and definitions as other dictionaries would."""

from collections.abc import Container, Sequence
from random import Random

from recipes.network.records import Meaning
from verbwsd.encoders.inputs import description_words
from verbwsd.inventories.base import Description

Restyled = list[tuple[int, str]]  # each word, after its place in the original
_ARTICLES = frozenset("a an the".split())
_SMALL_WORDS = _ARTICLES | frozenset("and as at by for in of on or to with".split())
_BEFORE_INFINITIVES = frozenset("to will would can could should must 'll".split())
_CONTRACTED = {"has": "'s", "is": "'s", "have": "'ve", "had": "'d", "are": "'re", "am": "'m"}
_SUBJECTS = frozenset("i you he she it we they".split())
_PREFIXES = ("re", "re", "co", "pre", "de", "double", "cross", "over", "self", "hand")


def restyled(words: Sequence[str], verbs: Container[int], random: Random, headline: bool = False) -> Restyled:
    """`words` in a style drawn at random, often their own. `verbs` are places that may hold a main verb."""
    kept, style = list(enumerate(words)), random.random()
    if headline or (style < 0.12 and len(words) < 25):
        dropped = _ARTICLES | {"."} | ({"is", "are", "was", "were", "be"} if random.random() < 0.3 else set())
        kept = [(at, word) for at, word in kept if word.lower() not in dropped] or kept
        if random.random() < 0.7:
            kept = [(at, word if word in _SMALL_WORDS else _capitalised(word)) for at, word in kept]
    elif 0.12 <= style < 0.24:
        kept = [(at, word.lower()) for at, word in kept if word not in ",." or random.random() < 0.3] or kept
        for place in reversed(range(1, len(kept))):
            if (kept[place - 1][1], kept[place][1]) == ("it", "'s"):
                kept[place - 1 : place + 1] = [(kept[place][0], "its")]
    elif 0.24 <= style < 0.36:
        starts = [at for at in range(1, len(words) - 1) if at in verbs and words[at - 1] in _BEFORE_INFINITIVES]
        kept = kept[random.choice(starts) :] if starts else kept
    elif 0.36 <= style < 0.40:
        kept = [(at, _CONTRACTED.get(word, word) if words[at - 1].lower() in _SUBJECTS else word) for at, word in kept]
    elif 0.40 <= style < 0.42:
        prefixed = [at for at, word in kept if at in verbs and len(word) > 4 and word.islower() and word.isalpha()]
        if prefixed:
            at = random.choice(prefixed)
            kept[at] = at, f"{random.choice(_PREFIXES)}-{words[at]}"
    if not 0.12 <= style < 0.24 and random.random() < 0.7:
        kept[0] = kept[0][0], _capitalised(kept[0][1])
    if random.random() < 0.15 and not headline:
        ends_with_stop = kept[-1][1] == "." and len(kept) > 1
        kept = kept[:-1] if ends_with_stop else [*kept, (-1, ".")] if kept[-1][1].isalnum() else kept
    return kept


def _capitalised(word: str) -> str:
    return word if "'" in word else word[0].upper() + word[1:]


def described(meaning: Meaning) -> list[str]:
    return description_words(meaning.entry, Description(meaning.definition, tuple(meaning.synonyms)))


def redescribed(meanings: Sequence[Meaning], row: int, random: Random) -> list[str]:
    """A sense without synonyms, or by them alone, or in fewer words or more, or with a neighbour merged in."""
    meaning, style = meanings[row], random.uniform(0, 0.47)
    definition, synonyms = meaning.definition, meaning.synonyms
    relative = meanings[random.choice(meaning.relatives)] if meaning.relatives else meaning
    others = [name for name in synonyms if name.replace(" ", "_") != meaning.entry]
    if style < 0.22:
        synonyms = []
    elif style < 0.28:
        definition, synonyms = random.choice(definition.split("; ")), others[:1]
    elif style < 0.33 and others:
        definition, synonyms = "; ".join(random.sample(others, min(len(others), 3))), []
    elif style < 0.39 and relative is not meaning:
        definition, synonyms = f"{definition}; {relative.definition}", relative.synonyms[:3] + others[:2]
    elif style < 0.42 and row + 1 < len(meanings) and meanings[row + 1].entry == meaning.entry:
        definition, synonyms = "; ".join(random.sample([definition, meanings[row + 1].definition], 2)), []
    elif style < 0.47:
        for vague in ("something", "somebody", "someone"):
            definition = definition.replace(vague, f"({vague})")
        synonyms = random.sample(others, len(others))
    return described(meaning._replace(definition=definition, synonyms=synonyms))
