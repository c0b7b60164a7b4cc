"""Score a model on a corpus, or a corpus against itself by cross-validation."""

from verbwsd.corpora.reading import describe_corpus
from verbwsd.errors import preview
from verbwsd.evaluation import Json
from verbwsd.evaluation.answering import Examinee, count_overlap, dictionary_groups, scored_rows
from verbwsd.evaluation.experiment import Experiment
from verbwsd.evaluation.held_out import assess, by_frequency
from verbwsd.evaluation.mistakes import suspect_labels
from verbwsd.evaluation.provenance import settings_record
from verbwsd.evaluation.scorecard import Scorecard
from verbwsd.evaluation.subsets import check_unit, column_of
from verbwsd.instances import Corpus
from verbwsd.model.model import Model
from verbwsd.parallel import Runtime
from verbwsd.progress import log

CURVE_SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)


def evaluate_model(
    model: Model, corpus: Corpus, runtime: Runtime, seed: int, by: str | None = None, resample: str = "documents"
) -> Json:
    check_unit(resample)
    if by is not None:
        column_of(corpus, by)  # A wrong name is refused before any parsing.
    _note_foreign_labels(model, corpus)
    table = model.extract(corpus, runtime)
    rows = scored_rows(corpus, model.saw(table))
    instances, table = [corpus[row] for row in rows], table if len(rows) == len(corpus) else table.take(rows)
    sensemap = dictionary_groups(model.listed, instances) if corpus.sensemap is None else corpus.sensemap
    card, examinee = Scorecard(instances, sensemap, resample, seed), Examinee(model, instances)
    predictions, references = examinee.answers(table), examinee.references()
    baseline = card.mark_senses(reference.usual_sense for reference in references)
    return {
        "kind": "evaluate",
        **assess(card, [predictions], baseline, model.gloss, by),
        "frequency": by_frequency(card, predictions, references),
        "training_overlap": count_overlap(table.fingerprints, model.trained_on),
        "background_overlap": len(corpus) - len(rows),
        "provenance": {
            "data": {"train": model.about["corpora"], "test": describe_corpus(corpus)},
            "settings": settings_record(model.settings),
            "versions": model.about["versions"],
            "resampling_seed": seed,
        },
    }


def _note_foreign_labels(model: Model, corpus: Corpus) -> None:
    """A corpus labelled from another inventory scores next to nothing, through no fault of the model."""
    foreign = [
        instance.senses[0]
        for instance in corpus
        if not any(model.inventory.sense(label, instance.entry or instance.lemma) for label in instance.senses)
    ]
    if 2 * len(foreign) > len(corpus):
        log.warning(
            "%s: %d of %d labels name no sense of this model, so they count as wrong: %s",
            corpus.name, len(foreign), len(corpus), preview(list(dict.fromkeys(foreign))),
        )  # fmt: skip


def cross_validate(experiment: Experiment, curve: bool, by: str | None = None) -> Json:
    if by is not None:
        column_of(experiment.test, by)
    card, runs = experiment.card, experiment.own_answers()[0]
    experiment.marks("model", runs)
    return {
        "kind": "crossval",
        **assess(card, runs, experiment.baseline, experiment.gloss, by),
        "frequency": by_frequency(card, runs[0], experiment.references[0]),
        "curve": learning_curve(experiment) if curve else [],
        "suspects": suspect_labels(runs[0], experiment.test),
        **experiment.record(),
    }


def learning_curve(experiment: Experiment) -> list[Json]:
    """Each point is set against the one before. With a dictionary, the first has no labelled line."""
    shares = (0.0, *CURVE_SHARES) if experiment.dictionary else CURVE_SHARES
    names = [f"{share:.0%}" for share in shares]
    answers = experiment.predictions([(experiment.settings, share) for share in shares])
    marks = {name: experiment.marks(name, runs) for name, runs in zip(names, answers, strict=True)}
    points = experiment.card.compared(marks, dict(zip(names[1:], names, strict=False)))
    return [
        point | {"share": share, "lines": experiment.training_size(share)}
        for point, share in zip(points, shares, strict=True)
    ]
