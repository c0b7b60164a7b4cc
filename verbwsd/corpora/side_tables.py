"""Tables that add to a corpus: metadata by instance id, and glosses by sense."""

from dataclasses import replace
from pathlib import Path

from verbwsd.corpora.columns import CORPUS_COLUMNS, Names, header_score, records
from verbwsd.corpora.grids import read_grid
from verbwsd.errors import InputError, preview
from verbwsd.instances import Corpus, normal_lemma
from verbwsd.lexicon.keys import normal_label

_GLOSS_COLUMNS: Names = {
    "sense": CORPUS_COLUMNS["sense"],
    "gloss": ("gloss definition", "description"),
    "lemma": CORPUS_COLUMNS["lemma"],
}


def _records(path: Path, names: Names, needed: list[str]) -> list[tuple[dict[str, str], dict[str, str]]]:
    return records(read_grid(path, header_score(names, {})), names, needed)


def with_metadata(corpus: Corpus, path: Path) -> Corpus:
    rows = {cells["id"]: others for cells, others in _records(path, {"id": CORPUS_COLUMNS["id"]}, ["id"])}
    if missing := [instance.id for instance in corpus if instance.id not in rows]:
        raise InputError(f"{path}: no row for {len(missing)} instances of {corpus.name}: {preview(missing)}")
    return corpus.holding(replace(instance, metadata={**instance.metadata, **rows[instance.id]}) for instance in corpus)


def read_glosses(path: Path) -> dict[str, str]:
    """Glosses under `lemma|sense`, where the lemma is empty if the table has no such column."""
    return {
        f"{normal_lemma(cells.get('lemma', ''))}|{normal_label(cells['sense'])}": cells["gloss"]
        for cells, _ in _records(path, _GLOSS_COLUMNS, ["sense", "gloss"])
    }
