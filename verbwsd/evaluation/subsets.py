"""Ways to part instances: by verb, by a column, and into the clusters that statistics resample."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np

from verbwsd.errors import unknown_name
from verbwsd.instances import Instance, head_word
from verbwsd.storage import Array


def verb_of(instance: Instance) -> str:
    return head_word(instance.lemma) if instance.pos == "v" else instance.lemma


_CLUSTER_KEYS: dict[str, Callable[[Instance], Hashable]] = {
    "documents": lambda instance: instance.document or (instance.text,),
    "verbs": verb_of,
}
UNITS = (*_CLUSTER_KEYS, "instances")
_OWN_COLUMNS: dict[str, Callable[[Instance], str]] = {
    "verb": verb_of,
    "lemma": lambda instance: instance.lemma,
    "sense": lambda instance: "|".join(instance.senses),
    "document": lambda instance: instance.document or "",
}


def rows_by(values: Iterable[str]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, value in enumerate(values):
        rows[value].append(row)
    return dict(sorted(rows.items()))


def rows_by_verb(instances: Sequence[Instance]) -> dict[str, list[int]]:
    return rows_by(map(verb_of, instances))


def numbered(values: Iterable[Hashable]) -> Array:
    """
    >>> numbered("abac").tolist()
    [0, 1, 0, 2]
    """
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.intp)


def column_of(instances: Sequence[Instance], column: str, other_names: Iterable[str] = ()) -> list[str]:
    """Each instance's value in a column of its metadata, or its verb, lemma, sense or document.

    Metadata that differs only in letter case or outer spaces takes the spelling that comes first.
    """
    names = {name.lower(): name for instance in instances for name in instance.metadata}
    if name := names.get(column.lower()):
        spellings: dict[str, str] = {}
        values = (instance.metadata.get(name, "").strip() for instance in instances)
        return [spellings.setdefault(value.casefold(), value) or "(none)" for value in values]
    if column.lower() in _OWN_COLUMNS:
        return [_OWN_COLUMNS[column.lower()](instance) or "(none)" for instance in instances]
    raise unknown_name("column", column, {*names.values(), *_OWN_COLUMNS, *other_names})


def check_unit(unit: str) -> None:
    if unit not in UNITS:
        raise unknown_name("unit to resample", unit, UNITS)


def clusters_of(instances: Sequence[Instance], unit: str) -> tuple[str, Array]:
    """The unit that can be resampled, and each instance's cluster.

    Where there is only one verb, documents stand in; where there is only one document, its contexts do.
    Instances that name no document stay together if they share their context.
    """
    check_unit(unit)
    clusters = np.arange(len(instances)) if unit == "instances" else numbered(map(_CLUSTER_KEYS[unit], instances))
    if unit == "verbs" and not clusters.any():
        return clusters_of(instances, "documents")
    if unit == "documents" and not (clusters.any() and any(instance.document for instance in instances)):
        unit, clusters = "contexts", numbered(instance.text for instance in instances)
    if unit == "contexts" and clusters.max() in (0, len(instances) - 1):
        return clusters_of(instances, "instances")
    return unit, clusters
