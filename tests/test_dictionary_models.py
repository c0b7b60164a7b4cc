"""Models from a dictionary, with few labelled lines or none."""

from dataclasses import replace

import pandas as pd
import pytest

import verbwsd
from verbwsd import VerbWSDError
from verbwsd.corpora.targets import marked_sentence

USES = {
    "The judge will [run] the inquiry.": "manage",
    "Two ministers will [run] for the presidency.": "stand",
    "The pumps [ran] all night.": "function",
    "She dropped the bag and [ran] down the lane.": "move",
    "The shops [ran] out of water.": "exhaust",
    "Rents [keep] climbing.": "continue",
    "He sold the piano but [kept] the stool.": "retain",
    "They voted to [keep] the library open.": "maintain",
}


def lines(labels):
    return [replace(marked_sentence(text), id=text, senses=(label,)) for text, label in labels.items()]


def senses(model, sentences):
    return [prediction.sense for prediction in model.predict(list(sentences))]


def sheet(*rows):
    return pd.DataFrame(rows, columns=["headword", "sense", "definition"])


@pytest.fixture(scope="module")
def model(examples, tmp_path_factory):
    return verbwsd.train(glosses=examples / "dictionary.csv", output=tmp_path_factory.mktemp("dictionary") / "model")


def test_a_dictionary_alone_gives_a_model_that_needs_no_parser(model):
    assert senses(model, USES) == list(USES.values())
    assert "pipeline" not in model.makers
    assert verbwsd.load(model.folder).predict(list(USES)) == model.predict(list(USES))


def test_definitions_are_enough_in_any_order():
    rows = [
        ("fire", "job", "dismiss from employment"),
        ("fire", "gun", "shoot a weapon"),
        ("fire", "pot", "bake clay in a kiln"),
    ]
    uses = [
        "The firm [fired] forty clerks.",
        "Soldiers [fired] at the gate.",
        "The potter [fired] the vases overnight.",
    ]
    for order in (rows, rows[::-1]):
        assert senses(verbwsd.train(glosses=sheet(*order)), uses) == ["job", "gun", "pot"]


def test_a_use_that_the_dictionary_lacks_fits_worse(model):
    listed, lacking = model.predict(["My aunt [runs] a small hotel.", "A thin scar [ran] from his ear to his chin."])
    assert listed.fit > 0.5 > lacking.fit


def test_a_verb_with_one_sense_is_not_therefore_sure_to_fit():
    model = verbwsd.train(glosses=sheet(("fire", "1", "shoot a weapon")))
    shot, dismissed = model.predict(["Soldiers [fired] their rifles.", "The firm [fired] forty clerks."])
    assert shot.probability == dismissed.probability == 1
    assert shot.fit > 0.5 > dismissed.fit


def test_a_sense_without_labelled_lines_stays_a_candidate(examples):
    model = verbwsd.train(examples / "verbs.csv", glosses=examples / "dictionary.csv")
    assert "stand" not in model.verbs["run"].counts
    assert senses(model, ["She will [run] for governor in the next election.", "Ann [runs] a cinema."]) == [
        "stand",
        "manage",
    ]


def test_lines_can_be_added_later_and_other_verbs_stay(model):
    updated = verbwsd.train(lines({"We [keep] goats.": "farm", "They [keep] hens.": "farm"}), update=model)
    assert senses(updated, ["My cousin [keeps] sheep and pigs.", "Rents [keep] climbing."]) == ["farm", "continue"]
    assert senses(updated, list(USES)[:5]) == list(USES.values())[:5]


def test_a_phrasal_entry_may_number_its_senses_as_its_verb_does():
    model = verbwsd.train(glosses=sheet(("call", "1", "telephone"), ("call", "2", "name"), ("call off", "1", "cancel")))
    assert senses(model, ["They [called] the match off.", "[Call] me on my mobile."]) == ["call_off.1", "1"]
    (verb,) = verbwsd.tag("They called the match off.", model)
    assert (verb.lemma, verb.sense, verb.gloss, verb.parts) == ("call_off", "1", "cancel", [(22, 25)])
    assert verbwsd.evaluate(model, lines({"They [called] the match off.": "1"})).fine.recall == 0


def test_explain_shows_the_examples_that_the_context_resembles(model):
    result = verbwsd.explain(model, "My aunt [runs] a guest house.")
    assert result.resembles[0].sense == "manage"
    assert "Her uncle runs a hotel by the sea." in [like.text for like in result.resembles[:2]]


def test_settings_that_cannot_read_a_dictionary_are_refused(examples):
    with pytest.raises(VerbWSDError, match="needs the sense model"):
        verbwsd.train(glosses=examples / "dictionary.csv", preset="paper")


def test_new_senses_join_wordnets_and_the_rest_stays(tmp_path):
    new = {"They [dropped] a new album on Friday.": "release", "The band [drops] its single next week.": "release"}
    new |= {"I [texted] him last night.": "send-sms"}
    defined = sheet(("ghost", "vanish", "end a relationship by suddenly ignoring all of someone's messages"))
    verbwsd.train(lines(new), glosses=defined, update="wordnet", output=tmp_path / "mine")
    mine, ready = verbwsd.load(tmp_path / "mine"), verbwsd.load("wordnet")
    uses = ["The rapper [dropped] a mixtape today.", "She [texts] her sister.", "He [ghosted] me after two dates."]
    assert senses(mine, uses) == ["release", "send-sms", "vanish"]
    old = ["She [dropped] the cup on the floor.", "Prices [dropped] sharply."]
    assert senses(mine, old) == senses(ready, old)
    assert mine.predict(list(USES)) == ready.predict(list(USES))
