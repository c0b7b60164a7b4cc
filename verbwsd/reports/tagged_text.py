"""Tagged sentences as coloured text, JSON Lines, CoNLL-U, HTML, or the rows of a table."""

import html
import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from verbwsd.reports.text_formats import printable
from verbwsd.tagging.tagged import TaggedSentence, TaggedVerb
from verbwsd.tagging.verb_table import VERB_COLUMNS, verb_row

TABLES = ("csv", "tsv", "xlsx", "parquet")
FORMATS = ("text", "jsonl", "json", "conllu", "html", *TABLES)
COLUMNS = VERB_COLUMNS | {"context": str}
_MOST_CONTEXT = 2000  # characters; only a CoNLL-U sentence is longer
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Style(NamedTuple):
    """What the formats for reading show of a sense."""

    coarse: bool = False
    ids: bool = False  # its ids in other inventories
    colour: bool = False


def table_rows(sentences: Iterable[TaggedSentence]) -> list[list[Any]]:
    """A row for each verb, under `COLUMNS`."""
    return [
        [*verb_row(verb), " ".join(tagged.sentence.text[:_MOST_CONTEXT].split())]
        for tagged in sentences
        for verb in tagged.verbs
    ]


def opening(kind: str) -> str:
    if kind != "html":
        return ""
    from verbwsd.reports.html import render

    return render("page.html", title="Verb senses")


def format_sentences(kind: str, style: Style, sentences: Iterable[TaggedSentence]) -> str:
    def label(verb: TaggedVerb) -> str:
        unanswered = "not a verb" if verb.source == "not-a-verb" else "?"
        name = (verb.coarse if style.coarse else None) or verb.synset or verb.sense or unanswered
        return " ".join([name, *(verb.ids.values() if style.ids else ())])

    def as_text(word: str, verb: TaggedVerb) -> str:
        word, sense = printable(word), printable(label(verb))
        return f"\x1b[1;36m{word}\x1b[0;33m[{sense}]\x1b[0m" if style.colour else f"{word}[{sense}]"

    def as_html(word: str, verb: TaggedVerb) -> str:
        title = html.escape(f"{verb.sense or verb.source} ({verb.probability:.0%}) {verb.gloss}")
        return f'<mark title="{title}">{html.escape(word)}<sub>{html.escape(label(verb))}</sub></mark>'

    if kind == "text":
        return "".join(f"{_inline(tagged, printable, as_text)}\n" for tagged in sentences)
    if kind == "html":
        return "".join(f"<p>{_inline(tagged, html.escape, as_html)}</p>\n" for tagged in sentences)
    if kind == "conllu":
        from verbwsd.reports.conllu_text import conllu_text

        return "".join(conllu_text(tagged, style.coarse, style.ids) for tagged in sentences)
    return "".join(_encode(verb.to_dict()) + "\n" for tagged in sentences for verb in tagged.verbs)


def _inline(tagged: TaggedSentence, plain: Callable[[str], str], marked: Callable[[str, TaggedVerb], str]) -> str:
    sentence, pieces, done = tagged.sentence, [], 0
    for verb in tagged.verbs:
        start, end = sentence.position(verb.start), sentence.position(verb.end)
        pieces += [plain(sentence.text[done:start]), marked(sentence.text[start:end], verb)]
        done = end
    return " ".join("".join([*pieces, plain(sentence.text[done:])]).split())
