"""The models that come with the package."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy

import verbwsd
from verbwsd import VerbWSDError
from verbwsd.encoders.networks import load_network
from verbwsd.encoders.weights import READY
from verbwsd.resources.spacy_models import DEFAULT, spacy_pipeline

OFFLINE = """
import socket, sys
def refuse(*arguments, **options): raise OSError("offline")
socket.socket.connect = socket.getaddrinfo = refuse
import verbwsd
verbs = [verbwsd.tag("She runs a bakery.", name)[0] for name in ("wordnet", "propbank", "verbnet")]
print([verb.synset or verb.sense for verb in verbs])
print(sorted({"torch", "spacy", "sklearn", "scipy"} & sys.modules.keys()))
"""


def test_they_tag_offline_from_an_empty_home_without_the_heavy_libraries(tmp_path, monkeypatch):
    monkeypatch.setenv("VERBWSD_HOME", str(tmp_path))
    done = subprocess.run([sys.executable, "-c", OFFLINE], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["['operate.v.01', 'run.01', 'conduct-111.1']", "[]"]
    assert not done.stderr


def test_a_name_works_wherever_a_model_is_taken(cli, write):
    write("lines.csv", "sentence,sense\nShe [runs] a bakery.,operate.v.01\nHe [ran] to the bus.,run%2:38:00::\n")
    assert cli.json("evaluate", "wordnet", "lines.csv")["fine"]["correct"] == 2
    assert [line.split()[2] for line in cli("predict", "propbank", "lines.csv").splitlines()] == ["run.01", "run.02"]
    assert cli.json("inspect", "wordnet")["inventory"]["senses"] == 25_047
    assert "name the model's folder" in cli.error("train", "lines.csv", "--update", "wordnet")


def test_explain_gives_the_prior_and_what_the_context_resembles():
    result = verbwsd.explain("wordnet", "She [runs] a bakery.")
    assert sum(sense.prior for sense in result.senses) == pytest.approx(1)
    assert {like.kind for like in result.resembles} == {"definition", "example"}
    assert result.resembles[0].sense == result.senses[0].sense == "run%2:41:02::"
    assert result.families["background"] > 0


def test_nothing_is_scored_or_calibrated_on_labels_that_the_weights_saw(semcor, wordnet_model):
    unseen = sum(instance.document in load_network().held_out for instance in semcor)
    assert 0 < unseen < len(semcor) / 5
    scored = verbwsd.evaluate("wordnet", semcor)
    summary = verbwsd.inspect(wordnet_model)
    # Text that overlaps a benchmark was left out of training too.
    assert unseen * 0.9 < scored.fine.total < len(semcor) * 0.7
    assert scored["background_overlap"] == summary.background_overlap == len(semcor) - scored.fine.total
    assert summary.held_out <= scored.fine.total


def test_a_folder_of_weights_replaces_a_ready_model_and_damage_is_named(tmp_path):
    folder = shutil.copytree(READY / "student", tmp_path / "weights")
    assert verbwsd.tag("She runs a bakery.", folder) == verbwsd.tag("She runs a bakery.")
    damaged = shutil.copytree(folder, tmp_path / "damaged")
    graph = damaged / json.loads((damaged / "manifest.json").read_text())["arrays"]["graph"]
    graph.write_bytes(graph.read_bytes()[:-1000])
    with pytest.raises(VerbWSDError, match="weights are missing or damaged"):
        verbwsd.tag("She runs a bakery.", damaged)


@pytest.mark.parametrize("own", [False, True])
def test_a_tagger_serves_several_threads(own, own_model, examples):
    tagger = verbwsd.Tagger(own_model if own else "wordnet")
    texts = (examples / "story.txt").read_text().split(". ") * 6
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(tagger.tag, texts)) == list(map(tagger.tag, texts))


def senses(doc):
    return [(token.text, token._.sense_synset or token._.sense) for token in doc if token._.sense]


def test_the_component_needs_no_parser_for_a_ready_model():
    nlp = spacy.blank("en")
    nlp.add_pipe("verbwsd")
    doc = nlp("She runs a bakery.")
    assert senses(doc) == [("runs", "operate.v.01")]
    assert (doc[0]._.sense_gloss, doc[1]._.sense_gloss[:17]) == (None, "direct or control")
    assert doc.to_bytes()


@pytest.mark.parametrize("merge", ["merge_entities", "merge_noun_chunks"])
def test_the_component_finds_its_token_after_merges_and_travels_as_bytes(own_model, merge):
    nlp = spacy.load(spacy_pipeline(DEFAULT))
    nlp.add_pipe(merge)
    component = nlp.add_pipe("verbwsd", config={"model": str(own_model.folder)})
    text = "In New York City, the very old Mary Ann Jones runs a small hotel."
    assert senses(nlp(text)) == [("runs", "manage")]
    data = component.to_bytes()
    nlp.replace_pipe("verbwsd", "verbwsd").from_bytes(data)
    assert senses(nlp(text)) == [("runs", "manage")]
    with pytest.raises(VerbWSDError, match="not a whole verbwsd model"):
        component.from_bytes(data[:1000])
