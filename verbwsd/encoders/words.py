"""Split a sentence into words, spelled the same way however the text was typed, typeset or tokenised."""

import re
import unicodedata
from functools import lru_cache

from verbwsd.lexicon.morphology import base_forms
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED

Span = tuple[int, int]
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_LETTERS = rf"[^\W_](?:[^\W_]|[\u0300-\u036f{_INVISIBLE}])*+"
_LINE_END = r"(?:[-‐‑]|(?<=\u00ad))[ \t]*+(?:\r\n?|\n)[ \t]*+"
_TOKEN = re.compile(
    rf"""(?:https?://|www\.)[^\s<>"]*[\w/]
    | (?:gon\ na|-[lr][rsc]b-|['’](?:s|re|ve|ll|d|m))(?![\w'’])
    | {_LETTERS} (?: (?:{_LINE_END}|[-‐‑'’]|(?<=\d)[.,:](?=\d)) {_LETTERS} )*+ (?:(?<=in)['’])?
    | ([^\s{_INVISIBLE}])\1*+""",
    re.VERBOSE | re.IGNORECASE,
)
_SPELLINGS = str.maketrans({"’": "'", "‘": "'", "`": "'", "“": '"', "”": '"', "‐": "-", "‑": "-", "–": "—"})
_VARIANTS = {
    "''": '"', "--": "—", "---": "—", "...": "…", "nt": "n't", "gon na": "gonna",
    "-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}",
}  # fmt: skip
_CLITIC = re.compile(r"(?<=\w)(?:n['’]t|['’](?:s|re|ve|ll|d|m))\Z", re.IGNORECASE)
_LONGEST_CONTRACTION = 20  # with several clitics, as "shouldn't've"
# Contractions with no apostrophe, where each is cut, and its words. Those that are common words too, such as
# "its" and "were", are left to the network.
_RUN_TOGETHER = {
    host + clitic.replace("'", ""): (len(host), host, clitic)
    for clitic, hosts in {
        "n't": "do does did is are was were has have had could would should must ca wo ai",
        "'s": "that what there here who he she",
        "'re": "you they",
        "'ve": "i you we they could would should",
        "'ll": "you they it",
        "'m": "i",
    }.items()
    for host in hosts.split()
} | {
    "cannot": (3, "can", "not"), "wanna": (3, "want", "to"), "gotta": (3, "got", "to"),
    "lemme": (3, "let", "me"), "gimme": (3, "give", "me"),
}  # fmt: skip


def split_words(sentence: str, tokenised: bool = False) -> tuple[list[str], list[Span]]:
    """The words of `sentence` in lower case, and their spans in it.

    If it is `tokenised`, each stretch between white space is one word.

    >>> split_words("She didnt re-enter; it’s ﬁxed")[0]
    ['she', 'did', "n't", 're-enter', ';', 'it', "'s", 'fixed']
    """
    words, spans = cased_words(sentence, tokenised)
    return [word.lower() for word in words], spans


def cased_words(sentence: str, tokenised: bool = False) -> tuple[list[str], list[Span]]:
    """As `split_words`, with the capitals kept."""
    if tokenised:
        tokens = list(re.finditer(r"\S+", sentence))
        return [_spelled(token[0]) for token in tokens], [token.span() for token in tokens]
    words, spans = [], []
    for token in _TOKEN.finditer(sentence):
        offset = token.start()
        for word, start, end in _words_of(token[0]):
            words.append(word)
            spans.append((offset + start, offset + end))
    return words, spans


@lru_cache(WORDS_REMEMBERED)
def _words_of(token: str) -> tuple[tuple[str, int, int], ...]:
    if clitic := _CLITIC.search(token):
        cut = clitic.start()
        host = _words_of(token[:cut]) if len(token) < _LONGEST_CONTRACTION else [(_spelled(token[:cut]), 0, cut)]
        return *host, (_spelled(clitic[0]), cut, len(token))
    if token.lower() in _RUN_TOGETHER:
        cut, first, second = _RUN_TOGETHER[token.lower()]
        return (token[0] + first[1:], 0, cut), (second, cut, len(token))
    word = _spelled(token)
    if word.lower().endswith("in'"):  # a closing quote after all
        return (word[:-1], 0, len(token) - 1), ("'", len(token) - 1, len(token))
    return ((word, 0, len(token)),)


@lru_cache(WORDS_REMEMBERED)
def _spelled(token: str) -> str:
    if token.isascii() and token.isalnum() and token.lower() not in _VARIANTS:
        return token
    word = unicodedata.normalize("NFKC", token.encode(errors="replace").decode()).translate(_SPELLINGS)
    hyphenated, word = (re.sub(rf"[\s{_INVISIBLE}]", "", re.sub(_LINE_END, joint, word)) for joint in ("-", ""))
    if hyphenated != word and not base_forms(word) and any(map(base_forms, (hyphenated, hyphenated.replace("-", "_")))):
        return hyphenated
    lower = word.lower()
    if lower in _VARIANTS:
        return _VARIANTS[lower]
    if lower.endswith("in'") and base_forms(f"{lower[:-1]}g") and not base_forms(lower[:-1]):
        return f"{word[:-1]}g"
    return word[0] if len(set(word)) == 1 and not word.isalnum() else word or "?"
