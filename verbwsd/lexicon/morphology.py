"""Lemmas from WordNet. Several times as fast as spaCy's rule and lemma components together."""

import re
import unicodedata
from functools import lru_cache

from verbwsd.lexicon import wordnet
from verbwsd.lexicon.shipped import shipped
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED

_ENDINGS = {
    "n": [("s", ""), ("es", ""), ("ies", "y"), ("men", "man"), ("ves", "f")],
    "v": [("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "a": [("er", ""), ("est", ""), ("er", "e"), ("est", "e"), ("ier", "y"), ("iest", "y")],
    "r": [],
}
_CONTRACTED = {"'s": ["be", "have"], "'re": ["be"], "'m": ["be"], "ai": ["be"], "'ve": ["have"], "'d": ["have"]}
# What chat and tokenisers make of a verb. Most are words of their own too, so they count only for a known verb.
_CLIPPED = {
    "be": "m s r re im youre theyre hes shes its thats whats theres heres whos aint isnt arent wasnt werent",
    "have": "ve v d of ive youve weve theyve havent hasnt hadnt hafta",
    "do": "dont doesnt didnt",
    "go": "gon gonna",
    "want": "wan wanna",
    "get": "gotta",
    "give": "gim gimme",
    "let": "lem lemme let's",
    "know": "dunno",
    "try": "tryna",
}
_LEMMA_OF_CLIPPED = {form: lemma for lemma, forms in _CLIPPED.items() for form in forms.split()}
_PREFIXED = re.compile(r"(re|co|un|de|mis|pre|out|over|under|up|down|auto)(.{3,})")
_TAKING_ES = ("sses", "shes", "ches", "xes", "zzes", "oes")
_NEVER_ED = frozenset({"put", "sing", "swing"})  # the strong verbs whose regular past would be another verb's
_POS_OF_TAG = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_INFLECTED = frozenset({"NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS"})


def pos_of(tag: str) -> str | None:
    """WordNet's part of speech for a Penn tag; None for function words."""
    return _POS_OF_TAG.get(tag[:2])


def _frequency(lemma: str, pos: str) -> int:
    return sum(sense.tagged + 1 for sense in wordnet.senses(lemma, pos))


def _plain(word: str) -> str:
    """A verb as WordNet would spell it: no accents, ligatures, soft hyphens or dropped g."""
    if not word.isascii():
        word = unicodedata.normalize("NFKD", word).replace("’", "'").replace("‐", "-")
        word = "".join(letter for letter in word if unicodedata.category(letter) not in ("Mn", "Cf")) or word
    word = word.lower()
    return f"{word[:-1]}g" if word.endswith("in'") else word


@lru_cache(WORDS_REMEMBERED)
def base_forms(word: str, pos: str = "v") -> tuple[str, ...]:
    """Every WordNet lemma that `word` may be a form of, the likeliest first.

    >>> base_forms("found"), base_forms("gutted"), base_forms("readied")
    (('find', 'found'), ('gut',), ('ready',))
    """
    word = _plain(word) if pos == "v" else word.lower().replace("’", "'")
    if pos == "v" and word in _CONTRACTED:
        return tuple(_CONTRACTED[word])
    bases = [base for base in wordnet.irregular_bases(word, pos) if wordnet.is_lemma(base, pos)]
    bases = bases or _regular_bases(word, pos)
    known = [base for base in dict.fromkeys([word, *bases]) if wordnet.is_lemma(base, pos)]
    if len(known) > 1 and pos == "v":
        known.sort(key=lambda base: (_is_misformed(word, base), -shipped("wordnet", "usage").get(base, 0)))
    elif len(known) > 1:
        known.sort(key=lambda base: -_frequency(base, pos))
    return tuple(known)


def _is_misformed(word: str, base: str) -> bool:
    """Whether `base` would not be inflected so: "tapes" is not from `tap`, nor "singed" from `sing`."""
    if word == f"{base}es":
        return not word.endswith(_TAKING_ES)
    return word in (f"{base}ed", f"{base}{base[-1]}ed") and base in _NEVER_ED


def _regular_bases(word: str, pos: str) -> list[str]:
    bases = [word[: -len(ending)] + base for ending, base in _ENDINGS[pos] if word.endswith(ending)]
    if pos == "v" and word.endswith(("ed", "ing")):
        stem = bases[-1]
        bases += [stem[:-1]] if stem[-2:-1] == stem[-1:] else []
        if _would_double(stem) and wordnet.is_lemma(f"{stem}e", pos):
            bases.remove(stem)
    # "be" is irregular throughout: "bed" and "bees" are not its forms.
    return [base for base in bases if len(base) > 1 and (base != "be" or word == "being")]


def _would_double(stem: str) -> bool:
    """Whether a stem doubles its last letter: `hop` gives "hopped", so "hoped" is from `hope`."""
    vowels = [at for at, letter in enumerate(stem) if letter in "aeiou"]
    return vowels == [len(stem) - 2] and stem[-1] not in "wxy"


@lru_cache(WORDS_REMEMBERED)
def lemma_of(word: str, tag: str) -> str:
    """The lemma of `word`, given its Penn tag.

    >>> lemma_of("saw", "VBD"), lemma_of("saw", "VB"), lemma_of("Coaches", "NNS"), lemma_of("vlogged", "VBD")
    ('see', 'saw', 'coach', 'vlog')
    """
    pos = pos_of(tag)
    if pos == "v":
        return verb_lemma(word, tag)
    lower = word.lower()
    bases = base_forms(lower, pos) if pos and tag != "NNP" else ()
    if lower in bases and tag not in _INFLECTED:
        return lower
    return next((base for base in bases if base != lower), lower)


@lru_cache(WORDS_REMEMBERED)
def verb_lemma(word: str, tag: str | None = None) -> str:
    """The lemma of a word that is known to be a verb, whether WordNet has it or not.

    Without a Penn `tag`, a form that several verbs share goes to the commonest.

    >>> verb_lemma("found"), verb_lemma("retweets"), verb_lemma("co-wrote"), verb_lemma("doesn't")
    ('find', 'retweet', 'co-write', 'do')
    """
    word = _plain(word)
    if word in _LEMMA_OF_CLIPPED:
        return _LEMMA_OF_CLIPPED[word]
    if not (bases := base_forms(word)):
        return _unlisted_lemma(word, tag)
    if tag is None:
        return bases[0]
    if word in bases and tag not in _INFLECTED:
        return word
    if word == bases[0] and tag in ("VBD", "VBN"):  # "put", "hurt"; but "lay" is the past of "lie"
        return next((base for base in bases if base in wordnet.irregular_bases(word, "v")), word)
    return next((base for base in bases if base != word), word)


def _unlisted_lemma(word: str, tag: str | None) -> str:
    """The lemma of a form that is no WordNet verb's: by its last part if that is a verb, else by analogy."""
    if found := re.fullmatch(r"(\w+)n't|\w+('s|'re|'m|'ve)|(?:i|you|s?he|it|we|they|who)('d)", word):
        return verb_lemma(found[found.lastindex or 1], tag)
    if found := re.fullmatch(r"(\w+)'(?:e?d|ing)", word):  # "cc'd"
        return found[1]
    front, _, last = word.rpartition("-")
    if front and last:
        # "co-operate" is "cooperate"; but after "re", a hyphen tells "re-sign" from "resign".
        if (front != "re" or last[0] == "e") and base_forms(front + last):
            return verb_lemma(front + last, tag)
        return f"{front}-{verb_lemma(last, tag)}" if base_forms(last) or _is_inflected(last, tag) else word
    if word.endswith("in") and tag in ("VBG", None) and base_forms(f"{word}g"):
        return verb_lemma(f"{word}g", "VBG")
    if (found := _PREFIXED.fullmatch(word)) and base_forms(found[2]):
        return found[1] + verb_lemma(found[2], tag)
    return _by_analogy(word) if _is_inflected(word, tag) else word


def _is_inflected(word: str, tag: str | None) -> bool:
    """Unless a tag says so, "bling" and "hiatus" are not."""
    if tag in _INFLECTED and re.fullmatch(r"[a-z]{2,}(?:(?<!e)ed|ing|(?<!s)s)", word):
        return True
    return bool(re.fullmatch(r"[b-df-hj-np-tv-xz]*[aeiouy][a-z]*(?:(?<!e)ed|ing|(?<![sui])s)", word))


def _by_analogy(word: str) -> str:
    """Undo a regular inflection as WordNet's verbs with the same last letters do."""
    if word.endswith(("ies", "ied")):
        return f"{word[:-3]}y"
    if word.endswith("s"):
        return word[:-2] if word.endswith(_TAKING_ES) else word[:-1]
    stem = word[:-2] if word.endswith("ed") else word[:-3]
    if stem.endswith("e"):
        return stem
    dropped, added = next(filter(None, map(shipped("wordnet", "stems").get, stem_endings(stem))), ("", ""))
    return stem.removesuffix(dropped) + ("e" if _would_double(stem) else added)


def stem_endings(stem: str) -> list[str]:
    """A stem's endings, from the most telling to its last letter after a vowel (V) or a consonant (C).

    >>> stem_endings("text")
    ['text', 'ext', 'xt', 'Ct']
    """
    shape = "V" if stem[-2:-1] in "aeiou" else "C"
    return [*(stem[-length:] for length in range(min(len(stem), 5), 1, -1)), shape + stem[-1]]


def is_form_of(word: str, lemma: str, pos: str = "v") -> bool:
    """
    >>> is_form_of("Kept", "keep"), is_form_of("retweeted", "retweet"), is_form_of("bed", "be")
    (True, True, False)
    """
    word = word.lower()
    if word == lemma or lemma in (base_forms if wordnet.is_lemma(lemma, pos) else _regular_bases)(word, pos):
        return True
    return pos == "v" and word[:1] == lemma[:1] and verb_lemma(word) == lemma


def verb_tag(word: str, lemma: str) -> str:
    """A Penn tag for a word that is known to be a verb."""
    word = word.lower()
    if word == lemma:
        return "VB"
    return "VBG" if word.endswith("ing") else "VBZ" if word.endswith("s") else "VBN"


@lru_cache(WORDS_REMEMBERED)
def likeliest_entry(word: str) -> tuple[str, str] | None:
    """The most frequent lemma and part of speech for an untagged word."""
    entries = [(base, pos) for pos in _ENDINGS for base in base_forms(word, pos)]
    return entries[0] if len(entries) == 1 else max(entries, key=lambda entry: _frequency(*entry), default=None)
