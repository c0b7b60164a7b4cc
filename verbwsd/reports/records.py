"""Predictions and suggestions as key files, JSON Lines and sheets."""

import io
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from verbwsd.corpora.answers import escape_label
from verbwsd.corpora.targets import mark
from verbwsd.errors import InputError, preview
from verbwsd.instances import Instance, Prediction
from verbwsd.inventories.base import SenseInventory
from verbwsd.reports.correction_workbook import write_workbook
from verbwsd.reports.sheets import write_rows


def answers(
    instances: Sequence[Instance],
    predictions: Sequence[Prediction],
    gloss: Callable[[str, str], str],
    kind: str,
    inventory: SenseInventory | None = None,
) -> bytes:
    """A file of answers. A workbook is made for correcting, with the senses and the dictionary of `inventory`."""
    if kind == "key":
        return _key_file(instances, predictions)
    pairs = list(zip(instances, predictions, strict=True))
    records = [
        _record(instance, answer, gloss(instance.lemma, answer.sense) if answer.sense else "")
        for instance, answer in pairs
    ]
    if kind != "xlsx":
        return sheet(records, kind)
    offered: dict[str, dict[str, float]] = defaultdict(dict)
    for instance, answer in pairs:
        offered[instance.lemma].update(answer.ranking)
    write_workbook(file := io.BytesIO(), list(zip(instances, records, strict=True)), offered, gloss, inventory)
    return file.getvalue()


def _key_file(instances: Sequence[Instance], predictions: Sequence[Prediction]) -> bytes:
    """Senseval's layout, with a comment on answers that no verb model gave; for all-words sets, their own."""
    repeated = [id for (_, id), count in Counter((line.lemma, line.id) for line in instances).items() if count > 1]
    if repeated:
        raise InputError(f"a key file needs distinct ids, and these repeat: {preview(repeated)}; use --format csv")
    lines = []
    for instance, prediction in zip(instances, predictions, strict=True):
        fields = [escape_label(instance.id), escape_label(prediction.sense or "")]
        if set(instance.metadata) != {"dataset"}:
            fields = [escape_label(instance.lemma), *fields]
            fields += [f"!! {prediction.source}"] if prediction.source != "model" else []
            lines.append(" ".join(fields) if prediction.sense else f"!! no answer: {' '.join(fields[:2])}")
        elif prediction.sense:  # The all-words scorer knows no comments.
            lines.append(" ".join(fields))
    return "".join(f"{line}\n" for line in lines).encode()


def _record(instance: Instance, prediction: Prediction, gloss: str) -> dict[str, Any]:
    """The user's own columns come back, under another name only where one of ours has theirs."""
    record = {
        "id": instance.id,
        "sentence": mark(instance.text, instance.start, instance.end),
        "lemma": instance.lemma,
        "sense": "|".join(instance.senses),
        "predicted": prediction.sense,
        "probability": round(prediction.probability, 4),
        "gloss": gloss,
        "answered_by": prediction.source,
        "runner-up": prediction.ranking[1][0] if len(prediction.ranking) > 1 else None,
        "fit": prediction.fit and round(prediction.fit, 4),
        **({"document": instance.document} if instance.document else {}),
    }
    return record | {f"input {name}" if name in record else name: value for name, value in instance.metadata.items()}


def sheet(records: Sequence[Mapping[str, Any]], kind: str) -> bytes:
    header = list(dict.fromkeys(name for record in records for name in record))
    columns = {
        name: float if any(isinstance(record.get(name), float) for record in records) else str for name in header
    }
    write_rows(file := io.BytesIO(), kind, columns, [[[record.get(name) for name in header] for record in records]])
    return file.getvalue()
