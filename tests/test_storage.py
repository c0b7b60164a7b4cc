"""Bundles and model folders, under concurrent use and damage."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from verbwsd import storage
from verbwsd.errors import ModelError


def save(folder, number):
    return storage.save_model(folder, 1, {"number": number}, {"same": np.arange(9), "own": np.full(9, number)})


def load(folder):
    return storage.open_model(folder, 1, lambda manifest, arrays: (manifest["number"], int(arrays["own"][0])))


def test_a_save_in_the_middle_of_a_load_gives_the_new_model(tmp_path, monkeypatch):
    save(tmp_path / "m", 1)
    map_array, saves = np.load, [3, 2]

    def interrupted(*arguments, **options):
        if saves:
            save(tmp_path / "m", saves.pop())
        return map_array(*arguments, **options)

    monkeypatch.setattr(np, "load", interrupted)
    assert load(tmp_path / "m") == (3, 3)


def test_two_saves_to_one_new_folder_leave_one_model(tmp_path, monkeypatch):
    both_writing, sync = threading.Barrier(2), os.fsync
    waited = threading.local()

    def in_step(descriptor):
        if not vars(waited):
            waited.once = both_writing.wait(10)
        sync(descriptor)

    monkeypatch.setattr(os, "fsync", in_step)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(save, [tmp_path / "m"] * 2, [1, 2]))
    assert load(tmp_path / "m") in [(1, 1), (2, 2)]
    assert [path.name for path in tmp_path.rglob("*") if path.is_dir()] == ["m"]


def test_updates_that_hold_the_folder_lose_nothing(tmp_path):
    save(tmp_path / "m", 0)
    (tmp_path / "link").symlink_to(tmp_path / "m")

    def count_up(folder):
        with storage.holding(folder):
            save(tmp_path / "m", load(folder)[0] + 1)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(count_up, [tmp_path / "m", tmp_path / "link"] * 6))
    assert load(tmp_path / "m") == (12, 12)


def test_saving_works_where_mapped_files_cannot_be_replaced_or_removed(tmp_path, monkeypatch):
    storage.write_bundle(tmp_path, {}, {"same": np.arange(9), "own": np.zeros(9)})
    mapped = set(tmp_path.glob("*.npy"))

    def as_on_windows(method):
        def guarded(path, *arguments, **options):
            if mapped & {path, *arguments}:
                raise PermissionError(13, "The file is being used by another process")
            return method(path, *arguments, **options)

        return guarded

    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", as_on_windows(Path.replace))
        windows.setattr(Path, "unlink", as_on_windows(Path.unlink))
        storage.write_bundle(tmp_path, {}, {"same": np.arange(9), "own": np.ones(9)})
    assert storage.read_bundle(tmp_path)[1]["own"].sum() == 9
    storage.write_bundle(tmp_path, {}, {"same": np.arange(9), "own": np.ones(9)})
    assert len(list(tmp_path.glob("*.npy"))) == 2


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("manifest.json", lambda data: data[:50]),
        ("manifest.json", lambda data: b""),
        ("manifest.json", lambda data: b"[" * 100_000),
        ("manifest.json", lambda data: data.replace(b"verbwsd", b"verbwsb")),
        ("manifest.json", lambda data: data.replace(b"number", b"numbed")),
        ("manifest.json", None),
        ("own.*", lambda data: data[:-1] + b"x"),
        ("own.*", None),
    ],
)
def test_a_damaged_model_can_be_saved_over_as_the_error_advises(tmp_path, pattern, damage):
    save(tmp_path, 1)
    (tmp_path / "notes.txt").write_text("mine")
    (file,) = tmp_path.glob(pattern)
    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    with pytest.raises(ModelError, match=r"damaged.*verbwsd train CORPUS -o"):
        load(tmp_path)
    save(tmp_path, 1)
    assert (load(tmp_path), (tmp_path / "notes.txt").read_text()) == ((1, 1), "mine")


@pytest.mark.parametrize("manifest", ['{"mine": true}', "{ // a comment"])
def test_another_programs_manifest_is_neither_loaded_nor_replaced(tmp_path, manifest):
    (tmp_path / "manifest.json").write_text(manifest)
    for action in (load, lambda folder: save(folder, 1)):
        with pytest.raises(ModelError, match="not a verbwsd model"):
            action(tmp_path)
    assert (tmp_path / "manifest.json").read_text() == manifest


def test_a_bundle_of_the_first_release_still_opens():
    verbs = storage.open_model(
        Path(__file__).parent / "fixtures" / "model-v1", 1, lambda manifest, _: manifest["verbs"]
    )
    assert verbs
