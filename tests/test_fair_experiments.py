"""What a reviewer would ask of an experiment: a fair baseline, no leaks, seeds, and domains."""

from dataclasses import replace

import numpy as np
import pytest

import verbwsd
from verbwsd import Instance, VerbWSDError
from verbwsd.evaluation import table_cache, trials
from verbwsd.features.extraction import Extractor, start_table
from verbwsd.features.target import sites_of

QUICK = {"preset": "paper", "regularisation": 10}


@pytest.fixture(scope="module")
def corpus(examples):
    return verbwsd.read_corpus(examples / "verbs.csv")


def test_with_everything_removed_a_model_is_the_baseline(semcor):
    train, test = semcor[::4], semcor[1::4]
    families = "topical+collocation+syntactic+semantic+tree-words+dependency+vectors"
    result = verbwsd.ablate(train, test, preset="linguistic", groups=families)
    full, bare = result.variants
    assert bare.fine.micro == result.baseline.fine.micro < full.fine.micro


def test_an_ablation_is_repeated_without_what_is_pretrained(corpus):
    families = "topical+collocation+syntactic+semantic+tree-words+dependency+vectors+network+background"
    result = verbwsd.ablate(corpus, groups=f"syntactic,network,{families}", folds=2, regularisation=10)
    assert result.variants[-1].fine.micro == result.baseline.fine.micro
    assert result.pretrained == ["network", "background"]
    linguistic = verbwsd.ablate(corpus, preset="linguistic", groups="syntactic", folds=2, regularisation=10)
    assert result.without_pretrained == linguistic.variants
    assert "Pretrained, and aware of syntax" in result._repr_html_()
    assert linguistic.pretrained == linguistic.without_pretrained == []


def test_the_baseline_has_the_phrasal_marks_and_a_fall_back():
    def instance(text, lemma, entry, sense):
        return Instance(text, text, 3, text.index(" ", 3), lemma, (sense,), entry)

    train = [instance(f"We called him {name}.", "call", "call", "call%2:32:02::") for name in ("Al", "Bo", "Cy")]
    train.append(instance("We called off the match.", "call", "call_off", "call_off%2:41:00::"))
    test = [
        instance("We called off the strike.", "call", "call_off", "call_off%2:41:00::"),
        instance("We began to sing.", "begin", "begin", "begin%2:30:00::"),
    ]
    assert verbwsd.ablate(train, test, groups="topical", **QUICK).baseline.fine.micro == 1
    result = verbwsd.evaluate(verbwsd.train(train, **QUICK), test)
    assert result.baseline.fine.recall == 1
    assert {part.name: part.instances for part in result.frequency} == {"commonest": 1, "unseen": 1}


def test_every_experiment_reports_overlap(corpus):
    ablation = verbwsd.ablate(corpus[:40], corpus[30:], groups="topical", **QUICK)
    robustness = verbwsd.robustness(corpus[:40], corpus[30:], parts="difficulty", by="length", **QUICK)
    for result in (ablation, robustness):
        assert result.training_overlap == 10
        assert "10 test instances were also in the training data" in result._repr_html_()


def test_seeds_repeat_the_experiment(corpus):
    singly = [verbwsd.ablate(corpus, groups="syntactic", folds=2, seed=seed, **QUICK) for seed in (3, 4, 5)]
    effects = [result.variants[1].effect.fine.difference for result in singly]
    together = verbwsd.ablate(corpus, groups="syntactic", folds=2, seed=3, seeds=3, **QUICK).variants[1]
    assert len(set(effects)) > 1
    assert together.effect.fine.by_seed == effects
    assert together.effect.fine.difference == pytest.approx(np.mean(effects))
    assert together.sense_f1 == pytest.approx(np.mean([result.variants[1].sense_f1 for result in singly]))


def test_transfer_trains_on_each_domain_at_equal_size(corpus, monkeypatch):
    """The two domains use their labels the other way round, so nothing carries over."""
    swapped = {"manage": "move", "move": "manage"}
    first = [instance for instance in corpus if instance.senses[0] in swapped]
    second = [replace(instance, senses=(swapped[instance.senses[0]],)) for instance in first[2:]]
    sizes = []
    fit = trials.fit
    monkeypatch.setattr(
        trials, "fit", lambda taught, *rest, **more: sizes.append(len(taught)) or fit(taught, *rest, **more)
    )
    transfer = verbwsd.robustness(first, second, parts="transfer", folds=3, **QUICK).transfer
    assert sizes[-6:-3] == sizes[-3:]
    assert [cell.fine.micro > 0.5 for cell in transfer.cells] == [True, False, False, True]
    assert transfer.gap.fine.difference > 0.5
    assert transfer.gap.fine.p < 0.01


def test_damage_is_measured_against_one_reference(corpus):
    rows = verbwsd.robustness(corpus[::2], corpus[1::2], parts="degradation", **QUICK).degradation
    assert {row.against for row in rows[1:]} == {"clean"}
    for row in rows[1:]:
        assert row.effect.fine.difference == pytest.approx(row.fine.micro - rows[0].fine.micro)


def test_text_that_the_weights_saw_is_trained_on_but_never_scored(corpus, monkeypatch):
    seen = start_table(sites_of(corpus[:10]), with_words=False).fingerprints[:, 0]
    monkeypatch.setattr(Extractor, "saw", lambda self, marks: np.isin(marks[:, 0], seen) & bool(self.networks))
    model = verbwsd.train(corpus[::2], regularisation=10)
    for result in (verbwsd.crossval(corpus, folds=2, regularisation=10), verbwsd.evaluate(model, corpus)):
        assert (result.fine.total, result.background_overlap) == (48, 10)
        assert "10 instances were set aside" in result._repr_html_()
    ablation = verbwsd.ablate(corpus, groups="network+background", folds=2, regularisation=10)
    assert sum(verb.instances for verb in ablation.verbs) == 48
    assert verbwsd.crossval(corpus, folds=2, **QUICK).fine.total == 58
    with pytest.raises(VerbWSDError, match="saw the label of every instance"):
        verbwsd.evaluate(model, corpus[:10])


def test_experiments_learn_from_a_dictionary_and_few_lines(corpus, examples):
    glosses = examples / "glosses.csv"
    alone = verbwsd.evaluate(verbwsd.train(glosses=glosses), corpus)
    curve = verbwsd.crossval(corpus, curve=True, glosses=glosses, folds=2, regularisation=10).curve
    assert (curve[0].lines, curve[0].fine.micro) == (0, alone.fine.recall)
    assert curve[-1].lines == 29
    for result in (
        verbwsd.ablate(None, corpus, glosses=glosses, groups="background"),
        verbwsd.ablate(corpus, glosses=glosses, groups="background", lines=0),
    ):
        full, without = result.variants
        assert full.fine.micro == alone.fine.recall
        assert without.fine.micro == result.baseline.fine.micro == alone.baseline.fine.recall
    assert verbwsd.crossval(corpus, glosses=glosses, lines=2, curve=True, folds=2).curve[-1].lines == 4


def test_a_dictionarys_nested_ids_give_coarse_scores(write):
    dictionary = write("d.csv", "headword,sense,definition\nrun,1a,manage\nrun,1b,operate\nrun,2,move fast\n")
    test = write("t.csv", "sentence,sense\nThey [run] it.,1 (b)\nWe [ran] off.,2\n")
    result = verbwsd.ablate(None, test, glosses=dictionary, groups="background")
    evaluation = verbwsd.evaluate(verbwsd.train(glosses=dictionary), test)
    assert (result.baseline.fine.micro, result.baseline.coarse.micro) == (0, 0.5)
    assert (evaluation.baseline.fine.recall, evaluation.baseline.coarse.recall) == (0, 0.5)


def test_a_test_set_may_spell_its_senses_otherwise(write):
    train = write("a.csv", "sentence,sense\nShe [runs] a shop.,run%2:41:02::\nHe [runs] a firm.,run%2:41:02::\n")
    test = write("b.csv", "sentence,sense\nThey [run] a farm.,operate.v.01\n")
    result = verbwsd.ablate(train, test, groups="topical", **QUICK)
    assert result.variants[0].fine.micro == result.baseline.fine.micro == 1


def test_cached_tables_give_the_same_result_and_follow_the_text_and_the_code(corpus, monkeypatch):
    def run(instances, **options):
        return verbwsd.ablate(instances, groups="syntactic,pronouns", folds=2, regularisation=10, **options)

    fresh = run(corpus, cache=False)
    run(corpus)
    monkeypatch.setattr(table_cache, "extract_together", lambda *_: pytest.fail("extracted again"))
    assert run(corpus) == fresh
    with pytest.raises(pytest.fail.Exception):
        run([replace(corpus[0], text=corpus[0].text + " Never cached."), *corpus[1:]])
    monkeypatch.setattr(table_cache, "_code_stamp", lambda: "another release")
    with pytest.raises(pytest.fail.Exception):
        run(corpus)


def test_a_tables_tests_are_corrected_together(corpus):
    result = verbwsd.ablate(corpus, groups="topical,voice,collocation+syntactic+semantic", folds=2, **QUICK)
    effects = [variant.effect.fine for variant in result.variants[1:]]
    assert effects[2].p_corrected == pytest.approx(3 * effects[2].p)


def test_scores_by_a_column_are_those_of_its_parts(corpus):
    model = verbwsd.train(corpus[::2], **QUICK)
    result = verbwsd.evaluate(model, corpus[1::2], by="genre")
    assert [part.name for part in result.by] == ["everyday", "news"]
    for part in result.by:
        alone = verbwsd.evaluate(model, [case for case in corpus[1::2] if case.metadata["genre"] == part.name])
        assert (part.instances, part.fine.micro) == (alone.fine.total, alone.fine.recall)
        assert part.baseline.micro == alone.baseline.fine.recall


@pytest.mark.parametrize("measure", ["length", "unfamiliar-words", "subject-distance"])
def test_a_measure_puts_the_easy_instance_on_the_easy_side(measure):
    def labelled(sentence, sense):
        return replace(verbwsd.read_corpus([sentence])[0], senses=(sense,))

    train = [labelled("She [runs] a shop.", "manage"), labelled("He [runs] a firm.", "manage")]
    hard = "The gaunt athlete from the remote northern province [ran] uphill."
    test = [labelled("They [run] a shop.", "manage"), labelled(hard, "move")]
    (split,) = verbwsd.robustness(train, test, parts="difficulty", by=measure, **QUICK).difficulty
    assert (split.easy.fine.micro, split.hard.fine.micro) == (1, 0)


def test_most_of_semcor_is_set_aside_under_the_shipped_weights(semcor):
    sample = semcor[::5]
    result = verbwsd.crossval(sample, folds=2, regularisation=10)
    assert result.fine.total + result.background_overlap == len(sample)
    assert 0 < result.fine.total < result.background_overlap
