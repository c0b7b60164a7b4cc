import csv
from dataclasses import replace

import numpy as np
import pytest

import verbwsd
from verbwsd import VerbWSDError
from verbwsd.evaluation import ablation, replication, statistics
from verbwsd.evaluation.degradation import DAMAGES, damaged
from verbwsd.features.extraction import Extractor
from verbwsd.model.settings import choose_settings


@pytest.fixture(scope="module")
def halves(semcor):
    return [[each for each in semcor if int(each.document[-1]) % 2 == side] for side in (0, 1)]


@pytest.mark.parametrize(
    ("preset", "groups"), [("paper", "subject-rules,entities,collocation"), ("default", "vectors,background")]
)
def test_a_variant_scores_what_a_separate_training_does(halves, preset, groups):
    result = verbwsd.ablate(*halves, preset=preset, groups=groups)
    for variant, without in zip(result["variants"], ["", *groups.split(",")], strict=True):
        separate = verbwsd.evaluate(verbwsd.train(halves[0], preset=preset, without=without), halves[1])
        assert variant["fine"]["micro"] == separate["fine"]["recall"]
        assert [verb["scores"][variant["name"]] for verb in result["verbs"]] == [
            verb["scores"]["model"] for verb in separate["verbs"]
        ]


def test_plans():
    def plan(mode, *groups):
        return {each.name: set(each.settings.groups) for each in ablation.plan(choose_settings("paper"), mode, groups)}

    table = plan("table1")
    assert table["full"] - table["without all three"] == {"subject-rules", "pronouns", "verb-complements"}
    assert table["full"] - table["without pronouns"] == {"pronouns"}
    assert list(plan("cumulative")) == ["+ topical", "+ collocation", "+ syntactic", "+ semantic"]
    assert plan("cumulative")["+ semantic"] == table["full"]
    assert plan("one-alone", "topical")["only topical"] & {"keywords", "words", "objects"} == {"keywords"}
    assert plan("selectors")["dtree"] - plan("selectors")["no selector"] == {"dtree"}


def test_crossval_draws_a_curve_and_finds_a_planted_mistake(examples):
    corpus = verbwsd.read_corpus(examples / "verbs.csv")
    corpus[2] = replace(corpus[2], senses=("move",))
    result = verbwsd.crossval(corpus, curve=True)
    assert corpus[2].id in [each["id"] for each in result["suspects"][:2]]
    assert result["curve"][0]["fine"]["micro"] < result["curve"][-1]["fine"]["micro"] == result["fine"]["recall"]


def test_robustness(halves):
    result = verbwsd.robustness(*halves, preset="paper", verbs="keep")
    by_sense = next(each for each in result["difficulty"] if each["split"] == "sense-frequency")
    assert (by_sense["easy"]["baseline"]["micro"], by_sense["hard"]["baseline"]["micro"]) == (1, 0)
    assert len(result["difficulty"]) == 4
    scores = {each["name"]: each["fine"]["micro"] for each in result["features"] + result["degradation"]}
    assert scores["rich / rich"] == scores["clean"] == result["whole"]["fine"]["micro"]
    assert scores["rich / top+col"] == scores["100% of parses lost"] < scores["clean"]


def test_robustness_cross_validates_without_a_test_set(examples):
    result = verbwsd.robustness(examples / "verbs.csv", by="genre", easy="news", parts="difficulty,features")
    assert result["whole"]["fine"]["micro"] == verbwsd.crossval(examples / "verbs.csv")["fine"]["recall"] < 1


def test_splits_by_column_side_table_and_second_file(halves, write):
    train, test = ([each for each in half if each.lemma == "begin"] for half in halves)
    news = [each for each in test if each.metadata["genre"] == "news"]
    table = write("side.tsv", "id\tKind\n" + "".join(f"{each.id}\t{'AB'[each in news]}\n" for each in test))
    shared = {"preset": "paper", "parts": "difficulty"}
    results = [
        verbwsd.robustness(train, test, by="genre", easy="news", **shared),
        verbwsd.robustness(train, test, metadata=table, by="kind", easy="b", **shared),
        verbwsd.robustness(train, news, [each for each in test if each not in news], **shared),
    ]
    assert (
        len(
            {
                (each["difficulty"][0]["easy"]["instances"], each["difficulty"][0]["gap"]["difference"])
                for each in results
            }
        )
        == 1
    )


def test_the_adjusted_gap_removes_the_mix_of_verbs():
    credit = np.repeat([1.0, 0.0], 10)  # One verb is always right, the other never.
    easy = np.repeat([True, False, True, False], [9, 1, 1, 9])
    assert statistics.gap(credit, easy, np.zeros(20, int))[0] == pytest.approx(0.8)
    assert statistics.gap(credit, easy, np.repeat([0, 1], 10))[0] == 0


def test_damage_changes_the_text_but_keeps_the_target(semcor):
    for name in DAMAGES:
        changed = damaged(semcor[0], name, seed=0)
        assert changed.text != semcor[0].text
        assert changed.word == semcor[0].word


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ("ablate", {"groups": "sintactic"}, "Did you mean 'syntactic'"),
        ("ablate", {"mode": "all"}, "unknown mode"),
        ("ablate", {"folds": 3}, "leave out --folds"),
        ("ablate", {"resample": "words"}, "unknown unit"),
        ("robustness", {"by": "colour", "parts": "transfer"}, "unknown column"),
        ("robustness", {"by": "genre", "parts": "features"}, "--by is for"),
        ("robustness", {"by": "colour", "easy": "red"}, "unknown column"),
        ("robustness", {"by": "genre", "easy": "poetry"}, "nothing is easy"),
        ("robustness", {"by": "genre", "easy": "news,everyday"}, "hard side is empty"),
    ],
)
def test_mistakes_are_caught_before_any_parsing(examples, monkeypatch, function, options, message):
    monkeypatch.setattr(Extractor, "prepare", lambda _: pytest.fail("parsing began"))
    with pytest.raises(VerbWSDError, match=message):
        getattr(verbwsd, function)(examples / "verbs.csv", examples / "verbs.csv", **options)


def test_inspect_finds_repeats_conflicts_and_overlap(write, examples):
    path = write("a.csv", "text,sense\nHe [ran] far.,a\nhe [ran] far,b\nPrices [keep] rising.,\n")
    result = verbwsd.inspect(path, against=examples / "verbs.csv")
    assert (result["unlabelled"], result["conflicts"][0]["ids"], result["overlap"]["ids"]) == (1, ["2", "3"], ["4"])


def test_senseval2_sources_are_derived(benchmark_data):
    folder = benchmark_data / "senseval2"
    known = {
        row["id"]: row["source"]
        for row in csv.DictReader((folder / "verb-sources.tsv").read_text().splitlines(), delimiter="\t")
    }
    derived = replication.with_sources(verbwsd.read_corpus(folder / "eng-lex-samp.evaluation.xml"))
    assert [each.id for each in derived if (each.metadata["source"] == "wsj") != (known[each.id] == "wsj")] == []
