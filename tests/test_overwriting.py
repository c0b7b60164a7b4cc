"""No output takes the place of an input, and none is lost to a closed pipe."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import verbwsd
from verbwsd.errors import InputError
from verbwsd.storage import write_file

CORPUS = "text,sense\nShe [runs] a cafe.,manage\nHe [ran] home.,move\n"


@pytest.mark.parametrize("output", ["c/verbs.csv", "symbolic.csv", "hard.csv"])
def test_a_file_in_an_input_folder_is_not_overwritten(cli, write, tmp_path, output):
    corpus = write("c/verbs.csv", CORPUS)
    (tmp_path / "symbolic.csv").symlink_to(corpus)
    os.link(corpus, tmp_path / "hard.csv")
    assert f"{output}: is also an input" in cli.error("inspect", "c", "-o", output)
    assert corpus.read_text() == CORPUS


def test_the_files_on_stdin_and_stdout_count(cli, write, tmp_path):
    corpus = write("verbs.csv", CORPUS)
    for arguments, stream, mode in [(["-", "-o", corpus], "stdin", "rb"), ([corpus], "stdout", "ab")]:
        with corpus.open(mode) as file:
            done = subprocess.run(cli.command("inspect", *arguments), stderr=subprocess.PIPE, **{stream: file})
        assert b"is also an input" in done.stderr
        assert corpus.read_text() == CORPUS


def test_a_models_own_files_are_not_overwritten(write, tmp_path):
    model = shutil.copytree(Path(__file__).parent / "fixtures" / "model-v1", tmp_path / "m")
    before = (model / "manifest.json").read_bytes()
    result = verbwsd.inspect(write("verbs.csv", CORPUS))
    with pytest.raises(InputError, match="is part of a model"):
        verbwsd.write_report(result, model / "manifest.json")
    assert (model / "manifest.json").read_bytes() == before
    verbwsd.write_report(result, model / "report.json")


def test_the_api_protects_an_input_only_while_it_is_that_input(write):
    corpus = write("verbs.csv", CORPUS)
    result = verbwsd.inspect(corpus)
    with pytest.raises(InputError, match="is also an input"):
        verbwsd.write_report(result, corpus)
    assert corpus.read_text() == CORPUS
    corpus.unlink()
    corpus.write_text("an old report, perhaps on the same inode")
    for _ in range(2):
        verbwsd.write_report(result, corpus)
    assert "run" in corpus.read_text()


def test_a_report_is_written_though_stdout_is_closed(cli, write, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = cli.command("inspect", write("verbs.csv", CORPUS), "-o", tmp_path / "r.md")
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert b"Traceback" not in done.stderr
    assert "run" in (tmp_path / "r.md").read_text()


def test_control_characters_in_errors_and_warnings_are_escaped(write, caplog):
    with pytest.raises(InputError, match=r"gone\\x1b\[2J") as refusal:
        verbwsd.read_corpus("gone\x1b[2J.csv")
    verbwsd.read_corpus(write("a\x1b.csv", CORPUS), verbs="run,sing")
    assert "a\\x1b.csv" in caplog.messages[0]
    assert "\x1b" not in str(refusal.value) + caplog.messages[0]


def test_a_process_may_rewrite_its_own_output_that_it_has_read_back(write, tmp_path):
    for _ in range(2):
        write_file(tmp_path / "answers.csv", CORPUS)
        assert len(verbwsd.read_corpus(tmp_path / "answers.csv")) == 2
    verbwsd.read_corpus(write("answers.csv", CORPUS + "We [ran] it.,manage\n"))  # Now it is the user's work.
    with pytest.raises(InputError, match="is also an input"):
        write_file(tmp_path / "answers.csv", CORPUS)


def test_tagging_a_folder_does_not_skip_its_output_as_a_bad_file_and_then_replace_it(cli, own_model, write):
    texts = [write(f"c/{name}.txt", "She runs a cafe.") for name in "ab"]
    assert "is also an input" in cli.error("tag", "c", "--model", own_model.folder, "-o", "c/b.txt")
    assert texts[1].read_text() == "She runs a cafe."
