import csv
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import verbwsd
from verbwsd import VerbWSDError
from verbwsd.evaluation import ablation, replication, statistics, trials
from verbwsd.evaluation.degradation import DAMAGES, damaged
from verbwsd.features import registry
from verbwsd.features.extraction import Extractor
from verbwsd.model.settings import choose_settings


@pytest.fixture(scope="module")
def halves(semcor):
    return [[instance for instance in semcor if int(instance.document[-1]) % 2 == side] for side in (0, 1)]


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
        return {
            variant.name: set(variant.settings.groups)
            for variant in ablation.plan(choose_settings("paper"), mode, groups)
        }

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
    assert corpus[2].id in [suspect["id"] for suspect in result["suspects"][:2]]
    assert result["curve"][0]["fine"]["micro"] < result["curve"][-1]["fine"]["micro"] == result["fine"]["recall"]


def test_robustness(halves):
    result = verbwsd.robustness(*halves, preset="paper", verbs="keep")
    by_sense = next(row for row in result["difficulty"] if row["split"] == "sense-frequency")
    assert (by_sense["easy"]["baseline"]["micro"], by_sense["hard"]["baseline"]["micro"]) == (1, 0)
    assert len(result["difficulty"]) == 4
    scores = {row["name"]: row["fine"]["micro"] for row in result["features"] + result["degradation"]}
    assert scores["rich / rich"] == scores["clean"] == result["whole"]["fine"]["micro"]
    assert scores["rich / top+col"] == scores["100% of parses lost"] < scores["clean"]


def test_robustness_cross_validates_without_a_test_set(examples):
    corpus = examples / "verbs.csv"
    result = verbwsd.robustness(corpus, by="genre", easy="news", parts="difficulty,features", preset="linguistic")
    assert result["whole"]["fine"]["micro"] == verbwsd.crossval(corpus, preset="linguistic")["fine"]["recall"] < 1


def test_splits_by_column_side_table_and_second_file(halves, write):
    train, test = ([instance for instance in half if instance.lemma == "begin"] for half in halves)
    news = [instance for instance in test if instance.metadata["genre"] == "news"]
    table = write("side.tsv", "id\tKind\n" + "".join(f"{instance.id}\t{'AB'[instance in news]}\n" for instance in test))
    shared = {"preset": "paper", "parts": "difficulty"}
    results = [
        verbwsd.robustness(train, test, by="genre", easy="news", **shared),
        verbwsd.robustness(train, test, metadata=table, by="kind", easy="b", **shared),
        verbwsd.robustness(train, news, [instance for instance in test if instance not in news], **shared),
    ]
    splits = [result.difficulty[0] for result in results]
    assert {split.easy.instances for split in splits} == {len(news)}
    (gap,) = {split.gap.difference for split in splits}
    assert gap == pytest.approx(splits[0].easy.fine.micro - splits[0].hard.fine.micro)
    assert gap != 0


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
    with pytest.raises(pytest.fail.Exception):  # Without the mistake, the same call does get that far.
        getattr(verbwsd, function)(examples / "verbs.csv", examples / "verbs.csv")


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
    assert [
        instance.id for instance in derived if (instance.metadata["source"] == "wsj") != (known[instance.id] == "wsj")
    ] == []


def test_workers_that_take_whole_trials_give_the_same_result(examples, monkeypatch):
    verbwsd.register_family("last-letter", lambda target: [target.analysis.words[target.token][-1]])
    run = partial(verbwsd.ablate, examples / "verbs.csv", add=["last-letter"], groups="last-letter", folds=2, seeds=2)
    try:
        alone = run(jobs=1)
        monkeypatch.setattr(trials, "_FEWEST_ROWS", 0)
        monkeypatch.setattr(trials, "track", lambda *_: pytest.fail("the trials ran one after another"))
        assert run(jobs=2) == alone
    finally:
        del registry.GROUPS["last-letter"]
