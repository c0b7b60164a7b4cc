"""Commands that train, use and look into models."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import verbwsd
from verbwsd.cli.app import command
from verbwsd.cli.options import (
    AsJson,
    By,
    CorpusName,
    FeatureChoice,
    Glosses,
    ModelFolder,
    NoCache,
    OutputFile,
    Reading,
    Resample,
    Running,
    Seed,
    Showing,
    Training,
    check_output,
    keywords,
    write_output,
)
from verbwsd.errors import InputError
from verbwsd.progress import log

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from verbwsd.instances import Instance, Prediction
    from verbwsd.inventories.base import SenseInventory

Sentence = Annotated[str, Argument(help="A sentence with its verb in [brackets].")]
Lemma = Annotated[str | None, Option(help="The verb's lemma, where its form leaves doubt.")]
AnswerFormat = Annotated[
    str | None,
    Option("--format", metavar="NAME", help="key, jsonl, json, csv, tsv, xlsx or parquet.  [default: by -o]"),
]


@command
def train(
    corpora: Annotated[list[str] | None, Argument(metavar="CORPUS", help="Files, folders or known names.")] = None,
    *,
    output: Annotated[Path | None, Option("--output", "-o", metavar="MODEL", help="The folder to save in.")] = None,
    update: Annotated[Path | None, Option(metavar="MODEL", help="Add to or retrain verbs of this model.")] = None,
    glosses: Glosses = None,
    inventory: Annotated[
        str | None, Option(metavar="NAME", help="wordnet, propbank, verbnet or labels.  [default: by the labels]")
    ] = None,
    as_json: AsJson = False,
    reading: Reading,
    training: Training,
    running: Running,
) -> None:
    """Train on labelled text, a dictionary or both, and print held-out accuracy."""
    if not (output or (update and update.exists())):  # A ready model cannot be changed in place.
        raise InputError("name the model's folder with -o MODEL")
    options = keywords(reading, training, running)
    model = verbwsd.train(
        *corpora or (), output=output or update, update=update, glosses=glosses, inventory=inventory, **options
    )
    Showing(as_json).show(verbwsd.inspect(model))
    log.info("Saved the model in %s", output or update)


@command
def evaluate(
    model: ModelFolder,
    corpus: CorpusName,
    *,
    by: By = None,
    resample: Resample = "documents",
    seed: Seed = 0,
    reading: Reading,
    running: Running,
    showing: Showing,
) -> None:
    """Score a model on a labelled corpus."""
    showing.show(verbwsd.evaluate(model, corpus, by=by, resample=resample, seed=seed, **keywords(reading, running)))


@command
def predict(
    model: ModelFolder,
    corpus: CorpusName,
    *,
    output: OutputFile = None,
    kind: AnswerFormat = None,
    as_json: AsJson = False,
    reading: Reading,
    running: Running,
) -> None:
    """Write a model's answers for a corpus."""
    kind = answer_format(output, kind, as_json)
    loaded, instances = verbwsd.load(model), verbwsd.read_corpus(corpus, **reading.keywords())
    predictions = verbwsd.predict(loaded, instances, **running.keywords())
    write_answers(output, kind, instances, predictions, loaded.gloss, loaded.inventory)


def answer_format(output: Path | None, kind: str | None, as_json: bool) -> str:
    from verbwsd.reports.output_names import format_for
    from verbwsd.reports.sheets import SHEETS

    check_output(output)
    return format_for(output, kind, ["key", *SHEETS], as_json=as_json)


def write_answers(
    output: Path | None,
    kind: str,
    instances: "Sequence[Instance]",
    predictions: "Sequence[Prediction]",
    gloss: "Callable[[str, str], str]",
    inventory: "SenseInventory | None" = None,
) -> None:
    from verbwsd.reports import notes, records

    write_output(output, [records.answers(instances, predictions, gloss, kind, inventory)])
    overlap = sum(answer.overlaps_background for answer in predictions)
    log.info(notes.sources_note(Counter(answer.source for answer in predictions), overlap))


@command
def features(
    sentence: Sentence,
    *,
    lemma: Lemma = None,
    tree: Annotated[bool, Option("--tree", help="Draw the tree, with the selected words.")] = False,
    selector: Annotated[str, Option(metavar="NAME", help="window, depend, ptree or dtree.")] = "ptree",
    no_cache: NoCache = False,
    choice: FeatureChoice,
    showing: Showing,
) -> None:
    """Show the arguments and features of one sentence."""
    groups = choice.keywords()
    showing.show(
        verbwsd.extract_features(sentence, lemma=lemma, tree=tree, selector=selector, cache=not no_cache, **groups)
    )


@command
def explain(
    model: ModelFolder, sentence: Sentence, *, lemma: Lemma = None, no_cache: NoCache = False, showing: Showing
) -> None:
    """Show why a model picks its sense for one sentence."""
    showing.show(verbwsd.explain(model, sentence, lemma=lemma, cache=not no_cache))


@command
def inspect(
    subject: Annotated[str, Argument(metavar="CORPUS|MODEL")],
    *,
    against: Annotated[str | None, Option(metavar="CORPUS", help="Count the overlap with this corpus.")] = None,
    reading: Reading,
    showing: Showing,
) -> None:
    """Summarise a corpus or a model."""
    showing.show(verbwsd.inspect(subject, against=against, **reading.keywords()))
