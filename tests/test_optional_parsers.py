"""benepar and the encoder, with the real libraries and small real models."""

import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import verbwsd
from verbwsd import VerbWSDError
from verbwsd.encoders import pretrained as encoder
from verbwsd.parsing import benepar_parser, parser
from verbwsd.parsing.projection import project

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
needs_benepar = pytest.mark.skipif(not find_spec("benepar"), reason="the benepar extra is not installed")
needs_neural = pytest.mark.skipif(not find_spec("transformers"), reason="the neural extra is not installed")


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benepar")
    script = Path(__file__).parent.parent / "benchmarks" / "train_benepar.py"
    subprocess.run([sys.executable, script, folder, "--epochs", "1", "--sentences", "200"], check=True)
    return f"benepar:{folder}"


@needs_benepar
def test_benepar_supplies_trees_and_a_long_sentence_does_not_stop_it(checkpoint):
    texts = ["The company said it would sell the (old) plant.", "He ran " + "!?" * 400]
    short, long = parser.Parser(checkpoint, cache=False).analyse(texts).values()
    assert (
        short.tree.brackets()
        == short.brackets
        != project(short.lowered, short.tags, short.heads, short.relations).brackets()
    )
    assert long.brackets is None
    assert len(long.leaves) == len(long.words)


@needs_benepar
@needs_neural
def test_benepar_and_the_encoder_work_together_and_the_model_records_them(
    checkpoint, examples, tmp_path, caplog, monkeypatch
):
    corpus = verbwsd.read_corpus(examples / "verbs.csv")
    corpus[0] = replace(corpus[0], text=corpus[0].text[:-1] + " x!y" * 200)
    verbwsd.train(corpus, parser=checkpoint, encoder=SMALL, output=tmp_path / "model")
    assert "could not parse the sentences of 1 instances" in caplog.text
    model = verbwsd.load(tmp_path / "model")
    assert model.predict(["Ann [runs] a cinema."])[0].sense == "manage"
    parser._locate.cache_clear()
    monkeypatch.setattr(benepar_parser, "find_spec", lambda _: None)
    with pytest.raises(VerbWSDError, match=r"pip install '.\[benepar\]'"):
        model.predict(["Ann [runs] a cinema."])


@needs_neural
def test_a_long_text_is_windowed_round_the_target():
    padding = "x y " * 600
    places = [(f"{padding}she {verb} it {padding}", len(padding) + 4) for verb in ("manages", "directs", "sneezes")]
    manages, directs, sneezes = encoder.encode(SMALL, places).astype(np.float32)
    assert manages @ directs > manages @ sneezes


@needs_neural
def test_the_encoder_is_a_family_like_the_others(semcor):
    keep = [instance for instance in semcor if instance.lemma == "keep"][:150]
    model = verbwsd.train(keep, preset="linguistic", encoder=SMALL)
    result = verbwsd.explain(model, "It [keeps] raining.")
    assert result["senses"][0]["sense"] == "keep%2:42:07::"  # continue
    assert result["families"]["encoder"] > 0
    ablation = verbwsd.ablate(keep, preset="paper", encoder=SMALL, mode="one-alone", groups="encoder", folds=2)
    (alone,) = (variant for variant in ablation["variants"] if variant["name"] == "only encoder")
    assert alone["fine"]["micro"] > ablation["baseline"]["fine"]["micro"]
