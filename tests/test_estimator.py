"""SenseClassifier, with what users of scikit-learn pass."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import verbwsd
from verbwsd import SenseClassifier

X = ["She [runs] a firm.", "He [runs] the shop.", "He [ran] home.", "They [ran] away."]
Y = ["manage", "manage", "move", "move"]
classifier = partial(SenseClassifier, "paper")


@pytest.fixture(scope="module")
def fitted():
    return classifier().fit(X, Y)


@pytest.mark.parametrize(
    "hold", [np.array, iter, pd.Series, pd.DataFrame, lambda rows: np.c_[rows], lambda rows: [[row] for row in rows]]
)
def test_every_container_gives_the_same_model(fitted, hold):
    assert np.array_equal(classifier().fit(hold(X), iter(Y)).predict_proba(hold(X)), fitted.predict_proba(X))


@pytest.mark.parametrize("column", [np.c_[Y], pd.DataFrame({"sense": Y})])
def test_a_column_of_labels_is_read_as_scikit_learn_does(column):
    with pytest.warns(DataConversionWarning):
        assert classifier().fit(X, column).score(X, column) == 1


@pytest.mark.parametrize(
    "parameters",
    [
        {"random_state": None},
        {"random_state": np.int64(3), "C": np.int64(10), "dropout": np.float32(0)},
        {"random_state": np.random.RandomState(0)},
        {"n_jobs": -2},
        {"n_jobs": np.int64(1)},
    ],
)
def test_usual_parameters_give_a_model_that_can_be_saved(tmp_path, parameters):
    classifier(**parameters).fit(X, Y).model_.save(tmp_path / "m")
    assert [answer.sense for answer in verbwsd.load(tmp_path / "m").predict(X)] == Y


@pytest.mark.parametrize(
    ("labels", "no_answer"),
    [([0, 0, 1, 1], -1), ([-1, -1, 1, 1], -2), ([True, True, False, False], -1), (pd.Categorical(Y), "")],
)
def test_labels_keep_their_type_and_no_answer_is_none_of_them(labels, no_answer):
    trained = classifier().fit(X, labels)
    assert trained.predict(X).dtype == trained.classes_.dtype
    assert trained.predict([*X, "We [sing]."]).tolist() == [*labels, no_answer]


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_wordnet_labels_come_back_as_they_were_written(preset):
    labels = ["operate.v.01", "operate.v.01", "run.v.01", "run.v.01"]
    trained = SenseClassifier(preset).fit(X, labels)
    assert trained.classes_.tolist() == labels[1:3]
    assert trained.predict_proba(X).min() > 0


@pytest.mark.parametrize(
    ("samples", "labels", "message"),
    [
        (X[0], Y, "must be a list"),
        (np.c_[X, X], Y, r"shape \(4, 2\)"),
        ([*X[:3], np.nan], Y, r"X\[3\] is nan"),
        (X, [*Y[:3], None], r"y\[3\] is None"),
        (X, Y[:3], "4 samples but 3 labels"),
        (X, [0.1, 0.2, 0.3, 0.4], "Unknown label type"),
    ],
)
def test_bad_input_is_a_value_error_that_names_it(samples, labels, message):
    with pytest.raises(ValueError, match=message):
        classifier().fit(samples, labels)


def test_it_works_on_a_frames_column_in_a_pipeline():
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["text"])), classifier())
    frame = pd.DataFrame({"text": X * 2, "year": range(8)})
    chances = cross_val_predict(pipeline, frame, Y * 2, cv=2, method="predict_proba")
    assert chances.argmax(1).tolist() == [0, 0, 1, 1] * 2


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
        "check_set_params",
        "check_estimators_unfitted",
    ],
)
def test_scikit_learns_checks_that_need_no_numeric_input(check):
    getattr(estimator_checks, check)("SenseClassifier", SenseClassifier())


def test_what_its_numeric_checks_ask_holds_for_text(fitted):
    chances = fitted.predict_proba(X)
    assert fitted.get_params() == classifier().get_params()
    assert chances.sum(1) == pytest.approx(1)
    assert np.array_equal(pickle.loads(pickle.dumps(fitted)).predict_proba(X), chances)
    assert fitted.predict_proba(X[::-1]) == pytest.approx(chances[::-1])
    assert fitted.predict_proba(X[:1]) == pytest.approx(chances[:1])
    with pytest.raises(NotFittedError):
        clone(fitted).predict(X)
