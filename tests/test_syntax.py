"""The papers' examples, with the papers' answers, on real parses."""

import math

import pytest
from nltk import Tree

import verbwsd
from verbwsd.corpora.targets import marked_sentence
from verbwsd.features.display import target_of
from verbwsd.model.settings import choose_settings
from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.benepar_parser import nltk_brackets
from verbwsd.syntax import selectors
from verbwsd.syntax.collapsed import collapsed_neighbours


def described(sentence, **options):
    return verbwsd.extract_features(sentence, preset="paper", **options)


def argument(sentence, role, field="head", **options):
    return next((found[field] for found in described(sentence, **options)["arguments"] if found["role"] == role), None)


def names(sentence, family, group, **options):
    return set(described(sentence, **options)["features"][family][group])


@pytest.mark.parametrize(
    ("sentence", "subject"),
    [
        ("For Republicans who [began] this campaign with such high hopes, the result is bitter.", "Republicans"),  # 1a
        ("I didn't ever want to [see] that woman again.", "I"),  # 1b
        ("Karipo and her women had succeeded in [driving] a hundred invaders from the isle.", "Karipo"),  # 1c
        ("A number of accounts of the events accused the ministry of [pulling] the plug on the UAL deal.", "ministry"),
        ("Mr. Wolf faces a monumental task in [pulling] the company back together again.", "Wolf"),  # 2b
        ("The plan succeeded in [driving] prices down.", "plan"),  # Under S, a thing is spared the filter.
        ("She persuaded the committee to [see] the film.", "committee"),
        ("[Turning] away, she smiled.", "she"),
    ],
)
def test_enhanced_rules_find_subjects_that_the_basic_rule_misses(sentence, subject):
    assert argument(sentence, "subj") == subject
    assert argument(sentence, "subj", without="subject-rules") is None


def test_basic_rule_finds_a_plain_subject():
    assert (
        argument("Yesterday the old ministry had been [pulling] the plug.", "subj", without="subject-rules")
        == "ministry"
    )


@pytest.mark.parametrize(
    ("sentence", "feature"),
    [
        ("The slender, handsome fellow was [called] Dandy Brandon.", "comp:small=entity"),  # 5a
        ("The White House is purposely not [calling] the meeting a summit.", "comp:small=NP"),  # 5b
        ("He shook his head, [kept] his face expressionless.", "comp:small=ADJP"),  # 6a
        ("We [keep] wondering what Mr. Gates wanted to say.", "comp:gerund"),  # 6b
        ("They [began] to sing.", "comp:infinitive=to"),
        ("We [found] that the door was locked.", "comp:that=that"),
        ("I cannot [see] why he left.", "comp:wh=why"),
    ],
)
def test_complements_are_told_apart(sentence, feature):
    assert feature in names(sentence, "syntactic", "complements")
    assert names(sentence, "syntactic", "complements", without="verb-complements") == {"comp:present"}


def test_a_complement_that_the_verb_cannot_take_is_filtered():
    sentence = "He [strolled] to clear his head."
    assert names(sentence, "syntactic", "complements") == {"comp:absent"}
    assert names(sentence, "syntactic", "complements", without="verb-complements") == {"comp:present"}


@pytest.mark.parametrize(
    ("sentence", "voice"),
    [
        ("He has [called] twice.", "active"),
        ("He has often been [called] a genius.", "passive"),
        ("The coaches [produced] by the firm were sold.", "semi-passive"),
    ],
)
def test_voice(sentence, voice):
    assert described(sentence)["voice"] == voice


def test_objects_particles_and_prepositions():
    found = described("She [gave] the boy a book at the station.")["arguments"]
    assert [(argument["role"], argument["head"]) for argument in found] == [
        ("subj", "She"),
        ("obj", "book"),
        ("iobj", "boy"),
        ("pobj", "station"),
    ]
    assert {"particle=off", "phrase=call_off"} <= names("They [called] the meeting off.", "syntactic", "particles")


@pytest.mark.parametrize(
    ("text", "role", "antecedent"),
    [
        ("The doctor bought a car. The company [sold] it.", "obj", "car"),  # neither a person nor the clause's subject
        ("A clerk stacked the boxes on a shelf. Nobody came. Then she [moved] them.", "obj", "boxes"),
        ("The firm [ruined] itself.", "obj", "firm"),
        ("When the workers arrived, they [began] a strike.", "subj", "workers"),
        ("It [rained].", "subj", None),
    ],
)
def test_pronouns_are_resolved(text, role, antecedent):
    assert argument(text, role, "antecedent") == antecedent
    assert argument(text, role, "antecedent", without="pronouns") is None


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_it_is_not_a_named_person(preset):
    arguments = verbwsd.extract_features("Mary Jones bought a cinema. She [runs] it.", preset=preset)["arguments"]
    assert arguments[1]["antecedent"] == "cinema"


def test_names_and_pronouns_share_the_features_of_persons():
    for sentence in ("John Smith [left].", "She [left].", "The doctor [left]."):
        assert "subj:person.n.01" in names(sentence, "semantic", "hypernyms")
    assert names("John Smith [left].", "semantic", "entities", without="entity-nouns") == {"subj:entity=Person"}
    assert not names("John Smith [left].", "semantic", "hypernyms", without="entity-nouns")
    assert not names("She [left].", "semantic", "hypernyms", without="pronouns")


@pytest.mark.parametrize(
    ("phrase", "entity"),
    [
        ("$5 million", "Money"),
        ("40%", "Percent"),
        ("three years", "Date"),
        ("Microsoft", "Organization"),
        ("France", "Location"),
    ],
)
def test_entities_map_to_the_papers_tags(phrase, entity):
    assert f"pobj:entity={entity}" in names(f"They [waited] for {phrase}.", "semantic", "entities")


def test_a_marked_word_is_a_verb_whatever_the_tagger_says():
    assert "tag=VB" in names("The [update] that fact.", "collocation", "tags")


def test_ptree_example():
    tree = Tree.fromstring(
        """(ROOT (S (NP (NP (DT The) (NNS coaches)) (VP (VBN produced) (PP (IN by) (NP (NP (NNP FAW) (NN corporation))
        (CC and) (NP (NNP CN) (JJ heavy) (NN duty) (NN truck) (NN factory))))))
        (VP (VBD brought) (NP (DT the) (NNS workers)) (PP (TO to) (NP (DT the) (NN plant)))) (. .)))"""
    )
    words, tags = map(list, zip(*tree.pos(), strict=True))
    gold = Analysis(words, tags, [], [], [], nltk_brackets(tree)[1:])
    ours = target_of(marked_sentence(" ".join(words).replace("coaches", "[coaches]")), choose_settings().extractor())
    truck = words.index("truck")
    for analysis in (gold, ours.analysis):
        positions = {token: place for layer in selectors.tree_positions(analysis, 1) for token, place in layer.items()}
        assert positions[truck] == (2, 9)
    weights = selectors.ptree(gold, 1)
    assert len(weights) == 8
    assert weights[truck] == pytest.approx(1 / 2**0.4 / (1 + 0.2 * math.log10(9)))
    assert words.index("workers") in selectors.ptree(gold, 1, count=20)  # The walk goes on past one layer.


def test_dtree_example():
    sentence = (
        "The [coaches] which brought the workers to the plant are produced "
        "by FAW corporation and CN heavy duty truck factory."
    )
    analysis = target_of(marked_sentence(sentence), choose_settings().extractor()).analysis
    at = analysis.words.index
    neighbours = collapsed_neighbours(analysis)
    assert at("plant") in neighbours[at("brought")]
    assert {at("corporation"), at("factory")} <= neighbours[at("produced")]
    weights = selectors.dtree(analysis, 1)
    for word, distance in {
        "brought": 1,
        "produced": 1,
        "workers": 2,
        "plant": 2,
        "corporation": 2,
        "factory": 2,
        "truck": 3,
    }.items():
        assert weights[at(word)] == pytest.approx(distance**-0.8)
    assert set(selectors.depend(analysis, 1)) == {at("brought"), at("produced")}
    assert set(selectors.window(analysis, at("plant"), size=2)) == {at("workers"), at("produced")}
