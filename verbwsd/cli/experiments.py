"""Commands that score and experiment."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import verbwsd
from verbwsd.cli.app import command
from verbwsd.cli.models import AnswerFormat, answer_format, write_answers
from verbwsd.cli.options import (
    By,
    CorpusName,
    Glosses,
    Reading,
    Resample,
    Running,
    Seed,
    SenseMap,
    Showing,
    Training,
    keywords,
)

Answers = Annotated[Path, Argument(metavar="ANSWERS", help="A system's answer file.")]
Key = Annotated[Path, Argument(metavar="KEY", help="The gold answers.")]
KeyVerbs = Annotated[
    str | None, Option(metavar="A,B", help="Only these lemmas, or 'all' for every verb of a WordNet key.")
]
Train = Annotated[str, Argument(metavar="TRAIN", help="The corpus to train on.")]
Test = Annotated[str | None, Argument(metavar="TEST", help="Without one, TRAIN is cross-validated.")]
TrainKey = Annotated[Path | None, Option(metavar="FILE", help="TRAIN's answers; --key is for TEST.")]
Folds = Annotated[int | None, Option(min=2, metavar="N", help="The number of folds.  [default: 5]")]
Lines = Annotated[int | None, Option(min=0, metavar="N", help="Train on at most N lines a verb; 0 needs --glosses.")]
Metadata = Annotated[Path | None, Option(metavar="FILE", help="A table of metadata by instance id.")]


@dataclass
class Marking:
    sensemap: SenseMap = None
    verbs: KeyVerbs = None
    by: By = None
    metadata: Metadata = None
    resample: Resample = "documents"
    seed: Seed = 0


@dataclass
class Repeating:
    seeds: Annotated[int, Option(min=1, metavar="N", help="Repeat under N seeds; show the mean and range.")] = 1
    resample: Resample = "documents"
    answers: Annotated[Path | None, Option(metavar="FOLDER", help="Write each variant's answers here.")] = None


@command
def score(answers: Answers, key: Key, *, marking: Marking, showing: Showing) -> None:
    """Score an answer file by Senseval's rules."""
    showing.show(verbwsd.score(answers, key, **vars(marking)))


@command
def compare(first: Answers, second: Answers, key: Key, *, marking: Marking, showing: Showing) -> None:
    """Test the difference between two answer files."""
    showing.show(verbwsd.compare(first, second, key, **vars(marking)))


@command
def crossval(
    corpus: CorpusName,
    *,
    folds: Folds = None,
    curve: Annotated[bool, Option("--curve", help="Add a learning curve.")] = False,
    by: By = None,
    glosses: Glosses = None,
    lines: Lines = None,
    repeating: Repeating,
    reading: Reading,
    training: Training,
    running: Running,
    showing: Showing,
) -> None:
    """Cross-validate, and list the labels most likely to be wrong."""
    shared = keywords(reading, training, running) | vars(repeating)
    showing.show(verbwsd.crossval(corpus, folds=folds, curve=curve, by=by, glosses=glosses, lines=lines, **shared))


@command
def ablate(
    train: Train,
    test: Test = None,
    *,
    mode: Annotated[
        str, Option(metavar="NAME", help="leave-one-out, one-alone, cumulative, table1 or selectors.")
    ] = "leave-one-out",
    groups: Annotated[
        str, Option(metavar="A,B+C", help="The families or groups to vary.  [default: all families]")
    ] = "",
    folds: Folds = None,
    train_key: TrainKey = None,
    glosses: Glosses = None,
    lines: Lines = None,
    repeating: Repeating,
    reading: Reading,
    training: Training,
    running: Running,
    showing: Showing,
) -> None:
    """Measure what each feature family or group is worth."""
    shared = keywords(reading, training, running) | vars(repeating)
    showing.show(
        verbwsd.ablate(
            train,
            test,
            mode=mode,
            groups=groups,
            folds=folds,
            train_key=train_key,
            glosses=glosses,
            lines=lines,
            **shared,
        )
    )


@command
def robustness(
    train: Train,
    test: Test = None,
    hard: Annotated[
        str | None, Argument(metavar="HARD", help="A second test corpus; TEST is then the easy one.")
    ] = None,
    *,
    metadata: Metadata = None,
    by: Annotated[str | None, Option(metavar="COLUMN", help="A metadata column, or a built-in measure.")] = None,
    easy: Annotated[str, Option(metavar="A,B", help="The column's easy values.")] = "",
    parts: Annotated[
        str, Option(metavar="A,B", help="Of difficulty, features, degradation and transfer.")
    ] = "difficulty,features,degradation",
    folds: Folds = None,
    train_key: TrainKey = None,
    glosses: Glosses = None,
    lines: Lines = None,
    repeating: Repeating,
    reading: Reading,
    training: Training,
    running: Running,
    showing: Showing,
) -> None:
    """Test on easy and hard text, with poor features, on damaged input and across domains."""
    shared = keywords(reading, training, running) | vars(repeating)
    shared |= {"folds": folds, "train_key": train_key, "glosses": glosses, "lines": lines}
    showing.show(verbwsd.robustness(train, test, hard, metadata=metadata, by=by, easy=easy, parts=parts, **shared))


@command
def replicate(
    train: Train = "senseval2:train",
    test: Annotated[str, Argument(metavar="TEST", help="Senseval-2's test set.")] = "senseval2:test",
    *,
    seed: Seed = 0,
    repeating: Repeating,
    reading: Reading,
    running: Running,
    showing: Showing,
) -> None:
    """Reproduce Tables 1 to 4 of Chen & Palmer (2005)."""
    showing.show(verbwsd.replicate(train, test, seed=seed, **vars(repeating), **keywords(reading, running)))


@command
def knowledge(
    corpus: CorpusName,
    *,
    method: Annotated[
        str | None, Option(metavar="NAME", help="combined (default), or Lu, Huang & Zhu's paper.")
    ] = None,
    selector: Annotated[str | None, Option(metavar="NAME", help="window, depend, ptree or dtree.")] = None,
    sweep: Annotated[bool, Option("--sweep", help="Compare the selectors and vary their parameters.")] = False,
    pos: Annotated[str | None, Option(metavar="NAME", help="Only verbs, or nouns.  [default: all]")] = None,
    parser: Annotated[str | None, Option(metavar="NAME", help="The selectors' parser.  [default: md]")] = None,
    answers: Annotated[Path | None, Option(metavar="FILE", help="Write the answers here, and do not score.")] = None,
    kind: AnswerFormat = None,
    resample: Resample = "documents",
    seed: Seed = 0,
    reading: Reading,
    running: Running,
    showing: Showing,
) -> None:
    """Disambiguate with WordNet alone. A labelled corpus is scored; an unlabelled one gets its answers printed."""
    from verbwsd.model.glosses import gloss_of

    layout = answer_format(answers, kind, showing.as_json)
    instances = verbwsd.read_corpus(corpus, pos=pos, **reading.keywords())
    method = method or ("paper" if sweep else "combined")
    settings: dict[str, Any] = {"method": method, "selector": selector, "parser": parser, **running.keywords()}
    is_scored = sweep or showing.report or (not (answers or kind) and any(instance.senses for instance in instances))
    if answers or not is_scored:  # These come first, since stdout may be a pipe that closes.
        write_answers(answers, layout, instances, verbwsd.disambiguate(instances, **settings), partial(gloss_of, None))
    if is_scored:
        showing.show(verbwsd.knowledge(instances, sweep=sweep, resample=resample, seed=seed, **settings))
