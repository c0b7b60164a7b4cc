"""Results are plain JSON and typed objects at once."""

import inspect
import json
import pickle
from dataclasses import replace

import pytest

import verbwsd
from verbwsd.results.base import Record, field_types


@pytest.fixture(scope="module")
def results(examples, tmp_path_factory):
    corpus = verbwsd.read_corpus(examples / "verbs.csv")
    corpus.sensemap = {"manage": "run things", "function": "run things"}
    answers = tmp_path_factory.mktemp("answers")
    quick = {"preset": "paper", "folds": 2, "seeds": 2, "regularisation": 10}
    parts = "difficulty,features,degradation,transfer"
    found = {
        "ablate": verbwsd.ablate(corpus, groups="topical", answers=answers, **quick),
        "crossval": verbwsd.crossval(corpus, curve=True, by="genre", **quick),
        "robustness": verbwsd.robustness(corpus, parts=parts, by="genre", easy="news", **quick),
        "knowledge": verbwsd.knowledge([replace(corpus[0], senses=("run%2:41:00::",))]),
    }
    full, without = answers / "full.seed0.csv", answers / "without-topical.seed0.csv"
    found["score"] = verbwsd.score(full, full, by="genre")
    return found | {"compare": verbwsd.compare(full, without, full, by="verb")}


def undeclared(value):
    if isinstance(value, Record):
        yield from (f"{type(value).__name__}.{name}" for name in value.keys() - field_types(type(value)).keys())
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from undeclared(item)


@pytest.mark.parametrize("name", ["ablate", "crossval", "robustness", "knowledge", "score", "compare"])
def test_a_result_is_json_with_declared_fields_a_frame_and_a_view(results, name, tmp_path):
    result = results[name]
    assert set(undeclared(result)) == set()
    assert set(result) <= set(dir(result))
    stored = json.loads(json.dumps(result, allow_nan=False))
    assert stored == result == pickle.loads(pickle.dumps(result))
    assert len(result.to_frame()) > 0
    assert "<table>" in result._repr_html_()
    for source, path in ((result, tmp_path / "live.md"), (stored, tmp_path / "stored.md")):
        verbwsd.write_report(source, path)
    assert (tmp_path / "live.md").read_text("utf-8") == (tmp_path / "stored.md").read_text("utf-8")


def test_attributes_and_frames_hold_the_numbers(results):
    result = results["ablate"]
    effect = result["variants"][1]["effect"]["fine"]
    assert result.variants[1].effect.fine.difference == effect["difference"]
    row = result.to_frame().set_index("name").loc["without topical"]
    assert [row["effect.fine.interval.low"], row["effect.fine.interval.high"]] == effect["interval"]
    assert results["score"].coarse is None
    assert list(results["crossval"].to_frame("verbs")["verb"]) == ["keep", "run"]
    with pytest.raises(verbwsd.VerbWSDError, match="Did you mean 'verbs'"):
        result.to_frame("verb")


def test_written_answers_give_the_experiments_figures(results):
    full, without = results["ablate"].variants
    assert results["score"].fine.recall == full.fine.by_seed[0]
    assert results["compare"].difference.fine.difference == pytest.approx(-without.effect.fine.by_seed[0])
    assert without.fixed.count - without.broken.count == round(without.effect.fine.by_seed[0] * 58)


@pytest.mark.parametrize(
    "name",
    ["ablate", "compare", "crossval", "disambiguate", "knowledge", "replicate", "robustness", "score", "write_report"],
)
def test_every_parameter_is_explicit_and_documented(name):
    function = getattr(verbwsd, name)
    arguments, _, example = inspect.getdoc(function).partition("Example:")
    documented = {word for line in arguments.splitlines() for word in line.partition(":")[0].strip().split(", ")}
    assert set(inspect.signature(function).parameters) <= documented
    assert f"verbwsd.{name}(" in example
