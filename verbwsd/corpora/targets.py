"""Find the target in a user's sentence: by its mark, offsets, token index, word form or lemma."""

import re
from itertools import islice
from typing import NamedTuple

from verbwsd.errors import InputError, preview
from verbwsd.instances import Instance, head_word, normal_lemma
from verbwsd.lexicon.morphology import base_forms, is_form_of, verb_lemma

_BRACKETS = re.compile(r"\\([\[\]\\])|\[([^\[\]\\]*)\]")
_TAG_NAMES = "head|target|tgt|trg|wsd|coll|kwic|hit|node|verb|pred|predicate"
# Each pattern's one filled group named `w…` is the marked word.
_TAGS = re.compile(
    rf"<(?P<tag>{_TAG_NAMES})\b[^<>]*>\s*+(?P<w1>[^<>]{{0,200}}?)\s*+</?(?P=tag)>"
    rf"|\[\[(?P<w4>[^\[\]]+)\]\]|<<<\s*+(?P<w2>[^<>]{{0,200}}?)\s*+>>>"
    rf"|(?-i:\[(?P<token>TGT|TRG|TARGET|WSD|E1?)\])\s*+(?P<w3>[^\[\]]{{0,200}}?)\s*+\[/?(?P=token)\]",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(
    r"<(?P<tag>\w+)(?: [^<>]*)?>\s*+(?P<w1>[\w'’ -]{1,40}?)\s*+</(?P=tag)>"
    r"|(?<![\w*])(?P<stars>\*\*?|__)(?P<w2>\w[\w'’ -]{0,40}?)(?P=stars)(?![\w*])|\{+(?P<w3>[\w'’ -]{1,40})\}+"
)
_SENTENCE_TAGS = re.compile(r"(?<!\s)(?:\s*</?s>)+\s*")
_WORD = re.compile(r"\w+?(?=n['’]t\b)|(?<=\w)['’](?:s|re|ve|m|d)\b|\w+")
_COMPOUND = re.compile(r"\w+(?:-\w+)*")
_MOST_BRACKETS = 1000
Span = tuple[int, int]


class Located(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]


def mark(text: str, start: int, end: int) -> str:
    r"""Write a target in square brackets, as `locate` reads it.

    >>> print(mark("He kept [sic] it.", 3, 7))
    He [kept] \[sic\] it.
    """
    before, word, after = (re.sub(r"([\[\]\\])", r"\\\1", part) for part in (text[:start], text[start:end], text[end:]))
    return f"{before}[{word}]{after}"


def has_tag(text: str) -> bool:
    """Whether a text has a mark that can mean nothing else, such as `<head>`."""
    return bool(_TAGS.search(text))


def has_mark(text: str) -> bool:
    return has_tag(text) or any(not found[1] for found in _BRACKETS.finditer(text))


def _unescape(text: str) -> str:
    return re.sub(r"\\([\[\]\\])", r"\1", text)


def _fits(word: str, lemma: str, form: str, pos: str) -> bool:
    if form:
        return word.lower() == form.lower() or word.lower().split()[:1] == form.lower().split()[:1]
    first = _WORD.search(word)
    return any(is_form_of(part, head_word(lemma), pos) for part in (word, first[0] if first else word))


def locate(text: str, lemma: str = "", form: str = "", pos: str = "v") -> Located:
    """The marked word, or else the one occurrence of `form` or `lemma`."""
    if "s>" in text:
        text = _SENTENCE_TAGS.sub(" ", text).strip()
    named = bool(lemma or form)
    tagged = _without_marks(text, _TAGS)  # Beside <head>, brackets are plain text.
    marks = tagged or _bracketed(text) or _without_marks(text, _EMPHASIS)
    fitting = [found for found in marks if not named or _fits(found.word, lemma, form, pos)]
    if not fitting and named:
        plain = tagged[0].text if tagged else _unescape(text)
        if spans := _occurrences(plain, lemma, form, pos):
            if len(spans) > 1:
                raise InputError(f"{form or lemma!r} occurs {len(spans)} times; put the one you mean in [brackets]")
            return Located(plain, *spans[0])
        # A marked word that is no other verb is taken as an unusual spelling of this one.
        fitting = [found for found in marks if len(marks) == 1 and has_mark(text) and not base_forms(found.word, pos)]
        if not fitting:
            raise InputError(f"no form of {form or lemma!r} in the sentence")
    if not has_mark(text) and not named:  # Emphasis marks a target only where it falls on a word of the right kind.
        fitting = [found for found in fitting if base_forms(found.word.split()[0], pos)]
    if not fitting:
        raise InputError("no target: put the verb in [brackets], or name it in a lemma column")
    # A concordancer tags each word of a hit.
    if len(fitting) > 1 and not (tagged and not named and "<coll" in text):
        raise InputError(
            f"several words are marked ({preview([f'[{found.word}]' for found in fitting])}); "
            r"give the lemma, or write \[ for a bracket that is not the target"
        )
    return fitting[0]


def _without_marks(text: str, pattern: re.Pattern[str]) -> list[Located]:
    """Each word that `pattern` marks, in the text with all those marks taken out."""
    pieces, spans, done, length = [], [], 0, 0
    for found in pattern.finditer(text):
        word = "".join(value for name, value in found.groupdict("").items() if name.startswith("w"))
        before = _unescape(text[done : found.start()])
        pieces += [before, word]
        if word.strip():
            spans.append((length + len(before), length + len(before + word)))
        done, length = found.end(), length + len(before + word)
    plain = "".join(pieces) + _unescape(text[done:]) if spans else text
    return [Located(plain, *span) for span in spans]


def _bracketed(text: str) -> list[Located]:
    """Each word in brackets, in a text where the other brackets stay."""
    marks = []
    for found in islice((found for found in _BRACKETS.finditer(text) if (found[2] or "").strip()), _MOST_BRACKETS):
        before, inside = _unescape(text[: found.start()]), found[2]
        start = len(before) + len(inside) - len(inside.lstrip())
        marks.append(Located(before + inside + _unescape(text[found.end() :]), start, start + len(inside.strip())))
    return marks


def _occurrences(text: str, lemma: str, form: str, pos: str) -> list[Span]:
    if form:
        pattern = r"\s+".join(map(re.escape, form.split()))
        whole = [found.span() for found in re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)]
        if whole:
            return whole
    name = head_word(normal_lemma(form) or lemma)
    words = (_COMPOUND if "-" in name else _WORD).finditer(text)
    return [found.span() for found in words if is_form_of(found[0], name, pos)]


def cuts_word(target: Located) -> bool:
    text, start, end = target
    is_cut = any(text[at - 1 : at + 1].isalnum() for at in (start, end) if 0 < at < len(text))
    return is_cut and text[end : end + 3] != "n't"


def at_offsets(text: str, start: int, end: int | None, lemma: str, form: str, pos: str) -> Located:
    if end is None:
        word = _COMPOUND.match(text, start)
        end = start + len(form) if form else word.end() if word else start
    inside = text[start:end]
    if inside.strip() and end <= len(text):  # A span that was drawn with the mouse often takes in a space.
        start, end = start + len(inside) - len(inside.lstrip()), start + len(inside.rstrip())
        inside = text[start:end].rstrip(".,;:!?") or text[start:end]
        end = start + len(inside)
    if not 0 <= start < end <= len(text) or inside != inside.strip() or cuts_word(Located(text, start, end)):
        raise InputError(
            f"the offsets {start}:{end} give {inside!r}, which is not a whole word; "
            "they count characters from 0, and the end is not included"
        )
    return _checked(Located(text, start, end), lemma, form, pos)


def at_token(text: str, index: int, lemma: str, form: str, pos: str) -> Located:
    """The word at a position among the sentence's space-separated tokens, counted from 0."""
    tokens = list(re.finditer(r"\S+", text))
    word = _COMPOUND.search(text, *tokens[index].span()) if 0 <= index < len(tokens) else None
    if not word:
        raise InputError("the token index points at no word of the sentence")
    return _checked(Located(text, *word.span()), lemma, form, pos)


def _checked(target: Located, lemma: str, form: str, pos: str) -> Located:
    word = target.word
    if not word[:1].isalpha() and word[:1] not in "'’":
        raise InputError(f"the position points at {word!r}, which is not a word")
    if (lemma or form) and not _fits(word, lemma, form, pos) and not _fits(word, lemma or form.lower(), "", pos):
        raise InputError(f"the position points at {word!r}, which is no form of {form or lemma!r}")
    return target


def lemma_for(word: str) -> str:
    """The lemma of a marked verb, with its particle if that is marked too: "gave up" is `give_up`."""
    first, *rest = word.split()
    return "_".join([verb_lemma(first), *map(str.lower, rest)])


def marked_sentence(sentence: str, id: str = "1") -> Instance:
    """An instance from a sentence with its verb in square brackets.

    >>> marked_sentence("He [kept] calm.").lemma
    'keep'
    """
    try:
        text, start, end = locate(sentence)
    except InputError as error:
        raise InputError(f"{sentence[:80]!r}: {error}") from None
    return Instance(id, text, start, end, lemma_for(text[start:end]))
