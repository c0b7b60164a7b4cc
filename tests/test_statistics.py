"""Seeded simulations in which the truth is known. Instances of a cluster share their luck, as a document's do."""

import numpy as np
import pytest

from verbwsd import Instance
from verbwsd.evaluation import statistics
from verbwsd.evaluation.difficulty import Sides, easy_against_hard
from verbwsd.evaluation.scorecard import Scorecard
from verbwsd.evaluation.subsets import clusters_of

TRIALS = 400
SHAPES = {
    "3 equal": [100] * 3,
    "8 equal": [40] * 8,
    "26 unequal": [4, 8, 15, 25, 40, 60, 90] * 3 + [5, 10, 150, 200, 250],
    "120 small": [1, 2, 3, 6, 12] * 24,
    "40 single": [1] * 40,
}


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 500)


def clusters_sized(sizes):
    return np.repeat(np.arange(len(sizes)), sizes)


def credit_in(clusters, random):
    """The true accuracy is 0.7, and each cluster has its own."""
    return (random.random(len(clusters)) < random.beta(7, 3, clusters.max() + 1)[clusters]).astype(float)


def simulate(trial):
    """The share of trials in which each thing happened."""
    return np.mean([trial(np.random.default_rng(seed)) for seed in range(TRIALS)], 0)


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


@pytest.mark.parametrize("shape", SHAPES)
def test_accuracies_and_paired_differences(shape):
    clusters = clusters_sized(SHAPES[shape])

    def trial(random):
        first, second = credit_in(clusters, random), credit_in(clusters, random)
        return (
            covers(statistics.interval(first, clusters), 0.7),
            covers(statistics.difference_interval(first - second, clusters), 0),
            statistics.paired_test(first - second, clusters) < 0.05,
        )

    accuracy_covered, difference_covered, significant = simulate(trial)
    assert min(accuracy_covered, difference_covered) >= 0.92
    assert significant <= 0.08


@pytest.mark.parametrize("shape", SHAPES)
def test_documents_split_at_random_show_no_gap(shape):
    clusters = clusters_sized(SHAPES[shape])

    def trial(random):
        is_easy = (random.permutation(clusters.max() + 1) % 2 == 0)[clusters]
        credit, verbs = credit_in(clusters, random), random.integers(4, size=len(clusters))
        gaps = [statistics.gap(credit, is_easy, strata, clusters) for strata in (0 * verbs, verbs)]
        return [(covers(interval, 0), p < 0.05) for _, interval, p in gaps]

    for covered, significant in simulate(trial):
        assert covered >= 0.92
        assert significant <= 0.08


def test_resampling_instances_would_fail_those_simulations():
    clusters = clusters_sized(SHAPES["26 unequal"])
    assert simulate(lambda random: covers(statistics.interval(credit_in(clusters, random)), 0.7)) < 0.6


def test_a_true_difference_is_found():
    clusters = clusters_sized(SHAPES["26 unequal"])

    def trial(random):
        first = credit_in(clusters, random)
        gains = first * (random.random(len(first)) < 0.08) - (1 - first) * (random.random(len(first)) < 0.05)
        return statistics.paired_test(gains, clusters) < 0.05, statistics.difference_interval(gains, clusters)[0] > 0

    assert min(simulate(trial)) > 0.8


def instances_of(verbs, documents=None):
    documents = documents or [None] * len(verbs)
    return [
        Instance(str(row), f"text {row}", 0, 1, f"verb{verb}", ("right",), document=document)
        for row, (verb, document) in enumerate(zip(verbs, documents, strict=True))
    ]


def test_the_mean_over_verbs_resamples_verbs():
    verbs = clusters_sized([30] * 12)
    card = Scorecard(instances_of(verbs), None)

    def trial(random):
        marks = card.mark_senses(np.where(credit_in(verbs, random), "right", "wrong").tolist())
        return covers(card.macro(marks)["macro_interval"], 0.7)

    assert simulate(trial) >= 0.92


def test_a_split_between_verbs_resamples_verbs():
    verbs = clusters_sized([30] * 4)
    card = Scorecard(instances_of(verbs), None)
    marks = card.mark_senses(np.where(verbs < 2, "right", "wrong").tolist())
    (split,) = easy_against_hard(card, marks, marks, [Sides("kind", verbs < 2, "a", "b")])
    assert split["resampling"] == {"unit": "verbs", "count": 4}
    assert split["gap"]["p"] > 0.05


@pytest.mark.parametrize(
    ("verbs", "documents", "asked", "unit", "clusters"),
    [
        ("aabb", ["x", "y", "y", None], "documents", "documents", [0, 1, 1, 2]),
        ("aabb", ["x", "y", "y", None], "instances", "instances", [0, 1, 2, 3]),
        ("aabb", ["x"] * 4, "documents", "instances", [0, 1, 2, 3]),
        ("aabb", None, "verbs", "verbs", [0, 0, 1, 1]),
        ("aaaa", ["x", "x", "y", "y"], "verbs", "documents", [0, 0, 1, 1]),
    ],
)
def test_the_unit_that_is_resampled(verbs, documents, asked, unit, clusters):
    found_unit, found = clusters_of(instances_of(verbs, documents), asked)
    assert (found_unit, found.tolist()) == (unit, clusters)


def test_ten_right_of_ten_is_not_certain():
    assert statistics.interval(np.ones(10)) == pytest.approx([0.7225, 1], abs=1e-4)
