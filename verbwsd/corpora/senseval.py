"""Senseval lexical-sample files. As published they are not well-formed XML, so they are read tag by tag."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from verbwsd.corpora.markup import refuse_entities
from verbwsd.corpora.options import Problems, ReadOptions, part_of_speech
from verbwsd.errors import InputError
from verbwsd.instances import Instance, normal_lemma
from verbwsd.lexicon.keys import key_lemma, normal_label

_ATTRIBUTES = r"""((?:"[^"<]*"|'[^'<]*'|[^<>"'])*+)"""
_STRUCTURE = re.compile(rf"<(/?)(corpus|lexelt|instance)\b{_ATTRIBUTES}>", re.IGNORECASE)
_ANSWER = re.compile(rf"<answer\b{_ATTRIBUTES}>", re.IGNORECASE)
_CONTEXT = re.compile(r"<(/?)context\b[^<>]*>", re.IGNORECASE)
_HEAD = re.compile(rf"<(/?)head\b{_ATTRIBUTES}>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_ATTRIBUTE = re.compile(r"""\b([\w:]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/]+))""")
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_ENTITY = re.compile(r"&(#?\w+) ?;")
_ODD_GAP = re.compile(r"\s(?:\s+|(?<![ \n]))")  # any but one space or one line end
_BNC_ENTITIES = {"bquo": '"', "equo": '"', "rehy": "-", "ins": '"', "ft": "'"}
_FEW_SOURCES = 10  # So few values of `docsrc` name corpora ("BNC"), not documents.


def read(path: Path, text: str, options: ReadOptions) -> list[Instance]:
    refuse_entities(path, text)
    text = _HIDDEN.sub(lambda found: html.escape(found[1]) if found[1] else "\n" * found[0].count("\n"), text)
    problems = Problems(path)
    instances = []
    for line, lexelt, attributes, body in _records(text, problems):
        lemma, pos = split_item(lexelt.get("item", ""))
        pos = pos or part_of_speech(lexelt.get("pos", "")) or options.pos or "v"
        if not lemma:
            problems.add(f"line {line}", "the instance is not inside a <lexelt item=…>")
        elif options.wants(lemma, pos):
            with problems.at(f"line {line}"):
                instances.append(_instance(lemma, pos, _attributes(attributes), body))
    problems.raise_any()
    # Where a file marks its phrasal verbs, an unmarked head is known to be the plain verb.
    marks_phrasals = bool(re.search(r"\ssats\s*=", text))
    names_documents = len({instance.metadata.get("docsrc") for instance in instances}) > _FEW_SOURCES
    return [
        replace(
            instance,
            entry=instance.entry or (instance.lemma if marks_phrasals else None),
            document=re.sub(r"(?<=^bnc_\w{3})_\d+$", "", instance.metadata.get("docsrc", "")) or None
            if names_documents
            else None,
        )
        for instance in instances
    ]


def split_item(item: str) -> tuple[str, str | None]:
    """
    >>> split_item("call.v"), split_item("serve-v"), split_item("call")
    (('call', 'v'), ('serve', 'v'), ('call', None))
    """
    match = re.fullmatch(r"(.+)[.-]([nvajr])", item := normal_lemma(item))
    return (match[1], part_of_speech(match[2])) if match else (item, None)


def _records(text: str, problems: Problems) -> Iterator[tuple[int, dict[str, str], str, str]]:
    """Each instance's line, its lexelt's attributes, its own attributes and its content."""
    lexelt: dict[str, str] = {}
    opened: dict[str, tuple[int, re.Match[str]]] = {}
    line, counted = 1, 0
    for tag in _STRUCTURE.finditer(text):
        line, counted = line + text.count("\n", counted, tag.start()), tag.start()
        closes, name = bool(tag[1]), tag[2].lower()
        if instance := opened.pop("instance", None):
            if closes and name == "instance":
                yield instance[0], lexelt, instance[1][3], text[instance[1].end() : tag.start()]
                continue
            problems.add(f"line {instance[0]}", "<instance> is never closed")
        if not closes:
            opened[name] = line, tag
        elif not opened.pop(name, None):
            problems.add(f"line {line}", f"</{name}> closes nothing")
        if name == "lexelt":
            lexelt = _attributes(tag[3])
    for name, (line, _) in opened.items():
        problems.add(f"line {line}", f"<{name}> is never closed; is the file cut short?")


def _instance(lemma: str, pos: str, attributes: dict[str, str], body: str) -> Instance:
    id = attributes.pop("id", "").strip()
    if not id:
        raise InputError("the instance has no id")
    parts = _CONTEXT.split(body)
    if parts[1::2] != ["", "/"]:
        raise InputError(f"instance {id} needs exactly one <context>…</context>")
    pieces = _HEAD.split(parts[2], maxsplit=2)  # Of several heads, the first is the target.
    if pieces[1::3] != ["", "/"]:
        raise InputError(f"instance {id} has no <head>…</head> in its context")
    before, word, after = _plain(pieces[0]).lstrip(), _plain(pieces[3]).strip(), _plain(pieces[6]).rstrip()
    # Some heads touch their neighbours: <head>Art</head>you.
    before += " " if before[-1:].isalnum() and word[:1].isalnum() else ""
    after = f" {after}" if after[:1].isalnum() else after
    answers = (_attributes(answer).get("senseid", "") for answer in _ANSWER.findall(parts[0] + parts[4]))
    senses = tuple(dict.fromkeys(filter(None, map(normal_label, answers))))
    entry = _phrasal_mark(_attributes(pieces[2]).get("sats", ""), lemma)
    span = len(before), len(before) + len(word)
    return Instance(id, before + word + after, *span, lemma, senses, entry, pos, None, attributes)


def _phrasal_mark(satellites: str, lemma: str) -> str | None:
    """The entry that a satellite's id spells out: `wash_one-s_hands.028:0`."""
    entry = key_lemma(satellites.strip().partition(".")[0].lower())
    return entry if lemma in entry.split("_") else None


def _attributes(source: str) -> dict[str, str]:
    return {name.lower(): html.unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(source)}


def _character(entity: re.Match[str]) -> str:
    written = f"&{entity[1][:12]};"
    character = _BNC_ENTITIES.get(entity[1]) or html.unescape(written)
    return entity[1] if character == written else character


def _plain(markup: str) -> str:
    text = _ENTITY.sub(_character, _TAG.sub("", markup))
    return _ODD_GAP.sub(lambda gap: "\n" if "\n" in gap[0] else " ", text)
