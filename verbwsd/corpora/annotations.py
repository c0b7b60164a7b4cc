"""Exports of annotation tools (doccano, Label Studio, Prodigy): labelled spans, choices and verdicts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

from verbwsd.corpora.columns import plain_name
from verbwsd.corpora.grids import Grid, from_records
from verbwsd.corpora.json_records import cell_text, nested_value
from verbwsd.errors import InputError
from verbwsd.instances import Instance
from verbwsd.progress import log

_ENVELOPES = ("task", "data", "meta", "metadata")
_SPAN_COLUMNS = ("annotations", "completions", "result", "entities", "spans", "label", "labels", "span", "target")
_NOT_LABELS = frozenset({"tokens", "predictions", "drafts", "options", "relations", "versions", "comments"})
_VERDICT = re.compile(r"(accept|reject|ignor|skipp?)(?:e|ed)?|")
_ONLY_MARKS = frozenset("verb v target predicate keyword highlight hit head word".split())  # labels that are no sense
_ANNOTATOR_COLUMNS = frozenset({"annotationid", "annotator", "annotatorid", "sessionid", "inputhash"})
_LABEL_FIELDS = ("choices", "taxonomy", "labels", "label")


class Mark(NamedTuple):
    """What one annotator said of a span, or with empty offsets, of the whole text."""

    start: str
    end: str
    word: str
    senses: tuple[str, ...]


def opened(record: Mapping[str, Any]) -> dict[str, Any]:
    """A record with the fields of its `data` and `meta` objects among its own."""
    fields = dict(record)
    for name in _ENVELOPES:
        value = fields.get(name)
        if isinstance(inner := nested_value(value) if isinstance(value, str) else value, dict):
            del fields[name]
            inner = {str(key): item for key, item in inner.items()}
            fields = fields | inner if name in ("task", "data") else inner | fields
    return fields


def unwrapped(grid: Grid) -> Grid:
    """A table without its envelopes, and without the rows that an annotator turned down."""
    if any(name in _ENVELOPES for name in grid.header) and all(len(row) <= len(grid.header) for _, row in grid.rows):
        records = [(number, dict(zip(grid.header, row, strict=False))) for number, row in grid.rows]
        flat = [(number, opened(record)) for number, record in records]
        grid = grid if flat == records else from_records(grid.source, flat, grid.unit)
    for at, name in enumerate(grid.header):
        if plain_name(name) in ("answer", "verdict"):
            grid = _accepted(grid, at)
    return grid


def _accepted(grid: Grid, at: int) -> Grid:
    """The accepted rows, if the column `at` holds verdicts."""
    verdicts = [_VERDICT.fullmatch("".join(row[at : at + 1]).strip().lower()) for _, row in grid.rows]
    if not all(verdicts) or not any(verdict and verdict[1] for verdict in verdicts):
        return grid
    kept = [row for row, verdict in zip(grid.rows, verdicts, strict=True) if verdict and verdict[1] == "accept"]
    if len(kept) < len(grid.rows):
        log.warning("%s: %d rows were not accepted, and are left out", grid.source, len(grid.rows) - len(kept))
    return replace(grid, header=[*grid.header[:at], "", *grid.header[at + 1 :]], rows=kept)


def span_column(grid: Grid, roles: Mapping[str, int]) -> int | None:
    """The column that holds labelled spans or whole annotations, if there is one."""
    names = [plain_name(name) for name in grid.header]
    usual = [names.index(name) for name in _SPAN_COLUMNS if name in names]
    others = [at for at, name in enumerate(names) if name not in _NOT_LABELS and at not in roles.values()]
    for at in dict.fromkeys([roles.get("sense", -1), *usual, *others]):
        found = (_items(row[at], names[at] == "span") for _, row in grid.rows if 0 <= at < len(row))
        if any(items and _is_annotation(items[0]) for items in found):
            return at
    return None


def _items(cell: str, may_be_pair: bool = True) -> list[Any]:
    """A cell's list of annotations; a single span makes a list of one."""
    value = nested_value(cell) or []
    is_single = not isinstance(value, list) or (may_be_pair and _is_annotation(value))
    return [value] if is_single else value


def _is_annotation(item: Any) -> bool:
    if isinstance(item, dict):
        return not {"start", "start_offset", "result", "value"}.isdisjoint(item)
    return isinstance(item, list) and len(item) >= 2 and all(str(offset).isdigit() for offset in item[:2])


def token_marks(tokens: Sequence[str], cell: str) -> list[Mark] | None:
    """The marks of a cell that has a label or an `O` for each token; None for any other cell."""
    labels = nested_value(cell)
    if not (isinstance(labels, list) and len(labels) == len(tokens)):
        return None
    labels = [re.sub(r"^(?:O|[-_]|[IE]-.*)$|^[BS]-", "", cell_text(label)) for label in labels]
    starts = accumulate((len(token) + 1 for token in tokens), initial=0)
    marks = [
        Mark(str(start), str(start + len(token)), token, (label,))
        for start, token, label in zip(starts, tokens, labels, strict=False)
        if label
    ]
    return marks if len(marks) < len(tokens) else None


def marks_in(cell: str) -> list[Mark]:
    """The marks of every annotator, in the order of the file."""
    items = _items(cell)
    if not all(map(_is_annotation, items)):
        raise InputError(f"expected a list of spans, each with a start, an end and a label; found {cell[:60]!r}")
    annotations = [item for item in items if isinstance(item, dict) and "result" in item]
    if not annotations:
        return _one_annotation(items)
    done = [
        annotation for annotation in annotations if not (annotation.get("was_cancelled") or annotation.get("skipped"))
    ]
    done = [annotation for annotation in done if annotation.get("ground_truth") is True] or done
    results = (annotation["result"] for annotation in done)
    return [mark for result in results if isinstance(result, list) for mark in _one_annotation(result)]


def _one_annotation(items: Sequence[Any]) -> list[Mark]:
    """A choice is the sense, and the span beside it only says where the verb is."""
    labels: dict[tuple[str, str], Mark] = {}
    choices: dict[tuple[str, str], tuple[str, ...]] = {}
    for fields in _fields(items):
        start, end = (cell_text(fields.get(name, fields.get(f"{name}_offset"))) for name in ("start", "end"))
        if not start and fields.keys() & {"start", "start_offset"}:
            raise InputError("a span has no start")
        name = next((name for name in _LABEL_FIELDS if fields.get(name)), "label")
        senses = labels_in(cell_text(fields.get(name)))
        is_choice = name in ("choices", "taxonomy")
        if is_choice:
            if choices.setdefault((start, end), senses) != senses:
                raise InputError("the annotation holds several choices, and any could be the sense")
            senses = ()
        senses = tuple(label for label in senses if label.lower() not in _ONLY_MARKS)
        if start:
            word = fields["text"] if isinstance(fields.get("text"), str) else ""
            known = labels.get((start, end), Mark(start, end, word, ()))
            labels[start, end] = known._replace(senses=known.senses + senses)
    overall = choices.get(("", ""), ())
    if not labels:
        return [Mark("", "", "", overall)] if overall else []
    overall = overall if len({mark.senses for mark in labels.values()}) == 1 else ()
    return [mark._replace(senses=choices.get(span) or overall or mark.senses) for span, mark in labels.items()]


def _fields(items: Sequence[Any]) -> Iterator[Mapping[str, Any]]:
    for item in items:
        if isinstance(item, list):
            yield dict(zip(("start", "end", "label"), item, strict=False))
        elif isinstance(item, dict) and item.get("answer", "accept") == "accept":
            yield item["value"] if isinstance(item.get("value"), dict) else item


def labels_in(cell: str) -> tuple[str, ...]:
    """The labels of a cell that may hold a list, or choices or categories; of a taxonomy's path, the last."""
    value = nested_value(cell)
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        value = value[0]
    if isinstance(value, dict):
        scores = {name: cell_text(score).lower() for name, score in value.items()}
        if set(scores.values()) <= {"0", "0.0", "false", "1", "1.0", "true"}:  # spaCy's categories
            return tuple(name for name, score in scores.items() if score[0] in "1t")
        value = next((value[name] for name in _LABEL_FIELDS if name in value), value)
    if value is None or isinstance(value, str):
        return (cell if value is None else value,) if cell else ()
    labels = [item[-1] if isinstance(item, list) and item else item for item in value]
    if isinstance(value, dict) or any(isinstance(label, dict | list) for label in labels):
        raise InputError(f"{cell[:60]!r} is no label; name the column of labels with --column sense=NAME")
    return tuple(filter(None, map(cell_text, labels)))


def has_annotators(grid: Grid) -> bool:
    """Whether one target may come several times, once for each person who labelled it."""
    return not (_ANNOTATOR_COLUMNS | {"annotations", "completions"}).isdisjoint(map(plain_name, grid.header))


def agreed(instances: Sequence[Instance], source: str) -> list[Instance]:
    """One instance for each target, with the label that most of its annotators chose; none on a tie."""
    by_target: dict[tuple[str, int], list[Instance]] = defaultdict(list)
    for instance in instances:
        by_target[instance.text, instance.start].append(instance)
    merged, tied = [], 0
    for alike in by_target.values():
        votes = Counter(instance.senses for instance in alike if instance.senses)
        (senses, most), (_, next_most) = [*votes.most_common(2), ((), 0), ((), 0)][:2]
        tied += most == next_most > 0
        merged.append(replace(alike[0], senses=senses if most > next_most else ()))
    if tied:
        log.warning("%s: the annotators are evenly split on %d verbs, which get no label", source, tied)
    return merged
