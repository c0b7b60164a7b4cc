import json
import subprocess
import time
from pathlib import Path

import pytest
import spacy

import verbwsd
from verbwsd.corpora.targets import mark
from verbwsd.resources.spacy_models import DEFAULT, spacy_pipeline
from verbwsd.tagging import chunks


@pytest.fixture
def tag(wordnet_model):
    return lambda text, **options: verbwsd.tag(text, wordnet_model, **options)


def test_offsets_phrasal_verbs_and_auxiliaries():
    text = "😀 They have called the meeting off.\r\n\r\nIt will take place later."
    called, take = verbwsd.tag(text)
    assert (text[called.start : called.end], called.lemma, text[slice(*called.parts[0])]) == (
        "called",
        "call_off",
        "off",
    )
    assert (text[take.start : take.end], take.sense, take.synset) == ("take", "take_place%2:30:00::", "happen.v.01")
    assert (take.gloss, take.coarse) == ("come to pass", "verb.change")
    assert take.probability > take.runners_up[0][1]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("", []),
        (" \n\t", []),
        ("A red door. 🎉🎉", []),
        ("Fire gutted the hall. They readied the boats.", ["gut", "ready"]),
        ("She frobnicated the widget.", ["frobnicate"]),
        ("x" * 5000, []),
    ],
    ids=range(6),
)
def test_awkward_text(tag, text, lemmas):
    assert [verb.lemma for verb in tag(text)] == lemmas


def test_hyphenated_forms_and_a_2000_word_sentence(tag):
    assert "play" in [verb.lemma for verb in tag("They played a sold-out show.")]
    assert sum(verb.lemma == "chase" for verb in tag("the dog chased a cat and " * 340)) > 330


def test_abstaining_narrowing_and_coarse_groups(tag, write):
    text = "She began to sing and kept the money."
    assert [(verb.sense, verb.source) for verb in tag(text, min_confidence=1, verbs="keep")] == [(None, "abstained")]
    assert tag(text, verbs="begin", sensemap=write("map", "begin%2:30:00:: 2 START"))[0].coarse == "START"


def test_tagging_agrees_with_predicting(tag, wordnet_model, examples):
    text = (examples / "story.txt").read_text()
    verbs = tag(text)
    assert [verb.sense for verb in verbs] == [
        answer.sense for answer in wordnet_model.predict([mark(text, v.start, v.end) for v in verbs])
    ]


def test_output_does_not_depend_on_chunks_or_workers(tag, semcor, monkeypatch):
    text = " ".join(line.text for line in semcor[:30])
    whole = tag(text)
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 900)
    pieces = tag(text, jobs=2)
    assert [(verb.start, verb.sense) for verb in pieces] == [(verb.start, verb.sense) for verb in whole]
    assert [verb.probability for verb in pieces] == pytest.approx([verb.probability for verb in whole], abs=2e-3)


def test_tokens_folders_and_json_lines(wordnet_model, tag, write, tmp_path):
    assert [(verb.start, verb.word) for verb in tag([["We", "re-called", "it"], ["He", "left"]])][-1] == (19, "left")
    (
        write("a.txt", "Zoë sang.".encode("cp1252")),
        write("b/c.jsonl", '{"id": "x", "text": "He ran."}\n{"tokens": ["We", "sat"]}\n'),
    )
    found = [
        (Path(tagged.sentence.document).name, tagged.verbs[0].start)
        for tagged in verbwsd.tag_sentences(tmp_path, wordnet_model)
    ]
    assert found == [("a.txt", 4), ("x", 3), ("c.jsonl:2", 3)]


def test_formats(cli, own_model, write):
    def tagged(text, *options):
        return cli("tag", "--model", own_model.folder, *options, stdin=text)

    assert tagged("She runs a <b>cafe</b>.") == "She runs[manage] a <b>cafe</b>.\n"
    page = tagged("She runs a <b>cafe</b>.", "--format", "html")
    assert "be in charge of" in page
    assert "<b>" not in page
    conllu = tagged("She runs a cafe.", "--format", "conllu")
    assert verbwsd.read_corpus(write("out.conllu", conllu))[0].senses == ("manage",)
    again = tagged(
        conllu.replace("\tcafe\tNOUN", "\tMINE\tNOUN").replace("manage", "stale"),
        "--input",
        "conllu",
        "--format",
        "conllu",
    )
    assert "\tMINE\tNOUN" in again
    assert "Sense=manage" in again
    assert "stale" not in again


def test_concordance_and_suggestions(own_model, examples):
    keep, run = verbwsd.concordance(examples / "story.txt", own_model, verbs="keep,run")["verbs"]
    assert (keep["instances"], run["instances"], keep["senses"][0]["sense"], keep["senses"][0]["count"]) == (
        4,
        3,
        "continue",
        2,
    )
    rows = verbwsd.suggest(
        own_model, "She runs a small bakery. Feelings ran. Feelings ran. Prices keep rising.", count=5
    )
    assert [(row["sentence"], row["sense"]) for row in rows] == [
        ("Feelings [ran].", ""),
        ("She [runs] a small bakery.", ""),
    ]


def test_the_spacy_component_survives_saving_and_processes(own_model, tmp_path):
    nlp = spacy.load(spacy_pipeline(DEFAULT), exclude=["ner"])
    own_model.__class__.load(own_model.folder).save(tmp_path / "gone")
    nlp.add_pipe("verbwsd", config={"model": str(tmp_path / "gone")})
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "gone").rename(tmp_path / "moved")
    docs = spacy.load(tmp_path / "pipeline").pipe(
        ["She  runs a cafe.\n", "", "It keeps raining."], n_process=2, batch_size=1
    )
    assert [[(token.text, token._.sense) for token in doc if token._.sense] for doc in docs] == [
        [("runs", "manage")],
        [],
        [("keeps", "continue")],
    ]


@pytest.fixture(scope="module")
def long_text(semcor, tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "long.txt"
    path.write_text("\n\n".join(line.text for line in semcor[:600]), "utf-8")
    return path


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_killed_job_resumes_without_losing_or_repeating(cli, wordnet_model, long_text, tmp_path):
    arguments = ["tag", long_text, "--model", wordnet_model.folder, "--json"]
    sharded = [*arguments, "--shards", "out", "--shard-size", 1]
    with subprocess.Popen(cli.command(*sharded), cwd=tmp_path) as job:
        wait_for((tmp_path / "out/part-000000.jsonl").exists)
        job.kill()
    assert not (tmp_path / "out/DONE").exists()
    assert "Resuming" in cli.run(*sharded).stderr
    assert "".join(path.read_text("utf-8") for path in sorted(tmp_path.glob("out/part-*"))) == cli(*arguments)
    assert "another input, model or settings" in cli.error(*sharded, "--top", 1)


def test_a_dask_cluster_gives_the_local_result_though_a_worker_dies(wordnet_model, long_text, semcor):
    distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")
    import os
    import signal

    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_port": 0,
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        remote = {"scheduler": cluster.scheduler_address}
        victim = next(iter(client.run(os.getpid).values()))
        sentences = verbwsd.tag_sentences(long_text, wordnet_model, **remote)
        first = next(sentences)
        os.kill(victim, signal.SIGKILL)
        assert [first, *sentences] == list(verbwsd.tag_sentences(long_text, wordnet_model))
        ablation = {"preset": "paper", "groups": "topical", "folds": 2}
        assert json.dumps(verbwsd.ablate(semcor, **ablation, **remote)) == json.dumps(
            verbwsd.ablate(semcor, **ablation)
        )


def test_a_list_of_strings_is_a_list_of_documents(tag):
    assert [(verb.document, verb.start) for verb in tag(["He ran.", "She sat."])] == [("0", 3), ("1", 4)]
