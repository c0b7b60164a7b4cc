"""The sentences of one record: a JSON object, a dict, a table's row or a concordance line."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from verbwsd.corpora import concordances
from verbwsd.corpora.annotations import opened
from verbwsd.corpora.columns import CORPUS_COLUMNS, Names, plain_name
from verbwsd.corpora.json_records import SURROGATE, cell_text, token_texts
from verbwsd.errors import InputError, preview, unknown_name
from verbwsd.tagging.documents import Sentence, sentences_of, token_sentences

TEXT_COLUMNS: Names = {
    "text": (
        "text",
        "sentence",
        "body content fulltext message tweet comment review reviewtext utterance",
        "sentences sent paragraph context example abstract headline title description",
        "tokens words",
    ),
    "id": ("id", "documentid docid instanceid uuid uid idstr", "tweetid messageid commentid reviewid postid"),
    **{role: CORPUS_COLUMNS[role] for role in ("left", "word", "right")},
}


@lru_cache(256)
def _fields(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """The field that plays each role."""
    spelled = {plain_name(name): name for name in reversed(names) if name}
    wanted = {role: " ".join(tiers).split() for role, tiers in TEXT_COLUMNS.items()}
    if all(spelled.keys() & wanted[role] for role in ("left", "word", "right")):
        wanted["text"] = ["text", "sentence"]  # Beside a concordance line, a title is only a note.
    for role, name in chosen:
        if name and plain_name(name) not in spelled:
            raise unknown_name("column", name, filter(None, names))
        wanted[role] = [plain_name(name)]
    found = {role: spelled[name] for role, known in wanted.items() for name in reversed(known) if name in spelled}
    if "text" not in found and not concordances.is_concordance(found):
        there = preview([repr(name[:40]) for name in names if name], 12) or "nothing"
        raise InputError(f"no text among {there}; name its column with --column text=NAME")
    return found


def by_role(record: Any, columns: Mapping[str, str]) -> dict[str, Any]:
    """A record's values by role."""
    if not isinstance(record, Mapping):
        raise InputError("expected an object with a text")
    fields = opened({str(name): value for name, value in record.items()})
    cells = {role: fields[name] for role, name in _fields(tuple(fields), tuple(columns.items())).items()}
    return cells | {"text": fields.get("tokens")} if cells.get("text", "") is None else cells


def record_sentences(cells: Mapping[str, Any], fallback_id: str) -> list[Sentence]:
    """`cells` are by role. A record without an id of its own is called `fallback_id`."""
    document = checked(cell_text(cells.get("id")).strip() or fallback_id)
    if concordances.is_concordance(cells):
        hit = concordances.hit_of(*(checked(cell_text(cells[role])) for role in ("left", "word", "right")))
        return list(_around(hit, document))
    text = cells["text"]
    text = getattr(text, "value", None) or (text.tolist() if hasattr(text, "tolist") else text)
    if isinstance(text, list | tuple):
        return list(token_sentences(document, [checked(" ".join(token_texts(list(text))))]))
    if not isinstance(text, str):
        raise InputError("the text is missing" if not cell_text(text) else f"the text is a {type(text).__name__}")
    return list(sentences_of(document, [checked(text)]))


def checked(text: str) -> str:
    if not text.isascii() and (found := SURROGATE.search(text)):
        raise InputError(f"holds half of a Unicode surrogate pair, at character {found.start()}")
    return text


def _around(hit: concordances.Hit, document: str) -> Iterator[Sentence]:
    for sentence in sentences_of(document, [hit.text]):
        start, end = hit.start - sentence.offset, min(hit.end - sentence.offset, len(sentence.text))
        yield sentence._replace(target=(start, end) if 0 <= start < end else (0, 0))
