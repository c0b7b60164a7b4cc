"""Models that version 0.1.0 saved open whole, and give the answers that it stored beside them."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import verbwsd
from verbwsd.corpora.targets import marked_sentence

FIXTURES = Path(__file__).parent / "fixtures"
SAVED = FIXTURES / "format-1"


def answers(model, rows):
    marked = (replace(marked_sentence(row["sentence"]), entry=row["entry"], id=str(at)) for at, row in enumerate(rows))
    return model.predict(list(marked))


@pytest.mark.parametrize("name", ["own-labels", "paper", "shared-model", "encoder"])
def test_the_answers_are_those_that_it_gave_also_after_saving_again(name, tmp_path):
    if name == "encoder":
        pytest.importorskip("torch", reason="the neural extra is not installed")
    rows = json.loads((SAVED / f"{name}.json").read_text())
    model = verbwsd.load(SAVED / name)
    found = answers(model, rows)
    for prediction, row in zip(found, rows, strict=True):
        assert (prediction.source, len(prediction.ranking)) == (row["source"], row["senses"]), row["sentence"]
        assert dict(prediction.ranking[:3]) == pytest.approx(row["best"], abs=0.02 if name == "encoder" else 0.001)
    model.save(tmp_path / "again")
    assert json.loads((tmp_path / "again" / "manifest.json").read_text())["format_version"] == 2
    assert answers(verbwsd.load(tmp_path / "again"), rows) == found


def test_the_first_fixture_still_answers_as_it_did():
    expected = json.loads((FIXTURES / "model-v1.json").read_text())
    predictions = verbwsd.load(FIXTURES / "model-v1").predict(list(expected))
    for prediction, (source, sense, probability) in zip(predictions, expected.values(), strict=True):
        assert (prediction.source, prediction.sense) == (source, sense)
        assert prediction.probability == pytest.approx(probability, abs=0.02)


def test_verbs_senses_and_glosses_are_kept():
    model = verbwsd.load(SAVED / "own-labels")
    assert {name: set(verb.counts) for name, verb in model.verbs.items()} == {
        "keep": {"maintain", "continue", "retain"},
        "run": {"manage", "move", "function"},
        "run_out": {"exhaust", "expire"},
    }
    assert model.gloss("run", "manage") == "be in charge of"
    assert verbwsd.inspect(model)["instances"] == 60


@pytest.mark.parametrize(
    ("name", "labels"), [("own-labels", ["rest", "pose"]), ("shared-model", ["sit%2:35:00::", "sit%2:36:00::"])]
)
def test_updating_one_keeps_its_other_answers(name, labels, tmp_path):
    folder = shutil.copytree(SAVED / name, tmp_path / name)
    sentences = ["He [sat] on a bench.", "She [sat] for the painter."]
    lines = [
        replace(marked_sentence(text), id=label, senses=(label,)) for text, label in zip(sentences, labels, strict=True)
    ]
    verbwsd.train(lines, update=folder, output=folder)
    updated, others = verbwsd.load(folder), ["Prices [keep] rising.", "The storm [began] at noon."]
    assert [prediction.sense for prediction in updated.predict(sentences)] == labels
    assert updated.predict(others) == verbwsd.load(SAVED / name).predict(others)


def test_text_that_its_shared_model_learned_from_is_set_aside(semcor):
    predictions = verbwsd.load(SAVED / "shared-model").predict([semcor[0], marked_sentence("We [keep] bees.")])
    assert [prediction.overlaps_background for prediction in predictions] == [True, False]
