import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

import verbwsd
from verbwsd import VerbWSDError
from verbwsd.corpora.targets import marked_sentence
from verbwsd.features.registry import GROUPS, expand
from verbwsd.features.target import sites_of
from verbwsd.model.settings import choose_settings
from verbwsd.parallel import Runtime


def labelled(sentence, *senses, **fields):
    return replace(marked_sentence(sentence), senses=senses, **fields)


def senses(model, *sentences):
    return [prediction.sense for prediction in model.predict(sentences)]


def test_a_model_generalises_to_new_words(own_model):
    found = senses(own_model, "Ann [runs] a cinema.", "The cat [ran] into the garden.", "It [keeps] raining.")
    assert found == ["manage", "move", "continue"]


def test_tiny_and_multi_label_verbs():
    corpus = [labelled("He [sat].", "only"), labelled("She [ran] home.", "a", "b"), labelled("She [runs] a firm.", "c")]
    model = verbwsd.train(corpus)
    sat, ran, unknown = model.predict(["They [sit].", "She [ran] home.", "They [sing]."])
    assert sat.ranking == (("only", 1.0),)
    assert ran.sense in ("a", "b")
    assert (unknown.sense, unknown.source) == (None, "none")


def test_a_verb_without_a_model_says_where_its_answer_is_from(semcor, wordnet_model):
    (plain,) = verbwsd.train(semcor, preset="paper", verbs="begin").predict(["She [drew] a picture."])
    assert (plain.sense, plain.source) == ("draw%2:35:03::", "first-sense")
    (shared,) = wordnet_model.predict(["She [drew] a picture."])
    assert shared.source == "background"
    assert shared.sense in ("draw%2:36:00::", "draw%2:35:01::")  # to depict, or to trace lines; not to pull


def test_a_marked_phrasal_verb_chooses_among_its_own_senses(wordnet_model):
    instance = marked_sentence("They [called] for a doctor.")
    for entry in ("call_for", "call", "call_off"):
        (prediction,) = wordnet_model.predict([replace(instance, entry=entry)])
        assert {sense.partition("%")[0] for sense, _ in prediction.ranking} == {entry}
    assert senses(wordnet_model, "The plan [calls] for new taxes.")[0].startswith("call_for%")


def test_the_same_seed_gives_the_same_model_on_any_number_of_cores(semcor, tmp_path):
    for jobs in (1, 2):
        verbwsd.train(semcor, preset="paper", jobs=jobs, output=tmp_path / str(jobs))
    assert (tmp_path / "1/manifest.json").read_text() == (tmp_path / "2/manifest.json").read_text()


def test_held_out_accuracy_beats_the_baseline_but_not_on_shuffled_labels(semcor):
    real = verbwsd.inspect(verbwsd.train(semcor, preset="paper", verbs="keep"))
    assert real["accuracy"] > real["baseline"] + 0.1
    plain = [instance for instance in semcor if instance.lemma == "keep"]
    labels = np.random.default_rng(0).choice(["a", "b"], len(plain))
    noise = verbwsd.train([replace(line, senses=(str(label),)) for line, label in zip(plain, labels, strict=True)])
    assert verbwsd.inspect(noise)["accuracy"] < 0.6


def test_evaluate_counts_instances_that_were_trained_on(own_model, examples):
    corpus = [*verbwsd.read_corpus(examples / "verbs.csv")[:5], labelled("Ann [runs] a cinema.", "manage")]
    assert verbwsd.evaluate(own_model, corpus)["training_overlap"] == 5


def test_a_saved_model_predicts_as_before(wordnet_model, semcor):
    assert verbwsd.load(wordnet_model.folder).predict(semcor[:50]) == wordnet_model.predict(semcor[:50])


def test_a_model_never_replaces_other_files(own_model, write, tmp_path):
    write("thesis/manifest.json", '{"mine": true}')
    with pytest.raises(VerbWSDError, match="not a verbwsd model"):
        replace(own_model).save(tmp_path / "thesis")
    assert [path.name for path in (tmp_path / "thesis").iterdir()] == ["manifest.json"]


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
@pytest.mark.parametrize("after", [0, 2])
def test_an_interrupted_save_leaves_the_old_model_whole(
    own_model, wordnet_model, tmp_path, monkeypatch, failure, after
):
    replace(own_model).save(tmp_path / "model")
    files = sorted((tmp_path / "model").iterdir())
    calls = iter(range(99))

    def failing_sync(_):
        if next(calls) >= after:
            raise failure

    monkeypatch.setattr(os, "fsync", failing_sync)
    for name in ("model", "new"):
        with pytest.raises(type(failure)):
            replace(wordnet_model).save(tmp_path / name)
    assert sorted((tmp_path / "model").iterdir()) == files
    assert list(verbwsd.load(tmp_path / "model").verbs) == ["keep", "run"]
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.parametrize(
    ("pattern", "change", "message"),
    [
        ("classifiers.weights.*", lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        ("manifest.json", lambda data: data[:50], "damaged"),
        ("manifest.json", lambda data: data.replace(b"manage", b"mangle"), "damaged"),
        ("manifest.json", lambda data: data.replace(b'"format_version": 2', b'"format_version": 7'), "model format 7"),
    ],
)
def test_damaged_and_newer_models_are_refused(own_model, tmp_path, pattern, change, message):
    (file,) = shutil.copytree(own_model.folder, tmp_path / "copy").glob(pattern)
    file.write_bytes(change(file.read_bytes()))
    with pytest.raises(VerbWSDError, match=message):
        verbwsd.load(tmp_path / "copy")


def test_update_retrains_some_verbs_and_keeps_the_rest(own_model):
    more = [labelled("He [sat] down.", "rest"), labelled("Tears [ran] down her face.", "flow")]
    updated = verbwsd.train(more, update=own_model)
    assert senses(updated, "We [sat].", "Water [ran] down the wall.") == ["rest", "flow"]
    assert list(updated.verbs["run"].counts) == ["flow"]
    assert updated.predict(["It [keeps] raining."]) == own_model.predict(["It [keeps] raining."])
    assert updated.gloss("keep", "continue") == "go on doing"


def test_explanations_add_up_to_the_log_odds(wordnet_model):
    result = verbwsd.explain(wordnet_model, "The doctor [kept] the patient warm.")
    best, second = (sense["probability"] for sense in result["senses"][:2])
    assert sum(result["families"].values()) == pytest.approx(np.log(best / second), abs=0.01)
    assert {"syntactic", "semantic", "network", "background"} <= set(result["families"])
    assert result["senses"][0]["gloss"].startswith("keep in a certain state")


def test_a_familys_push_is_what_the_odds_lose_without_it(examples):
    model, instance = verbwsd.train(examples / "verbs.csv", preset="paper"), marked_sentence("Ann [runs] a cinema.")
    result, table = verbwsd.explain(model, instance), model.extract([instance], Runtime())
    best, second = (sense["sense"] for sense in result["senses"][:2])
    for family in ("syntactic", "collocation"):
        whole, without = (
            dict(model.answer_instances([instance], features)[0].ranking)
            for features in (table, table.blanked(expand(family)))
        )
        lost = np.log(whole[best] / whole[second]) - np.log(without[best] / without[second])
        assert abs(lost) > 0.1
        assert result["families"][family] == pytest.approx(lost, abs=0.01)


def test_entities_are_found_wherever_a_feature_reads_them(semcor):
    extractor, sites = choose_settings("paper").extractor(), sites_of(semcor[:300])
    parsed = {}
    sparing, _ = extractor.table_at(sites, parsed=parsed)
    tagged = sum(analysis.entities is not None for analysis in parsed.values())
    extractor.parser.add_entities(parsed)
    assert tagged < 0.7 * sum(analysis.entities is not None for analysis in parsed.values())
    thorough, _ = extractor.table_at(sites, parsed=parsed)
    for name, block in sparing.sparse.items():
        assert block.indices.tolist() == thorough.sparse[name].indices.tolist(), name


def test_a_name_is_not_read_as_a_common_noun():
    def hypernyms(sentence):
        return verbwsd.extract_features(sentence).features["semantic"]["hypernyms"]

    assert "subj:animal.n.01" in hypernyms("The wolf [called] at night.")
    assert "subj:animal.n.01" not in hypernyms("Mr. Wolf [called] at night.")


@pytest.mark.parametrize("returned", ["negated", {"length": float("nan")}, {"length": "3"}, [3], None], ids=repr)
def test_a_family_that_returns_no_features_is_named(examples, returned):
    verbwsd.register_family("careless", lambda target: returned)
    try:
        with pytest.raises(VerbWSDError, match="the feature family 'careless' returned"):
            verbwsd.train(examples / "verbs.csv", preset="paper", add="careless")
    finally:
        del GROUPS["careless"]


def test_a_plugged_in_family_works_in_commands_and_when_the_model_is_loaded(cli, examples, write, monkeypatch):
    write("site/negation.py", "def negated(target):\n    return ['negated'] * ('not' in target.analysis.lowered)\n")
    write("site/negation-1.dist-info/METADATA", "Name: negation\nVersion: 1\n")
    site = write("site/negation-1.dist-info/entry_points.txt", "[verbwsd.families]\nnegation = negation:negated\n")
    with monkeypatch.context() as patched:
        patched.setenv("PYTHONPATH", str(site.parent.parent), prepend=os.pathsep)
        cli("train", examples / "verbs.csv", "--preset", "paper", "--with", "negation", "-o", "model")
        assert cli.json("explain", "model", "She does not [run] the shop.")["senses"][0]["sense"] == "manage"
    assert "install its plug-in" in cli.error("inspect", "model")


@pytest.mark.parametrize("option", [{"preset": "paper"}, {"seed": 1}, {"add": "entities"}])
def test_an_option_that_would_be_ignored_is_refused(own_model, option):
    with pytest.raises(TypeError, match=next(iter(option))):
        verbwsd.predict(own_model, ["Ann [runs] a cinema."], **option)


def test_labels_that_clash_between_corpora_are_refused(examples):
    with pytest.raises(VerbWSDError, match="differs only in letter case"):
        verbwsd.train(examples / "verbs.csv", [labelled("He [runs] a pub.", "Manage")])


def test_another_parser_is_reported_and_other_weights_are_refused(own_model, caplog):
    assert own_model.makers["pipeline"] == "en_core_web_md-3.8.0"
    older = replace(own_model, makers={**own_model.makers, "pipeline": "en_core_web_md-3.7.1"})
    assert senses(older, "Ann [runs] a cinema.") == ["manage"]
    assert "pipeline en_core_web_md-3.7.1, but en_core_web_md-3.8.0 is installed" in caplog.text
    with pytest.raises(VerbWSDError, match="restore those weights"):
        replace(own_model, makers={"weights of student": "0" * 16}).predict(["Ann [runs] a cinema."])


def test_any_spelling_of_a_sense_is_that_sense_and_answers_keep_the_users():
    lines = [labelled("She [runs] a firm.", "operate.v.01"), labelled("He [runs] a pub.", "operate.v.01")]
    lines += [labelled("We [run] a farm.", "run%2:41:02::"), labelled("He [ran] home.", "run.v.01")]
    model = verbwsd.train(lines, preset="paper")
    assert model.verbs["run"].counts == {"operate.v.01": 3, "run.v.01": 1}
    assert verbwsd.evaluate(model, [labelled("Ann [runs] a cinema.", "run%2:41:02::")]).fine.recall == 1


def test_a_label_that_wordnet_lacks_joins_its_senses():
    lines = [labelled("They [dropped] a new album.", "release"), labelled("She [dropped] the cup.", "drop%2:38:01::")]
    model = verbwsd.train(lines, preset="paper")
    assert [sense.id for sense in model.inventory.senses("drop")][::23] == ["drop%2:38:01::", "release"]
    assert senses(model, "They [dropped] a new single.", "We [sang].") == ["release", "sing%2:36:01::"]


def test_with_nothing_to_go_on_a_model_answers_as_the_baseline(semcor):
    model = verbwsd.train(semcor[::2], without="topical,collocation,syntactic,semantic", preset="paper")
    answers = [prediction.sense for prediction in model.predict(semcor[1::2])]
    assert answers == [model.usual_sense(instance.lemma, instance.entry) for instance in semcor[1::2]]
    assert {"keep%2:42:00::", "call_for%2:32:04::"} <= set(answers)


def test_the_estimator_works_in_a_grid_search(examples):
    corpus = verbwsd.read_corpus(examples / "verbs.csv", verbs="keep")
    labels = [("maintain", "continue", "retain").index(line.senses[0]) for line in corpus]
    search = GridSearchCV(clone(verbwsd.SenseClassifier("paper")), {"C": [1, 10]}, cv=2, scoring="accuracy").fit(
        corpus, labels
    )
    assert search.best_score_ > 0.7
    assert search.predict(["It [keeps] raining.", "We [sing]."]).tolist() == [1, -1]


def test_a_users_own_family_reaches_workers_and_can_be_ablated(semcor):
    plain = [instance for instance in semcor if "_" not in instance.lemma]
    corpus = [replace(line, senses=("ab"[len(line.word) % 2],)) for line in plain]
    verbwsd.register_family("parity", lambda target: [f"odd={len(target.analysis.words[target.token]) % 2}"], weight=2)
    try:
        result = verbwsd.ablate(
            corpus, preset="paper", without="collocation,syntactic", groups="parity", folds=2, jobs=2
        )
    finally:
        del GROUPS["parity"]
    assert result["variants"][0]["fine"]["micro"] > 0.99
    assert result["variants"][1]["effect"]["fine"]["difference"] < -0.1
