import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verbwsd
from verbwsd import overlap
from verbwsd.encoders import pretrained, quantised
from verbwsd.encoders.base import Place
from verbwsd.encoders.networks import is_network, load_network, load_student
from verbwsd.encoders.teacher import Teacher
from verbwsd.encoders.weights import READY, read_weights
from verbwsd.errors import ModelError, ResourceError
from verbwsd.inventories.base import Description, Sense
from verbwsd.inventories.registry import named
from verbwsd.parallel import pools
from verbwsd.parsing.sentences import split
from verbwsd.tagging import chunks

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
needs_neural = pytest.mark.skipif(not find_spec("transformers"), reason="the neural extra is not installed")
both_networks = pytest.mark.parametrize("name", ["student", pytest.param("teacher", marks=needs_neural)])
USES = [Place("Her aunt runs a small hotel.", 9), Place("The children ran across the field.", 13)]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("She has been reading the report, and will sign it.", "read sign"),
        ("Whisk the eggs and chill the batter.", "whisk chill"),
        ("Council Backs Plan to Close Library", "back close"),
        ("UNION REJECTS PAY OFFER", "reject"),
        ("i dont think theyre coming", "think come"),
        ("They co-wrote a well-known song.", "co-write"),
        ("He lay on the sofa while we laid the table.", "lie lay"),
        ("We're gonna need a ladder.", "need"),
        ("The jury discussed the offer.", "discuss"),
        ("Opening hours and prices", ""),
        ("Воно Сосеза", ""),
        ("Sauté the leeks.", "saute"),
    ],
)
def test_the_student_finds_main_verbs(text, lemmas):
    assert [verb.lemma for verb in load_student().read([text])[0].verbs] == lemmas.split()


def test_copulas_and_particles_are_marked():
    (reading,) = load_student().read(["It was late, so she turned the radio off."])
    assert [tuple(verb) for verb in reading.verbs] == [(1, "be", (), True), (6, "turn", (9,), False)]


def test_a_vector_is_the_same_in_any_company():
    student, text = load_student(), "The torn flag hung there until we took it down."
    places = [Place(text, text.index(word)) for word in ("flag", "hung", "took")]
    alone = np.concatenate([student.vectors([place]) for place in places])
    with ThreadPoolExecutor(4) as threads:
        for together in threads.map(student.vectors, [[*USES, *places]] * 8):
            assert np.array_equal(together[2:], alone)
    assert np.array_equal(student.read(["Go away.", text])[1].vectors[-2:], alone[1:])


def test_a_sentence_longer_than_a_pass_is_read_to_its_end():
    (reading,) = load_student().read(["The cook peeled the potatoes; " * 100])
    assert [verb.lemma for verb in reading.verbs] == ["peel"] * 100
    assert (reading.vectors @ reading.vectors[0]).min() > 0.8


@given(st.text(st.characters() | st.sampled_from(" -'\ud800\u200b"), max_size=60), st.booleans())
def test_any_text_can_be_read(text, tokenised):
    student = load_student()
    (reading,) = student.read([text], tokenised)
    assert reading.vectors.shape == (len(reading.verbs), student.dimensions)
    vectors = [*student.vectors([Place(text, len(text) // 2)]), *student.describe([(text, Description(text))])]
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-3)


@both_networks
def test_uses_lie_nearest_to_their_senses(name):
    network, senses = load_network(name), named("wordnet").senses("run")
    uses, (vectors, biases) = network.vectors(USES, cache=False), network.learned("wordnet", senses)
    answers = (network.scale * uses @ vectors.T + biases).argmax(1)
    assert [senses[answer].name for answer in answers] == ["operate.v.01", "run.v.01"]
    definitions = ["To be in charge of (a business).", "To go quickly on foot.", "Of dye: to spread when wet."]
    described = network.describe([("run", Description(text)) for text in definitions], cache=False)
    assert (uses @ described.T).argmax(1).tolist() == [0, 1]


@both_networks
def test_the_table_of_definitions_is_what_the_network_gives(name):
    network, wordnet = load_network(name), named("wordnet")
    senses = wordnet.senses("book")
    described = network.describe([("book", wordnet.describe(sense)) for sense in senses], cache=False)
    cosines = described @ network.definitions("wordnet", senses).T
    assert cosines.argmax(1).tolist() == list(range(len(senses)))
    assert cosines.diagonal().min() > (0.98 if name == "teacher" else 0.8)


@pytest.mark.parametrize("inventory", ["wordnet", "propbank", "verbnet"])
def test_every_sense_has_a_vector_and_no_other_does(inventory):
    listed = named(inventory)
    senses = [sense for entry in listed.entries() for sense in listed.senses(entry)]
    vectors, biases = load_student().learned(inventory, [Sense("run", "no-such-sense"), *senses])
    assert vectors[1:].any(1).all()
    assert not (vectors[0].any() or biases[0])


def seen(instances):
    rows = []
    for instance in instances:
        start, end = next(span for span in split(instance.text) if span[1] > instance.start)
        rows.append(overlap.fingerprints(instance.text[start:end], instance.start - start))
    return load_student().saw(np.array(rows, np.uint64))


def test_the_weights_saw_semcor_but_for_a_tenth(semcor):
    held_out = load_student().held_out
    assert len(held_out) == 36
    assert not seen(instance for instance in semcor if instance.document in held_out).any()
    # Senseval-2 took many of these verbs' sentences from the same corpus, and those were left out too.
    assert 0.6 < seen(instance for instance in semcor if instance.document not in held_out).mean() < 0.9


@pytest.mark.parametrize(
    "file",
    [
        "senseval2/eng-lex-sample.training.xml.gz",
        "senseval2/eng-lex-samp.evaluation.xml",
        "senseval3/EnglishLS.train",
        "allwords/ALL.data.xml",
        "propbank/ewt.test.jsonl.gz",
    ],
)
def test_the_weights_saw_no_test_set(benchmark_data, file):
    assert not seen(verbwsd.read_corpus(benchmark_data / file)).any()


@pytest.mark.parametrize("pattern", ["student/graph.*", "student/manifest.json", "senses/learned.*"])
def test_a_damaged_file_is_named(tmp_path, pattern):
    for name in ("student", "senses"):
        shutil.copytree(READY / name, tmp_path / name)
    assert is_network(tmp_path / "student")
    assert not is_network(tmp_path / "senses")
    (path,) = tmp_path.glob(pattern)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ModelError, match=f"{path.parent.name}: the network's weights are missing or damaged"):
        load_network(tmp_path / "student")


@needs_neural
def test_the_teacher_in_8_bits_is_near_the_one_in_floats_and_the_same_in_any_company(monkeypatch):
    monkeypatch.setattr(pretrained, "device", lambda: "cpu")
    monkeypatch.setattr(pretrained, "precision", lambda: "float32")
    text = "Her aunt sold the farm and left."
    places = [*USES, Place(text, 9), Place(text, 27), Place("Her aunt sold a small hotel.", 9)]
    rounded, exact = (Teacher(READY / "teacher", *read_weights(READY / "teacher")) for _ in range(2))
    together = rounded.vectors(places, cache=False)
    assert np.array_equal(together, np.concatenate([rounded.vectors([place], cache=False) for place in places]))
    monkeypatch.setattr(quantised, "is_best", lambda: False)
    assert 0.985 < (together * exact.vectors(places, cache=False)).sum(1).min() < 0.9999


@needs_neural
@pytest.mark.parametrize("encoder", [None, SMALL])
def test_workers_that_tag_share_one_large_encoder(encoder, examples, monkeypatch):
    model = verbwsd.train(examples / "verbs.csv", encoder=encoder) if encoder else "wordnet-neural"
    text = "She runs a cafe. He kept calm. " * 4
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 60)
    alone = verbwsd.tag(text, model, jobs=1)
    monkeypatch.setattr(pools, "processes", lambda _: pytest.fail("each process would load a copy"))
    assert verbwsd.tag(text, model, jobs=3) == alone


@needs_neural
def test_the_teacher_refuses_another_encoder(tmp_path):
    with pytest.raises(ModelError, match="is not a copy of FacebookAI/roberta-large"):
        load_network("teacher", SMALL).vectors(USES)
    with pytest.raises(ResourceError, match="cannot load the encoder"):
        load_network("teacher", str(tmp_path)).vectors(USES)


@needs_neural
def test_an_encoder_on_disk_loads_without_asking_the_hub():
    asked = []

    class BrokenHub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(404)

        do_GET = do_HEAD

    pretrained.encode(SMALL, [("It runs.", 3)], use_cache=False)
    script = f"from verbwsd.encoders import pretrained as p; p.encode({SMALL!r}, [('It ran.', 3)], use_cache=False)"
    with HTTPServer(("127.0.0.1", 0), BrokenHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = {**os.environ, "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "127.0.0.1"}
        done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
        hub.shutdown()
    assert (done.returncode, [path for path in asked if SMALL in path]) == (0, []), done.stderr
    assert pretrained.identity(SMALL).split()[-2:] == [pretrained._commit(SMALL), pretrained.precision()]
