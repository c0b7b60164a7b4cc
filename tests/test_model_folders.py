"""Real models in folders that others use too."""

import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

import verbwsd
from verbwsd.storage import home


def corpus(verb):
    texts = [f"They {verb} {rest}." for rest in ("the shop", "a firm", "home", "away")]
    return [verbwsd.Instance(text, text, 5, 5 + len(verb), verb, "aabb"[at]) for at, text in enumerate(texts)]


def train(verb, **options):
    return verbwsd.train(corpus(verb), jobs=1, preset="paper", **options)


def verbs_in(folder):
    return sorted(verbwsd.load(folder).verbs)


def test_two_updates_at_once_both_keep_their_verbs(tmp_path):
    train("run", output=(folder := tmp_path / "m"))
    meeting = threading.Barrier(2)

    def slowly(verb):
        """Once the model is loaded, gives the other update time to load it too, if nothing keeps that out."""
        with suppress(threading.BrokenBarrierError):
            meeting.wait(1)
        yield from corpus(verb)

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda verb: verbwsd.train(slowly(verb), update=folder, output=folder), ["keep", "call"]))
    assert verbs_in(folder) == ["call", "keep", "run"]


def test_a_load_that_meets_a_save_gets_the_new_model(tmp_path, monkeypatch):
    train("run", output=(folder := tmp_path / "m"))
    map_array, waiting = np.load, [train("keep")]

    def interrupted(*arguments, **options):
        if waiting:
            waiting.pop().save(folder)
        return map_array(*arguments, **options)

    monkeypatch.setattr(np, "load", interrupted)
    assert verbs_in(folder) == ["keep"]


def test_a_save_that_finds_its_new_folder_taken_does_not_nest(tmp_path, monkeypatch):
    model, waiting, sync = train("run"), [train("keep")], os.fsync

    def interrupted(descriptor):
        if waiting:
            waiting.pop().save(tmp_path / "m")
        sync(descriptor)

    monkeypatch.setattr(os, "fsync", interrupted)
    model.save(tmp_path / "m")
    assert verbs_in(tmp_path / "m") == ["run"]
    assert [path.name for path in tmp_path.rglob("*") if path.is_dir()] == ["m"]


def test_saving_a_loaded_model_leaves_its_mapped_files_alone(tmp_path):
    train("run", output=tmp_path)
    mapped = {path: path.stat().st_ino for path in tmp_path.glob("*.npy")}
    verbwsd.load(tmp_path).save(tmp_path)
    assert mapped
    assert {path: path.stat().st_ino for path in tmp_path.glob("*.npy")} == mapped


def test_training_again_mends_a_damaged_manifest(tmp_path):
    train("run", output=tmp_path)
    (tmp_path / "manifest.json").write_text('{"format": "verb')
    with pytest.raises(verbwsd.VerbWSDError, match="train it again"):
        verbwsd.load(tmp_path)
    train("run", output=tmp_path)
    assert verbs_in(tmp_path) == ["run"]


def test_parallel_tagging_writes_nothing_to_the_home(cli, own_model, write, tmp_path):
    """So it works with a read-only one, which cannot be tested directly as root."""
    text = write("long.txt", f"She runs a cafe.\n\n{'1 ' * 400}\n\n" * 300)
    arguments = ["tag", text, "--model", own_model.folder, "--jobs", 2]
    (tmp_path / "home").mkdir()
    for part in ("resources", "compiled"):
        (tmp_path / "home" / part).symlink_to(home() / part)
    cli("tag", "--text", "She runs a cafe.", "--model", own_model.folder)  # All that it needs is now compiled.
    untouched = (tmp_path / "home").stat().st_mtime_ns
    environment = os.environ | {"VERBWSD_HOME": str(tmp_path / "home")}
    done = subprocess.run(cli.command(*arguments), env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.count("runs[manage]") == 300
    assert (tmp_path / "home").stat().st_mtime_ns == untouched
