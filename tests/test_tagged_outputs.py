"""What `tag`, `suggest` and `predict` write, from input of every kind."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pandas
import pytest
from typer.testing import CliRunner

import verbwsd
from verbwsd import VerbWSDError
from verbwsd.cli import models, text  # noqa: F401  (importing registers their commands)
from verbwsd.cli.app import app

POSTS = '{"id": "007", "text": "Zoë runs a shop."}\n{"id": "b", "text": null}\n{"id": "=c", "text": "He left."}\n'
HITS = """File\tLeft Context\tHit\tRight Context
a.txt\tI think that we should\tleave,\tshe said
b.txt\tHe turned to the\tleft\tand walked on
c.txt\tIt rained. The guests\tleft\tthe house early.
"""
DICTIONARY = """headword,sense,definition,example
leave,1,go away from a place,She left the office at six.
leave,2,let something stay behind,I left my umbrella on the bus.
serve,1,give food to someone,They serve breakfast.
"""


def run(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "json", "jsonl"])
def test_tables_carry_ids_and_a_bad_record_costs_no_other(write, tmp_path, suffix):
    if suffix == "parquet":
        pytest.importorskip("pyarrow", reason="the parquet extra is not installed")
    run("tag", write("posts.jsonl", POSTS), "-o", path := tmp_path / f"out.{suffix}", status=3)
    if suffix in ("csv", "tsv"):
        frame = pandas.read_csv(path, sep="\t" if suffix == "tsv" else ",", dtype={"document": str})
    elif suffix == "xlsx":
        frame = pandas.read_excel(path, dtype={"document": str})
    elif suffix == "parquet":
        frame = pandas.read_parquet(path)
    else:
        frame = pandas.read_json(path, lines=suffix == "jsonl", dtype={"document": str})
    guard = "'" * (suffix in ("csv", "tsv"))
    assert frame[["document", "start", "lemma"]].values.tolist() == [["007", 4, "run"], [f"{guard}=c", 3, "leave"]]


def test_a_name_that_tag_cannot_write_is_refused(tmp_path):
    with pytest.raises(VerbWSDError, match=r"cannot write a \.pdf file"):
        run("tag", "--text", "He left.", "-o", tmp_path / "out.pdf")
    assert not list(tmp_path.iterdir())


def test_a_frame_comes_back_that_joins_on_the_input():
    posts = pandas.DataFrame({"body": ["She sang and danced.", None, "He left."]}, index=[10, 20, 30])
    for verbs in (verbwsd.tag(posts), verbwsd.Tagger().tag(posts["body"])):
        joined = verbs.to_frame().join(posts, on="document")
        assert [row.body[row.start : row.end] for row in joined.itertuples()] == ["sang", "danced", "left"]
        assert verbs.skipped == ["the input, item 20: the text is missing"]


def test_markup_is_tagged_as_it_is_seen(write):
    page = "<style>p { float: left }</style><p>She <b>runs</b> a shop &amp; sells <code>x.append(y)</code>.</p>"
    path = write("page.html", page)
    assert [page[verb.start : verb.end] for verb in verbwsd.tag(path)] == ["runs", "sells"]
    shown = run("tag", path, "--ids")
    assert shown.startswith("She runs[") and "] a shop & sells[" in shown and " sell.01 " in shown


def test_a_pipe_is_answered_record_by_record(cli):
    command = cli.command("tag", "--json")
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as job,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            for id in "ab":
                job.stdin.write(json.dumps({"id": id, "text": "He left."}).encode() + b"\n")
                job.stdin.flush()
                assert json.loads(reader.submit(job.stdout.readline).result(timeout=120))["document"] == id
        finally:
            job.stdin.close()
    assert job.returncode == 0


def test_conllu_is_universal_dependencies(write, tmp_path):
    source = write("my notes/a.txt", "Zoe\u0308 is a baker in Leeds, and\nhasn't been asked to sell it. ... \n\n* Go!")
    run("tag", source, "--ids", "-o", path := tmp_path / "out.conllu")
    rows = [line.split("\t") for line in path.read_text("utf-8").split("\n\n")[0].splitlines() if line[0] != "#"]
    arcs = {row[1]: (rows[int(row[6]) - 1][1], row[7]) for row in rows}
    assert [arcs[word] for word in ("Zoë", "is", "in")] == [("baker", "nsubj"), ("baker", "cop"), ("Leeds", "case")]
    assert [arcs[word] for word in ("and", "been", "to")] == [("asked", "cc"), ("asked", "aux:pass"), ("sell", "mark")]
    validator = shutil.which("udvalidate", path=Path(sys.executable).parent)
    if not validator:
        pytest.skip("udtools is not installed")
    checked = subprocess.run([validator, "--lang", "en", "--level", "2", path], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


def test_a_concordance_export_is_answered_for_its_hits_alone(write):
    path = write("hits.txt", HITS)
    assert [(verb.word, verb.source == "not-a-verb") for verb in verbwsd.tag(path)] == [
        ("leave", False), ("left", True), ("left", False),
    ]  # fmt: skip
    assert [row.get("flag") for row in verbwsd.suggest("wordnet", path)] == [None, None, "not a verb?"]
    report = verbwsd.concordance(path)
    assert (report.verbs[0].instances, report.not_verbs) == (2, 1)


def test_the_concordance_gives_intervals_examples_and_arguments(own_model):
    long = "and after " + "many long and hard years " * 6 + "the family runs the hotel"
    sentences = [
        long,
        "The family runs a small hotel near the beach.",
        "The hotel is run by a trust.",
        "She runs a shop.",
    ]
    (verb,) = verbwsd.concordance(sentences, own_model, verbs="run", lines=3).verbs
    (sense,) = verb.senses
    assert (sense.sense, sense.interval) == ("manage", pytest.approx([0.5101, 1], abs=1e-4))
    assert (sense.subjects, sense.objects) == (["family", "(person)"], ["hotel", "shop"])
    assert sorted(line.document for line in sense.lines) == ["1", "2", "3"]


@pytest.mark.parametrize("command", ["predict", "suggest"])
def test_the_loop_from_a_dictionary_to_a_corrected_model(write, tmp_path, command):
    verbwsd.train(glosses=write("dictionary.csv", DICTIONARY), output=tmp_path / "first")
    run(command, tmp_path / "first", write("hits.txt", HITS), "-o", path := tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(path)
    lines, column = book["Lines"], {cell.value: cell.column for cell in book["Lines"][1]}
    assert [cell.value for cell in list(lines.columns)[column["flag"] - 1]].count("not a verb?") == 1
    assert all(0 <= lines.cell(2, column[name]).value <= 1 for name in ("probability", "fit"))
    lines.cell(2, column["sense"], book["Senses"]["B3"].value)
    book.save(path)
    assert [line.senses for line in verbwsd.read_corpus(path)] == [("2",), (), ()]
    model = verbwsd.train(path)
    assert (list(model.verbs), model.gloss("serve", "1")) == (["leave"], "give food to someone")
