"""Train a model, or update one."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from verbwsd.corpora.corrections import workbooks_with_dictionary
from verbwsd.corpora.dictionaries import read_dictionary
from verbwsd.corpora.labels import check_labels
from verbwsd.corpora.reading import FilePath, labelled, read_corpus
from verbwsd.errors import InputError, preview
from verbwsd.instances import Corpus
from verbwsd.inventories.base import SenseInventory
from verbwsd.inventories.dictionary import Dictionary
from verbwsd.inventories.labels import Labels
from verbwsd.inventories.own_senses import merged
from verbwsd.inventories.registry import named
from verbwsd.model.labels import qualified
from verbwsd.model.model import Model, chosen_model
from verbwsd.model.pipeline import train_model
from verbwsd.model.settings import choose_settings
from verbwsd.parallel import Runtime
from verbwsd.progress import log
from verbwsd.storage import check_destination, holding
from verbwsd.tagging.tagged import lemma_set


def train(
    *corpora: Any,
    output: FilePath | None = None,
    update: Model | FilePath | None = None,
    glosses: Any = None,
    inventory: str | SenseInventory | None = None,
    preset: str = "default",
    add: str | Iterable[str] = (),
    without: str | Iterable[str] = (),
    parser: str | None = None,
    encoder: str | None = None,
    seed: int = 0,
    dropout: float = 0.0,
    regularisation: float | None = None,
    key: FilePath | None = None,
    sensemap: FilePath | None = None,
    verbs: str | Iterable[str] | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    marks: bool = True,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> Model:
    """Train a model on labelled corpora, on a dictionary, or on both.

    Args:
        corpora: Anything that `read_corpus` takes.
        output: A folder to save the model in.
        update: A model, its folder or a ready model's name. Its settings and its other verbs are kept.
        glosses: The dictionary: a sheet or a DataFrame with a row for each sense, or a `SenseInventory`.
        inventory: The inventory that the labels are from: `wordnet`, `propbank`, `verbnet`, a plug-in's name, or
            `labels` for none. By default the labels show it.
        preset: `paper`, `linguistic`, `default` or `neural`.
        add: Feature families or groups to add to the preset's.
        without: Those to leave out.
        parser: `sm`, `md`, `lg`, `trf`, a spaCy package or folder, or `benepar[:MODEL]`.
        encoder: A frozen encoder's hub id or folder. It switches the `encoder` family on.
        seed: Decides the folds. The same input and seed give the same model.
        dropout: The share of instances that are also trained on without their parse.
        regularisation: scikit-learn's C. By default cross-validation chooses it.
        key: A file with the corpora's answers.
        sensemap: A file with coarse groups.
        verbs: Only these lemmas.
        columns: A table's column for each role, as in `{"text": "Beleg"}`.
        sheet: The sheet of a workbook.
        marks: Whether to keep a corpus's phrasal marks.
        jobs: The number of workers. By default, one for each core.
        cache: Whether to use and keep cached analyses.
        scheduler: The address of a Dask scheduler to run on.

    Example:
        >>> import pandas as pd
        >>> sheet = pd.DataFrame({"headword": "run", "sense": ["1", "2"], "definition": ["move fast", "manage"]})
        >>> train(glosses=sheet).predict(["She [runs] a bakery."])[0].sense
        '2'
    """
    if not corpora and glosses is None:
        raise InputError("name a corpus to train on, or a dictionary with --glosses")
    if not corpora and (key is not None or sensemap is not None):
        raise InputError("a key or a sense map belongs to a corpus; with a dictionary alone, leave it out")
    verbs = lemma_set(verbs)  # An iterator would be spent on the first corpus.
    settings = choose_settings(
        preset, add=add, without=without, parser=parser, encoder=encoder, seed=seed, dropout=dropout,
        regularisation=regularisation,
    )  # fmt: skip
    if update is not None and (settings != choose_settings() or inventory):
        raise InputError("an updated model keeps its own settings; leave out the preset, groups, parser and seed")
    if output is not None:
        check_destination(Path(output))
    runtime = Runtime(jobs, cache, scheduler)
    read = [
        labelled(
            read_corpus(source, key=key, sensemap=sensemap, verbs=verbs, columns=columns, sheet=sheet, marks=marks)
        )
        for source in corpora
    ]
    check_labels(*read)
    glosses = carried_dictionary(corpora) if glosses is None else glosses
    # With no corpus, the options for reading are the dictionary's.
    dictionary = dictionary_for(read, glosses, **({} if read else {"columns": columns, "sheet": sheet}))
    if verbs and isinstance(dictionary, Dictionary):
        dictionary = dictionary.only(verbs)
        if not read and not any(dictionary.entries()):
            raise InputError(f"the dictionary has no sense of {preview(sorted(verbs))}")
    listed = named(inventory) if isinstance(inventory, str) and inventory != "labels" else inventory
    # Another update of the same folder waits, so that neither loses the other's verbs.
    with holding(Path(output)) if update is not None and output is not None else nullcontext():
        base = None if update is None else chosen_model(update)
        if base:
            settings = replace(base.settings, regularisation=base.regularisation)
        model = train_model(read, Labels() if isinstance(listed, str) else listed, dictionary, settings, runtime, base)
        if output is not None:
            model.save(output)
    return model


def carried_dictionary(corpora: Iterable[Any]) -> Dictionary | None:
    """The dictionary that the workbooks among `corpora` carry along. Where they differ, the last one counts."""
    given = (Path(source) for source in corpora if isinstance(source, str | os.PathLike))
    paths = [path for source in given for path in workbooks_with_dictionary(source)]
    dictionaries = [read_dictionary(path) for path in paths]
    if whole := merged(dictionaries):
        for path, dictionary in zip(paths[:-1], dictionaries, strict=False):
            senses = (sense for entry in dictionary.entries() for sense in dictionary.senses(entry))
            if outdated := [
                qualified(sense)
                for sense in senses
                if dictionary.definition(sense) not in ("", whole.definition(sense))
            ]:
                log.warning("%s: a later workbook's definition is used for %s", path, preview(outdated))
    return whole


def dictionary_for(corpora: Sequence[Corpus], glosses: Any, **layout: Any) -> SenseInventory | None:
    """The dictionary in `glosses`. A sense that has no headword there belongs to the lemmas that `corpora` give it."""
    if glosses is None or isinstance(glosses, SenseInventory):
        return glosses
    labels: dict[str, dict[str, None]] = defaultdict(dict)
    for corpus in corpora:
        for instance in corpus:
            labels[instance.lemma] |= dict.fromkeys(instance.senses)
    return read_dictionary(glosses, labels=labels or None, **layout)
