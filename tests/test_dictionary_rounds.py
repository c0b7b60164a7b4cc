"""A dictionary through several rounds of correcting, updating and scoring."""

import pickle
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

import verbwsd
from verbwsd import VerbWSDError
from verbwsd.corpora.dictionaries import read_dictionary
from verbwsd.corpora.targets import marked_sentence
from verbwsd.reports import records

CALL = [
    ("call", "1", "telephone", "Call me at home."),
    ("call off", "1", "order a dog to stop attacking", "Call off your dog."),
    ("call off", "2a", "cancel an event", "They called off the game."),
    ("call off", "2b", "end an engagement to marry", "She called off her engagement."),
    ("call up", "2a", "summon for military service", "He was called up in the war."),
    ("call up", "2b", "bring to mind", "It calls up memories."),
    ("call up", "3", "show data on a screen", "Call up the file on your screen."),
]
DOG, MATCH = "The owner [called] off his dogs.", "The referee [called] off the match."
PHONE, SCREEN = "She [called] me on the phone.", "The clerk [called] up my records on the computer."


def sheet(*rows):
    return pd.DataFrame(rows, columns=["headword", "sense", "definition", "example"])


def line(text, label, entry=None):
    return replace(marked_sentence(text), id=text, senses=(label,), entry=entry)


def confirmed_workbook(path, model, sentences):
    corpus = verbwsd.read_corpus(sentences)
    path.write_bytes(records.answers(corpus, model.predict(corpus), model.gloss, "xlsx", model.inventory))
    book = openpyxl.load_workbook(path)
    column = [cell.value for cell in book["Lines"][1]].index("correct?")
    for row in list(book["Lines"].rows)[1:]:
        row[column].value = "yes"
    book.save(path)
    return path


@pytest.fixture(scope="module")
def model():
    return verbwsd.train(glosses=sheet(*CALL))


def test_an_id_that_two_phrasal_entries_share_survives_the_workbook(model, tmp_path):
    assert model.predict([MATCH])[0].sense == "call_off.2a"
    trained = verbwsd.train(confirmed_workbook(tmp_path / "a.xlsx", model, [MATCH, PHONE]))
    assert [sense.id for sense in trained.inventory.senses("call")] == ["1"]


@pytest.mark.parametrize(
    ("text", "label", "recall"),
    [(DOG, "call off 1", 1), (PHONE, "call off 1", 0), (SCREEN, "call_up.3", 1), (MATCH, "call_off.2a", 1)],
)
def test_a_phrasal_label_is_scored_as_the_sense_that_it_names(model, text, label, recall):
    assert verbwsd.evaluate(model, [line(text, label)]).fine.recall == recall


def test_the_spelling_of_a_marked_line_gives_no_credit_to_another(model):
    corpus = [line(DOG, "call_off.1", "call_off"), line(PHONE, "call_off.1")]
    assert verbwsd.evaluate(model, corpus).fine.correct == 1


def test_coarse_groups_cover_phrasal_entries_and_outlast_an_update(model):
    updated = verbwsd.train(glosses=sheet(("sing", "1", "make music", "")), update=model)
    result = verbwsd.evaluate(updated, [line(MATCH, "call_off.2b")])
    assert (result.fine.recall, result.coarse.recall) == (0, 1)
    assert verbwsd.inspect(updated).inventory["kind"] == "dictionary"


def test_a_redefined_sense_stands_once_in_the_workbook(model, tmp_path):
    updated = verbwsd.train(glosses=sheet(("call", "1", "ring by phone", "Call me at home.")), update=model)
    carried = read_dictionary(confirmed_workbook(tmp_path / "a.xlsx", updated, [PHONE]))
    for inventory in (carried, updated.inventory):
        ((definition, _, examples),) = map(inventory.describe, inventory.senses("call"))
        assert (definition, len(examples)) == ("ring by phone", 1)


def test_every_workbooks_dictionary_is_read(model, tmp_path, caplog):
    later = verbwsd.train(glosses=sheet(("call", "1", "ring by phone", ""), ("call", "9", "shout", "")))
    books = (
        confirmed_workbook(tmp_path / "a.xlsx", model, [DOG]),
        confirmed_workbook(tmp_path / "b.xlsx", later, [PHONE]),
    )
    trained = verbwsd.train(*books)
    glosses = [trained.gloss("call", label) for label in ("1", "9", "call_up.2b")]
    assert glosses == ["ring by phone", "shout", "bring to mind"]
    assert "a later workbook's definition is used for call.1" in caplog.text


def test_a_workbook_in_a_folder_brings_its_dictionary(model, tmp_path):
    confirmed_workbook(tmp_path / "a.xlsx", model, [PHONE])
    assert verbwsd.train(tmp_path).gloss("call", "call_up.2b") == "bring to mind"


def test_a_suggested_guess_names_its_phrasal_entry(model):
    (row,) = verbwsd.suggest(model, "The owner called off his dogs.")
    assert model.gloss(row["lemma"], row["model guess"]) == row["guess gloss"] == "order a dog to stop attacking"


def test_a_class_that_a_verb_shares_with_its_phrasal_entry_is_one_answer():
    (answer,) = verbwsd.predict("verbnet", ["He [ate] up the cake."])
    assert answer.ranking == (("eat-39.1-1", pytest.approx(1)),)
    (verb,) = verbwsd.tag("He ate up the cake.", "verbnet")
    assert (verb.lemma, verb.sense, verb.probability, verb.runners_up) == ("eat_up", "eat-39.1-1", 1, [])
    assert verbwsd.explain("verbnet", "He [ate] up the cake.").senses[0].sense == "eat-39.1-1"


def test_experiments_use_a_workbooks_dictionary_as_training_does(model, tmp_path):
    book = confirmed_workbook(tmp_path / "a.xlsx", model, [DOG, MATCH, PHONE, SCREEN])
    assert verbwsd.crossval(book, folds=2, jobs=1).fine == verbwsd.crossval(book, glosses=book, folds=2, jobs=1).fine
    assert verbwsd.ablate(book, folds=2, groups="topical", lines=0, jobs=1).variants[0].fine.micro == 1


def test_verbs_picks_among_a_dictionarys_entries():
    both = sheet(*CALL, ("sing", "1", "make music", ""))
    assert list(verbwsd.train(glosses=both, verbs="call").inventory.entries()) == ["call", "call_off", "call_up"]
    with pytest.raises(VerbWSDError, match="no sense of dance"):
        verbwsd.train(glosses=both, verbs="dance")
    with pytest.raises(VerbWSDError, match="belongs to a corpus"):
        verbwsd.train(glosses=both, sensemap="groups.txt")


def test_labels_from_another_inventory_are_pointed_out(caplog):
    verbwsd.evaluate("wordnet", [line(PHONE, "call.v.03")])
    assert "name no sense" not in caplog.text
    verbwsd.evaluate("wordnet", [line(PHONE, "telephone")])
    assert "1 of 1 labels name no sense of this model" in caplog.text


def test_a_tagger_can_be_sent_to_another_process(model):
    (verb,) = pickle.loads(pickle.dumps(verbwsd.Tagger(model))).tag("They called off the match.")
    assert (verb.lemma, verb.sense) == ("call_off", "2a")
