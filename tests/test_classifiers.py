"""The per-verb learner against scikit-learn's own fits, and without its parse."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

import verbwsd
from verbwsd.classifiers.all_folds import held_out_logits
from verbwsd.classifiers.fitting import TrainingSet, VerbProblem


@pytest.mark.parametrize("senses", [2, 6])
def test_folds_fitted_at_once_agree_with_scikit_learn(senses):
    random = np.random.default_rng(0)
    gold, folds = random.integers(senses, size=80), np.arange(80) % 4
    gold[0] = senses  # The first fold's classifier never sees this sense.
    rows = 0.2 * random.normal(size=(80, 120)) + 0.1 * random.normal(size=(senses + 1, 120))[gold] + 0.1
    strengths = (2.0, 10.0, 50.0)
    found = held_out_logits(rows @ rows.T, np.eye(senses + 1, dtype=np.float32)[gold], folds, strengths)
    for logits, strength in zip(found, strengths, strict=True):
        for fold in range(4):
            known = np.unique(gold[folds != fold])
            classifier = LogisticRegression(C=strength * (2 if len(known) == 2 else 1), fit_intercept=False, tol=1e-8)
            expected = classifier.fit(rows[folds != fold], gold[folds != fold]).predict_proba(rows[folds == fold])
            assert softmax(logits[folds == fold][:, known], 1) == pytest.approx(expected, abs=0.04)


def test_a_model_that_loses_its_parses_is_as_good_as_one_that_never_had_any(benchmark_data):
    corpus = benchmark_data / "senseval2" / "eng-lex-sample.training.xml.gz"
    verbs = "begin,call,carry,develop,dress,keep,leave,serve"
    result = verbwsd.robustness(corpus, verbs=verbs, preset="paper", parts="features", regularisation=10)
    scores = {row.name: row.fine.micro for row in result.features}
    assert scores["rich / rich"] > scores["rich / top+col"] > scores["top+col / top+col"] - 0.02


def test_the_intercept_is_spread_over_the_features_and_changes_no_training_answer():
    random = np.random.default_rng(0)
    gold = random.choice(3, 60, p=[0.8, 0.15, 0.05])
    rows = np.hstack([np.ones((60, 10)), random.random((60, 200)) < 0.05], dtype=np.float32)
    labels, no_dense = np.eye(3, dtype=np.float32)[gold], np.zeros((60, 0), np.float32)
    classifier = VerbProblem(TrainingSet(csr_array(rows), no_dense, labels, np.arange(60) % 5, np.arange(60))).final(10)
    expected = LogisticRegression(C=10, tol=1e-8).fit(rows, gold)
    found = softmax(classifier.logits(csr_array(rows), no_dense, 0, 60), 1)
    assert found == pytest.approx(expected.predict_proba(rows), abs=0.02)
    assert np.ptp(classifier.weights[-1]) < 0.1 * np.ptp(expected.intercept_)
