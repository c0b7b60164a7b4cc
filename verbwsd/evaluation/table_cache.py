"""Keep an experiment's feature tables in the cache, since a corpus is seldom experimented on only once."""

import io
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from verbwsd.cache import remembered
from verbwsd.features.extraction import Extractor, extract_together
from verbwsd.features.registry import BUILT_IN
from verbwsd.features.table import KEYS, FeatureTable, Wording
from verbwsd.instances import Instance
from verbwsd.parallel import Runtime
from verbwsd.storage import Array, digest

_MOST_INSTANCES = 20_000  # Larger tables would push the parses, which cost more, out of the cache.
_PARTS = ("data", "indices", "indptr")


def tables_of(extractors: Sequence[Extractor], instances: Sequence[Instance], runtime: Runtime) -> list[FeatureTable]:
    """A table for each extractor. Blocks that are the same in several are held once."""
    tables = _remembered(extractors, instances, runtime)
    for table in tables[1:]:
        for name in table.sparse.keys() & tables[0].sparse.keys():
            own, first = table.sparse[name], tables[0].sparse[name]
            if all(np.array_equal(getattr(own, part), getattr(first, part)) for part in _PARTS):
                table.sparse[name] = first
    return tables


def _remembered(extractors: Sequence[Extractor], instances: Sequence[Instance], runtime: Runtime) -> list[FeatureTable]:
    # A user's family can change unseen, and benepar can fail for a passing cause.
    is_fixed = all(group.name in BUILT_IN for extractor in extractors for group in extractor.groups)
    if not (runtime.cache and is_fixed and len(instances) <= _MOST_INSTANCES) or extractors[0].parser.gives_trees:
        return extract_together(extractors, instances, runtime)
    targets = [(instance.text, instance.start, instance.end, instance.lemma, instance.pos) for instance in instances]
    recipes = {_recipe(extractor): extractor for extractor in extractors}

    def extract(missing: list[str]) -> list[bytes]:
        return list(map(_to_bytes, extract_together([recipes[recipe] for recipe in missing], instances, runtime)))

    maker = f"table {_code_stamp()} {digest(json.dumps(targets).encode())}"
    return list(map(_from_bytes, remembered(maker, list(map(_recipe, extractors)), extract)))


def _recipe(extractor: Extractor) -> str:
    groups = [(group.name, group.weight) for group in extractor.groups]
    return json.dumps([groups, extractor.role, extractor.parser.name, extractor.encoder, extractor.prepare()])


@cache
def _code_stamp() -> str:
    """Changes with any file of the package, so that a table never outlives the rules that made it."""
    files = sorted(path for path in Path(__file__).parents[1].rglob("*.*") if path.suffix != ".pyc")
    return digest(repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]).encode())


def _to_bytes(table: FeatureTable) -> bytes:
    arrays: dict[str, Any] = {
        "fingerprints": table.fingerprints,
        "words": np.frombuffer(json.dumps([table.wordings, table.multiwords]).encode(), np.uint8),
    }
    arrays |= {f"{part} {name}": getattr(block, part) for name, block in table.sparse.items() for part in _PARTS}
    for field in ("dense", "vectors", "measures"):
        arrays |= {f"{field} {name}": values for name, values in getattr(table, field).items()}
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def _from_bytes(stored: bytes) -> FeatureTable:
    arrays = dict(np.load(io.BytesIO(stored), allow_pickle=False))

    def named(field: str) -> dict[str, Array]:
        return {key.partition(" ")[2]: values for key, values in arrays.items() if key.startswith(f"{field} ")}

    wordings, multiwords = json.loads(arrays["words"].tobytes())
    shape = len(multiwords), KEYS
    sparse = {name: csr_array(tuple(arrays[f"{part} {name}"] for part in _PARTS), shape) for name in named("data")}
    wordings = [Wording(words, token, tuple(particles)) for words, token, particles in wordings]
    return FeatureTable(
        arrays["fingerprints"], wordings, multiwords, sparse, named("dense"), named("vectors"), named("measures")
    )
