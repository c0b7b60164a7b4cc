import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verbwsd.lexicon.morphology import is_form_of, lemma_of, verb_lemma


@pytest.mark.parametrize(
    ("lemma", "forms"),
    [
        ("retweet", "retweet retweets retweeted retweeting"), ("unfriend", "unfriend unfriends unfriended unfriending"),
        ("vlog", "vlog vlogs vlogged vlogging"), ("text", "text texts texted texting"),
        ("vape", "vape vapes vaped vaping"), ("gamify", "gamify gamifies gamified gamifying"),
        ("upvote", "upvote upvotes upvoted upvoting"), ("onboard", "onboard onboards onboarded onboarding"),
        ("re-run", "re-run re-runs re-ran re-running"), ("co-write", "co-write co-writes co-wrote co-written"),
        ("binge-watch", "binge-watch binge-watches binge-watched"), ("google", "google googles Googled googling"),
        ("cooperate", "co-operate co-operated"), ("re-sign", "re-sign re-signed"),
    ],
)  # fmt: skip
def test_a_verbs_forms_share_a_lemma_whether_wordnet_has_it_or_not(lemma, forms):
    for form in forms.split():
        tag = {"s": "VBZ", "g": "VBG"}.get(form[-1], "VB" if form == lemma else "VBD")
        assert (verb_lemma(form), lemma_of(form, tag)) == (lemma, lemma)
        assert is_form_of(form, lemma)


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        ("routed", "VBD", "route"), ("routing", "VBG", "route"), ("rout", "VB", "rout"), ("tapes", "VBZ", "tape"),
        ("sites", "VBZ", "site"), ("planes", "VBZ", "plane"), ("singed", "VBD", "singe"), ("putted", "VBD", "putt"),
        ("wound", "VBD", "wind"), ("wound", "VB", "wound"), ("bore", "VBD", "bear"), ("bore", "VBP", "bore"),
        ("lay", "VBP", "lay"), ("ground", "VBN", "grind"), ("found", "VB", "found"), ("saw", "VBD", "see"),
        ("’ve", "VBP", "have"), ("im", "VBP", "be"), ("doesn't", "VBZ", "do"), ("wan", "VBP", "want"),
        ("runnin'", "VBG", "run"), ("goin", "VBG", "go"), ("it's", "VBZ", "be"), ("let's", "VB", "let"),
        ("he'd", "VBD", "have"), ("cc'd", "VBD", "cc"), ("pwned", "VBD", "pwn"), ("bling", "VB", "bling"),
        ("sautéed", "VBD", "saute"), ("\ufb01xed", "VBD", "fix"), ("con\u00adsidered", "VBD", "consider"),
    ],
)  # fmt: skip
def test_shared_clipped_and_oddly_set_forms(word, tag, lemma):
    assert lemma_of(word, tag) == lemma


@given(st.text(st.sampled_from("abdeginrstuy-'’é\u00ad"), min_size=1, max_size=12))
def test_any_word_has_a_lemma(word):
    assert verb_lemma(word)


def test_a_long_run_of_hyphens_or_contractions_has_a_lemma():
    assert verb_lemma("a-" * 5000 + "ran").endswith("-run")
    assert verb_lemma("do" + "n't" * 5000)


def test_lemmas_of_web_text(benchmark_data):
    with gzip.open(benchmark_data / "propbank" / "en_ewt-up-dev.conllu.gz", "rt", encoding="utf-8") as lines:
        verbs = [row for line in lines if (row := line.split("\t"))[0].isdigit() and row[3] == "VERB"]
    assert sum(lemma_of(row[1], row[4]) == row[2].lower() for row in verbs) / len(verbs) > 0.995
