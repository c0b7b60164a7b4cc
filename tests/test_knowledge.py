import numpy as np
import pytest

import verbwsd
from verbwsd import Instance
from verbwsd.knowledge_based import paper
from verbwsd.knowledge_based.relatedness import context_relatedness, rows_of
from verbwsd.lexicon import wordnet


def noun(text, word, *senses):
    return Instance(text, text, text.index(word), text.index(word) + len(word), word, senses, pos="n")


def synsets(instances, **options):
    return [
        answer.sense and wordnet.synset_of(answer.sense).name for answer in verbwsd.disambiguate(instances, **options)
    ]


PLANTS = [
    noun("The plant manufactures steel and machinery for industry.", "plant", "plant%1:06:01::"),
    noun("The plant has green leaves, flowers and seeds.", "plant", "plant%1:03:00::"),
]


@pytest.mark.parametrize(
    "options",
    [{}, {"selector": "dtree"}, *({"method": "paper", "selector": name} for name in ("window", "ptree", "dtree"))],
)
def test_context_decides(options):
    assert synsets(PLANTS, **options) == ["plant.n.01", "plant.n.02"]


@pytest.mark.parametrize("selector", [None, "dtree"])
def test_the_combined_method_tells_banks_apart(selector):
    banks = [
        noun("The bank lends money to customers and pays interest on deposits.", "bank"),
        noun("Reeds grew on the muddy bank where the river water meets the slope.", "bank"),
    ]
    assert synsets(banks, selector=selector) == ["depository_financial_institution.n.01", "bank.n.01"]


def test_relatedness_is_a_cosine():
    rows = rows_of("bank", "n")[:3]
    related = context_relatedness(rows, rows)
    assert related.diagonal() == pytest.approx(1, abs=1e-3)
    assert related == pytest.approx(related.T, abs=1e-3)


def test_equations_3_and_4():
    closest = {
        word: context_relatedness(rows_of("bank", "n"), rows_of(word, "n")).max(0) for word in ("river", "money")
    }
    expected = 0.5 * closest["river"] / closest["river"].sum() + 2 * closest["money"] / closest["money"].sum()
    (scores,) = paper.scores("bank", "n", [{("river", "n"): 0.5, ("money", "n"): 2, ("zzxq", "n"): 9}])
    assert np.allclose(scores, expected)


def test_no_feature_words_and_unknown_words():
    instances = [noun("The bank.", "bank"), noun("A zzxq ran off.", "zzxq")]
    assert synsets(instances, method="paper") == [None, None]
    assert [answer.source for answer in verbwsd.disambiguate(instances)] == ["knowledge", "none"]


def test_a_specialised_corpus_carries_its_vague_sentences():
    vague = "Nobody mentioned the pitch."
    sport = [
        "The batter swung at the first pitch of the inning.",
        "His next pitch was a fastball, and the umpire called a strike.",
        "The catcher dropped the pitch and the runner stole second base.",
        "A wild pitch let the baseball team score.",
        "She threw a curve ball pitch past the hitter.",
    ]
    music = [
        "The soprano sang the high note at a perfect pitch.",
        "A shorter string vibrates at a higher frequency and pitch.",
        "The tone of the flute rose in pitch.",
        "Loudness and pitch are properties of a sound.",
        "Her voice fell to a low pitch.",
    ]
    answers = [synsets([noun(text, "pitch") for text in (vague, *domain)])[0] for domain in (music, sport)]
    assert answers == ["pitch.n.01", "pitch.n.02"]  # of a sound; in baseball


def test_sweep(tmp_path):
    result = verbwsd.knowledge(PLANTS, sweep=True)
    assert [variant["name"] for variant in result["variants"]] == ["window", "depend", "ptree", "dtree"]
    assert (result["baseline"]["fine"]["micro"], result["variants"][2]["fine"]["micro"]) == (0.5, 1)
    verbwsd.write_report(result, tmp_path / "sweep.html")
    assert (tmp_path / "sweep.html").read_text("utf-8").count("<img") == 6


def test_labels_that_are_not_wordnets_are_pointed_out(examples, caplog):
    assert verbwsd.knowledge(examples / "verbs.csv").fine.recall == 0
    assert "no label names a sense of WordNet, so every answer counts as wrong: manage" in caplog.text
