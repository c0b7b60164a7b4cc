import numpy as np
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from verbwsd import Instance
from verbwsd.classifiers import fitting
from verbwsd.model.folds import assign_folds


def training_set(classes):
    random = np.random.default_rng(0)
    features = sparse.csr_array((random.random((60, 90)) < 0.1).astype("f"))
    labels = np.eye(classes, dtype="f")[random.integers(classes, size=60)]
    return fitting.TrainingSet(
        features, random.normal(size=(60, 5)).astype("f"), labels, np.arange(60) % 3, np.arange(60)
    )


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("most_in_span", [0, 1000])
def test_both_ways_of_fitting_give_scikit_learns_plain_solution(monkeypatch, most_in_span, classes):
    monkeypatch.setattr(fitting, "_MOST_ROWS_IN_SPAN", most_in_span)
    monkeypatch.setattr(fitting, "_TOLERANCE", 1e-6)
    data = training_set(classes)
    odds = np.exp(fitting.VerbProblem(data).final(1.0).logits(data.features, data.dense, 0, 60))
    whole = np.hstack([data.features.toarray(), data.dense])
    plain = LogisticRegression(C=2 if classes == 2 else 1, tol=1e-8).fit(whole, data.labels.argmax(1))
    assert odds / odds.sum(1, keepdims=True) == pytest.approx(plain.predict_proba(whole), abs=0.01)


def test_a_held_out_row_is_scored_without_its_own_label():
    data = training_set(4)
    before = fitting.VerbProblem(data).held_out([10.0])[0]
    data.labels[0] = np.roll(data.labels[0], 1)
    after = fitting.VerbProblem(data).held_out([10.0])[0]
    assert np.array_equal(before[data.folds == 0], after[data.folds == 0])
    assert not np.allclose(before[data.folds == 1], after[data.folds == 1], atol=0.01)


def test_a_fit_that_does_not_converge_says_so(monkeypatch):
    monkeypatch.setattr(fitting, "_MOST_ITERATIONS", 1)
    with pytest.warns(ConvergenceWarning):
        fitting.VerbProblem(training_set(4)).final(10.0)


def test_folds_keep_documents_and_repeated_sentences_together():
    instances = [Instance(str(at), "ran", 0, 3, "run", ("a",), document=f"d{at // 3}") for at in range(30)]
    fingerprints = np.arange(30)[:, None]
    fingerprints[29] = 0
    folds = assign_folds(instances, fingerprints, 5, seed=1)
    assert len(set(folds)) == 5
    assert all(len(set(folds[at : at + 3])) == 1 for at in range(0, 30, 3))
    assert folds[0] == folds[29]
