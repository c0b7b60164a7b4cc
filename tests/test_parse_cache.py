"""The cache of parses and encoder vectors."""

import sqlite3
import subprocess
import sys

import pytest

from verbwsd import cache
from verbwsd.parsing.parser import Parser


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("VERBWSD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def remember(maker, *texts):
    computed = []
    values = cache.remembered(
        maker, texts, lambda missing: computed.extend(missing) or [text.encode() * 500 for text in missing]
    )
    assert values == [text.encode() * 500 for text in texts]
    return computed


def test_the_cache_tells_makers_apart_and_heals(home):
    assert (remember("one", "a", "b"), remember("one", "b", "c"), remember("two", "a")) == (["a", "b"], ["c"], ["a"])
    with sqlite3.connect(cache.cache_path()) as database:
        database.execute("UPDATE entries SET value = 'torn' WHERE rowid = 1")
    assert (remember("one", "a", "b"), remember("one", "a")) == (["a"], [])
    cache.cache_path().write_bytes(b"not a database" * 100)
    assert (remember("one", "a"), remember("one", "a")) == (["a"], [])


def test_the_cache_keeps_to_its_limit(home, monkeypatch):
    monkeypatch.setenv("VERBWSD_CACHE_MB", "1")
    for batch in range(20):
        remember("maker", *(f"{batch}.{at}" for at in range(100)))
    assert cache.describe()["bytes"] < 1.5 * 2**20
    assert (remember("maker", "19.99"), remember("maker", "0.0")) == ([], ["0.0"])


def test_the_cache_survives_concurrent_writers_being_killed(home):
    script = """from verbwsd.cache import remembered
for n in range(100000):
    remembered("maker", [f"{n}.{at}" for at in range(50)], lambda texts: [text.encode() * 500 for text in texts])
    if n == 20: print(flush=True)"""
    writers = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) for _ in range(2)]
    for writer in writers:
        assert writer.stdout.readline()
    for writer in writers:
        writer.kill(), writer.communicate()
    assert remember("maker", *(f"{n}.0" for n in range(20))) == []


def test_an_analysis_is_not_served_to_another_setting():
    text = "Microsoft didn't pay."
    plain, tokenised = (Parser(tokenised=flag).analyse([text])[text] for flag in (False, True))
    Parser(entities=True).add_entities({text: plain})
    assert (plain.entity(0), Parser().analyse([text])[text].entity(0)) == ("ORG", "")
    assert (len(plain.words), len(tokenised.words)) == (5, 3)
