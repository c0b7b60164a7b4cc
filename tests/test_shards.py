"""Resuming a sharded job, and telling it from another."""

import pytest
from typer.testing import CliRunner

from verbwsd.cli import text  # noqa: F401  (registers the command)
from verbwsd.cli.app import app
from verbwsd.errors import InputError


@pytest.fixture
def tag(own_model, tmp_path):
    def tag(*options):
        arguments = ["tag", tmp_path / "texts", "--model", own_model.folder, "--jobs", 1, *options]
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    return tag


def test_a_shard_folder_inside_the_input_resumes(tag, write, tmp_path, caplog):
    write("texts/a.txt", "She runs a cafe.")
    shards = tmp_path / "texts" / "out"
    tag("--shards", shards)
    first = (shards / "part-000000.txt").read_text()
    (shards / "DONE").unlink()
    with caplog.at_level("INFO", "verbwsd"):
        tag("--shards", shards)
    assert "Resuming after 1" in caplog.text
    assert [path.read_text() for path in shards.glob("part-*")] == [first] == ["She runs[manage] a cafe.\n"]
    assert (shards / "DONE").exists()


def test_another_input_format_is_another_job(tag, write, tmp_path):
    write("texts/a.txt", "She runs a cafe .\n")
    tag("--shards", tmp_path / "out")
    with pytest.raises(InputError, match="another input, model or settings"):
        tag("--shards", tmp_path / "out", "--input", "tokens")


def test_the_input_folder_itself_is_refused(tag, write, tmp_path):
    source = write("texts/part-000000.txt", "She runs a cafe.")
    with pytest.raises(InputError, match="is not empty"):
        tag("--shards", tmp_path / "texts")
    assert list((tmp_path / "texts").iterdir()) == [source]
