"""Fetch or take over the resources now, and look after the cache."""

from pathlib import Path

from verbwsd.errors import InputError
from verbwsd.inventories import frame_texts
from verbwsd.lexicon import frames, vectors, wordnet
from verbwsd.progress import log
from verbwsd.resources import nltk_data, public_corpora, spacy_models
from verbwsd.resources.installing import installing
from verbwsd.results.summaries import Installation
from verbwsd.storage import home


def setup(source: str | Path | None = None) -> Installation:
    """Fetch and compile what training and tagging need, so that later calls work offline.

    Args:
        source: A file or folder to take resources from first: NLTK's corpora (an `nltk_data` folder, or zip files),
            spaCy's pipelines (folders, .whl or .tar.gz), PropBank's and VerbNet's archives, and the published
            files of the corpora known by name.

    Returns:
        Where the resources lie, and under "taken" the names of those found in `source`.

    >>> setup()["wordnet"]
    '3.0'
    """
    taken = [] if source is None else _take(Path(source))
    pipeline = spacy_models.spacy_pipeline(spacy_models.DEFAULT)
    semcor = nltk_data.nltk_corpus("semcor")
    frames.allowed_complements("keep")
    vectors.matrix()
    frame_texts.propbank_texts()  # Without these two, only definitions are missing, so a failure is just noted.
    frame_texts.verbnet_texts()
    found = {"home": home(), "pipeline": pipeline, "semcor": semcor, "wordnet": wordnet.version()}
    return Installation({"kind": "setup", **{name: str(value) for name, value in found.items()}, "taken": taken})


def _take(source: Path) -> list[str]:
    if not source.exists():
        raise InputError(f"{source}: no such file or folder")
    offered = [source.resolve(), *(sorted(source.resolve().rglob("*")) if source.is_dir() else ())]
    with installing() as scratch:
        taken = nltk_data.install_found(offered, scratch) + spacy_models.install_found(offered, scratch)
        taken += public_corpora.install_found(offered)
    taken += frame_texts.install_found(source)
    if not taken:
        raise InputError(f"{source}: holds no NLTK corpus, spaCy pipeline or public corpus that verbwsd uses")
    log.info("Took %s from %s", ", ".join(taken), source)
    return taken
