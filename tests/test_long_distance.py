"""Arguments that stand away from their verb, on real parses. The `paper` preset keeps the paper's rules."""

import pytest

import verbwsd


def arguments(sentence, **options):
    found = verbwsd.extract_features(sentence, preset="paper", **options)["arguments"]
    return {argument["role"]: argument["head"] for argument in found}


@pytest.mark.parametrize(
    ("sentence", "direct_object"),
    [
        ("Which door did the guard [open]?", "door"),
        ("What did she [say]?", "What"),
        ("This is the book that she [wrote].", "book"),
        ("I lost the letter she [sent].", "letter"),
        ("The man whom we [met] yesterday has left.", "man"),
        ("I know the author whose novel you [read].", "novel"),
        ("I wonder what he [bought].", "what"),
        ("It is the book that she wanted to [write].", "book"),
        ("It is the book that he said she [wrote].", "book"),
        ("Which book do you think she [bought]?", "book"),
        ("He needs a book to [read].", "book"),
        ("That part I [understand].", "part"),
    ],
)
def test_a_moved_object_is_found(sentence, direct_object):
    assert arguments(sentence, add="long-distance").get("obj") == direct_object
    assert "obj" not in arguments(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "I met the man who [wrote].",
        "I met the man who wanted to [write].",
        "It is the book that she [wanted] to write.",
        "Which book do you [think] she bought?",
        "She found the house in which he [lived].",
        "She found the house that he [lived] in.",
        "That is the day that she [left].",
        "The reason she [left] is clear.",
        "The fact that she [sings] surprised us.",
        "The book that was [written] sold well.",
        "I wonder why he [left].",
    ],
)
def test_a_gap_elsewhere_is_no_object(sentence):
    assert "obj" not in arguments(sentence, add="long-distance")


def test_the_object_in_place_may_be_the_indirect_one():
    found = arguments("The prize that they [gave] him was small.", add="long-distance")
    assert found == {"subj": "they", "obj": "prize", "iobj": "him"}


@pytest.mark.parametrize(
    ("sentence", "subject", "by_the_paper"),
    [
        ("She promised him to [leave] early.", "She", "him"),
        ("She persuaded him to [leave] early.", "him", "him"),
        ("He sold the house to [pay] his debts.", "He", "house"),
    ],
)
def test_the_higher_verb_decides_who_controls_an_infinitive(sentence, subject, by_the_paper):
    assert arguments(sentence, add="long-distance")["subj"] == subject
    assert arguments(sentence)["subj"] == by_the_paper


def test_by_footnote_2_only_be_makes_a_passive():
    def voice(**options):
        return verbwsd.extract_features("He got [fired] last week.", preset="paper", **options)["voice"]

    assert (voice(), voice(add="get-passives")) == ("semi-passive", "passive")
