"""Score a model on a corpus, or a corpus against itself by cross-validation."""

from verbwsd.corpora.reading import describe_corpus
from verbwsd.evaluation import Json
from verbwsd.evaluation.experiment import Experiment, count_overlap, was_taught
from verbwsd.evaluation.held_out import assess, by_frequency
from verbwsd.evaluation.mistakes import Gloss, suspect_labels
from verbwsd.evaluation.provenance import settings_record
from verbwsd.evaluation.scorecard import Scorecard
from verbwsd.evaluation.subsets import check_unit, column_of
from verbwsd.instances import Corpus
from verbwsd.model.model import Model
from verbwsd.parallel import Runtime

CURVE_SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)


def evaluate_model(
    model: Model, corpus: Corpus, runtime: Runtime, seed: int, by: str | None = None, resample: str = "documents"
) -> Json:
    check_unit(resample)
    if by is not None:
        column_of(corpus, by)  # A wrong name is refused before any parsing.
    corpus = corpus.holding(model.respelled(corpus))
    table = model.extract(corpus, runtime)
    card = Scorecard(corpus, corpus.sensemap, resample, seed)
    predictions = model.answer_instances(corpus, table)
    baseline = card.mark_senses(model.usual_sense(instance.lemma, instance.entry) for instance in corpus)
    taught = [was_taught(model, instance) for instance in corpus]
    return {
        "kind": "evaluate",
        **assess(card, [predictions], baseline, model.gloss, by),
        "frequency": by_frequency(card, card.mark(predictions), baseline, taught),
        "training_overlap": count_overlap(table.fingerprints, model.trained_on),
        "provenance": {
            "data": {"train": model.about["corpora"], "test": describe_corpus(corpus)},
            "settings": settings_record(model.settings),
            "versions": model.about["versions"],
            "resampling_seed": seed,
        },
    }


def cross_validate(experiment: Experiment, curve: bool, gloss: Gloss, by: str | None = None) -> Json:
    if by is not None:
        column_of(experiment.test, by)
    card, runs = experiment.card, experiment.predictions(experiment.settings)
    marks = experiment.marks("model", runs)
    first_marks, first_baseline = (own.runs[0] if own.runs else own for own in (marks, experiment.baseline))
    return {
        "kind": "crossval",
        **assess(card, runs, experiment.baseline, gloss, by),
        "frequency": by_frequency(card, first_marks, first_baseline, experiment.was_taught),
        "curve": learning_curve(experiment) if curve else [],
        "suspects": suspect_labels(runs[0], experiment.test),
        **experiment.record(),
    }


def learning_curve(experiment: Experiment) -> list[Json]:
    """Each point is set against the one before."""
    names = [f"{share:.0%}" for share in CURVE_SHARES]
    marks = {
        name: experiment.marks(name, experiment.predictions(experiment.settings, share))
        for name, share in zip(names, CURVE_SHARES, strict=True)
    }
    points = experiment.card.compared(marks, dict(zip(names[1:], names, strict=False)))
    return [
        point | {"share": share, "lines": experiment.training_size(share)}
        for point, share in zip(points, CURVE_SHARES, strict=True)
    ]
