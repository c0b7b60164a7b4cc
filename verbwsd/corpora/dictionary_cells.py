"""What the cells of a dictionary's sheet mean: headwords, parts of speech, sense numbers, synonyms and examples."""

import re
from collections.abc import Iterator

from verbwsd.instances import head_word, normal_lemma
from verbwsd.inventories.dictionary import plain_id
from verbwsd.inventories.examples import verb_span
from verbwsd.lexicon import wordnet
from verbwsd.lexicon.morphology import verb_lemma

Example = tuple[str, int, int]
_VERB_WORDS = frozenset("v vb verb verbs vt vi vtr vti vintr phrv pv aux tr intr t i transitive intransitive".split())
_OTHER_POS = r"n|noun|a|adj|adjective|r|adv|adverb|prep|preposition"
_POS = rf"v|vb|verb|v\.? ?[ti]|vtr|(?:phrasal|transitive|intransitive) verb|phr\.? v|{_OTHER_POS}"
# After a bare space, only an abbreviation counts: "wait a" may begin an idiom.
_WITH_POS = re.compile(rf"(.+?)(?:\s*[(\[]({_POS})\.?[)\]]|(?:,\s*|\.|-(?=[vn]$))({_POS})\.?|\s(v|n|vt|vi|adj|adv)\.?)")
_HOMOGRAPH = re.compile(r"(?<=[^\W\d])\s*(?:\d|[¹²³⁴⁵]|\(\d\))(?=\s|$)")
_SLOTS = frozenset("sb sth smb smth s.o s.th s.t so's someone somebody something somewhere etc ... …".split())
_POSSESSIVES = frozenset("sb's someone's somebody's your".split())
_PARTICLES = frozenset(
    "about across along around at away back by down for forth in into of off on out over to up with".split()
)
_NESTED = re.compile(r"(\D*\d+)(?:[a-z]{1,3}|(?:[.-]\d+[a-z]?)+)")
_MARK = re.compile(r"\[([^\[\]]+)\]|\*{1,2}([^*]+)\*{1,2}|<(b|i|em|strong|head|target)>([^<>]+)</\3>")
_LIST_MARK = re.compile(r"^(?:[-–•*▪◇]|\(?\d{1,2}[.)]|e\.g\.,?)\s+")
_BREAKS = (r";\s+", r"\s/\s", r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\bMs\.)\s+(?=[\"“]?[A-Z])")


def names_a_verb(pos: str) -> bool:
    """
    >>> [names_a_verb(pos) for pos in ("v.t.", "phrasal verb", "VBD", "n., v.", "adverb")]
    [True, True, True, True, False]
    """
    return any(word in _VERB_WORDS or word[:2] == "vb" for word in re.findall(r"[a-z]+", pos.lower()))


def split_headword(cell: str) -> tuple[str, str]:
    """A headword's entry, and its part of speech if it names one.

    >>> split_headword("to run (v.)"), split_headword("Call sb/sth off"), split_headword("lie²")
    (('run', 'v'), ('call_off', ''), ('lie', ''))
    """
    text, pos = " ".join(cell.lower().replace("’", "'").split()), ""
    if found := _WITH_POS.fullmatch(text):
        text, pos = found[1], found[2] or found[3] or found[4]
    text = re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[↔·‧ˈˌ]", lambda mark: " " * (mark[0] == "↔"), _HOMOGRAPH.sub("", text))
    words = [word.partition("/")[0] for word in text.partition(",")[0].replace("_", " ").split()]
    verb, *further = (words[1:] if words[:1] == ["to"] and len(words) > 1 else words) or [""]
    further = ["one's" if word in _POSSESSIVES else word for word in further if word.rstrip(".") not in _SLOTS]
    entry = normal_lemma(" ".join([verb, *further]))
    if wordnet.senses(head_word(entry)) or wordnet.senses(entry):
        return entry, pos
    return verb_lemma(head_word(entry)) + entry[len(head_word(entry)) :], pos


def phrase_under(verb: str, cell: str) -> str:
    """The entry of a phrase that stands under its verb: "call off", "~ off" or just "off"."""
    words = cell.replace("~", f"{verb} ").split()
    return split_headword(" ".join([verb, *words] if words[0].lower() in _PARTICLES - {verb} else words))[0]


def parent_id(id: str) -> str | None:
    """The number under which a nested id stands.

    >>> parent_id("1a"), parent_id("2.1.3"), parent_id("2"), parent_id("run.01")
    ('1', '2', None, None)
    """
    return found[1] if (found := _NESTED.fullmatch(plain_id(id))) else None


def split_synonyms(cell: str, by_spaces: bool) -> list[str]:
    """
    >>> split_synonyms("quit, give up; set_about", False), split_synonyms("quit give up", True)
    (['quit', 'give up', 'set about'], ['quit', 'give up'])
    """
    particles = "|".join(sorted(_PARTICLES))
    parts = re.split(rf"\s+(?!(?:{particles})\b)" if by_spaces else r"[,;|/\n]", cell)
    return [synonym for part in parts if (synonym := " ".join(part.replace("_", " ").split()))]


def split_examples(cell: str, entry: str) -> Iterator[Example | str]:
    """Each example in a cell with its verb's offsets, or its text alone where the verb is not in it."""
    for line in re.split(r"[\n\r|•◇▪]", cell):
        parts = [line]
        for pattern in _BREAKS:
            parts = [piece for part in parts for piece in _split_if_each_has_the_verb(part, pattern, entry)]
        yield from filter(None, (_example(part, entry) for part in parts))


def _split_if_each_has_the_verb(text: str, pattern: str, entry: str) -> list[str]:
    pieces = [piece for piece in re.split(pattern, text) if piece.strip()]
    return pieces if len(pieces) > 1 and all(isinstance(_example(piece, entry), tuple) for piece in pieces) else [text]


def _example(text: str, entry: str) -> Example | str:
    text = _LIST_MARK.sub("", " ".join(text.split()))
    if re.fullmatch(r'"[^"]+"|“[^“”]+”', text):
        text = text[1:-1].strip()
    text = re.sub(r"(?<!\w)~(?!\d)(\w*)", lambda tilde: _inflected(head_word(entry), tilde[1]), text)
    for mark in _MARK.finditer(text):
        inside = mark[1] or mark[2] or mark[4]
        if span := verb_span(inside, [entry]):
            start, end = (mark.start() + offset for offset in span)
            return text[: mark.start()] + inside + text[mark.end() :], start, end
    if span := verb_span(text, [entry]):
        return text, *span
    return text if any(map(str.isalpha, text)) and text.lower() != "n/a" else ""


def _inflected(verb: str, ending: str) -> str:
    """A printed dictionary's "~ing" stands for the headword with that ending."""
    return (verb.removesuffix("e") if ending in ("ed", "ing") and not verb.endswith("ee") else verb) + ending
