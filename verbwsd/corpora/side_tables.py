"""A table that adds metadata to a corpus, by instance id."""

from dataclasses import replace
from pathlib import Path

from verbwsd.corpora.columns import CORPUS_COLUMNS, header_score, records
from verbwsd.corpora.grids import read_grid
from verbwsd.errors import InputError, preview
from verbwsd.instances import Corpus


def with_metadata(corpus: Corpus, path: Path) -> Corpus:
    names = {"id": CORPUS_COLUMNS["id"]}
    rows = {cells["id"]: others for cells, others in records(read_grid(path, header_score(names, {})), names, ["id"])}
    if missing := [instance.id for instance in corpus if instance.id not in rows]:
        raise InputError(f"{path}: no row for {len(missing)} instances of {corpus.name}: {preview(missing)}")
    return corpus.holding(replace(instance, metadata={**instance.metadata, **rows[instance.id]}) for instance in corpus)
