from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verbwsd.encoders.inputs import Pieces, windows
from verbwsd.encoders.phrases import phrases_after
from verbwsd.encoders.words import split_words


@pytest.mark.parametrize(
    ("text", "word", "given_as"),
    [
        ("Snow ﬂattened it", "flattened", "ﬂattened"),
        ("They re\u00adpaired it", "repaired", "re\u00adpaired"),
        ("They re\u200bpaired it", "repaired", "re\u200bpaired"),
        ("We post-\r\n  poned it", "postponed", "post-\r\n  poned"),
        ("We post\u00ad\nponed it", "postponed", "post\u00ad\nponed"),
        ("We cross-\nexamined him", "cross-examined", "cross-\nexamined"),
        ("We cross‐examined him", "cross-examined", "cross‐examined"),
        ("The mayor -who lied- lost", "lied", "lied"),
        ("Keep walkin’ on", "walking", "walkin’"),
        ("Press 'begin' now", "begin", "begin"),
        ("She flambe\u0301ed it", "flambéed", "flambe\u0301ed"),
        ("HE DOESNT care", "does", "DOES"),
        ("I wanna go", "want", "wan"),
        ("You shouldn't've", "should", "should"),
    ],
)
def test_a_word_is_normalised_and_its_span_points_into_the_text(text, word, given_as):
    words, spans = split_words(text)
    assert text[slice(*spans[words.index(word)])] == given_as


@pytest.mark.parametrize(
    "other",
    [
        "`` I ca n't , '' he said -LRB- twice -RRB- -- it 's gon na rain ...",
        "“I can’t,” he said (twice)—it’s gonna rain…",
        '"i cant," he said (twice) -- it\'s gonna rain...',
    ],
)
def test_a_tokenised_sentence_has_the_words_of_its_raw_form(other):
    assert split_words(other)[0] == split_words("\"I can't,\" he said (twice)--it's gonna rain...")[0]


def test_given_tokens_stay_whole():
    assert split_words("`` U.S. did n't", tokenised=True) == (
        ['"', "u.s.", "did", "n't"],
        [(0, 2), (3, 7), (8, 11), (12, 15)],
    )


@given(st.text() | st.text("an't’sim -\n\u00ad\ud800¨.", max_size=30), st.booleans())
def test_words_are_in_order_and_leave_no_letter_out(text, tokenised):
    words, spans = split_words(text, tokenised)
    assert all(word.split() == [word] and word.encode() for word in words)
    assert all(start < end <= following for (start, end), (following, _) in pairwise([*spans, (len(text), 0)]))
    covered = {at for start, end in spans for at in range(start, end)}
    assert all(at in covered for at, letter in enumerate(text) if letter.isalnum())


@pytest.mark.parametrize(
    ("text", "entry", "match"),
    [
        ("called off the search", "call_off", ("adjacent", (1,))),
        ("called the whole search off", "call_off", ("separated", (4,))),
        ("called, and ran off", "call_off", None),
        ("put up with it", "put_up_with", ("adjacent", (1, 2))),
        ("put up a tent", "put_up_with", None),
        ("made up their minds", "make_up_one's_mind", ("adjacent", (1, 2, 3))),
        ("made up Ida's mind", "make_up_one's_mind", ("separated", (1, 3, 4))),
        ("pride themselves", "pride_oneself", ("adjacent", (1,))),
        ("took an early look", "take_a_look", ("separated", (1, 3))),
        ("gave the clerk a hand", "give_someone_a_hand", ("separated", (3, 4))),
        ("looked closely at it", "look_at", ("separated", (2,))),
        ("looked tired at noon", "look_at", None),
        ("called", "call_off", None),
    ],
)
def test_a_phrase_matches_the_words_after_its_verb(text, entry, match):
    assert phrases_after(split_words(text)[0], 0, [entry]).get(entry) == match


def test_a_known_particle_may_stand_far_off():
    words = split_words("called the long and bitter dock strike off")[0]
    assert not phrases_after(words, 0, ["call_off"])
    assert phrases_after(words, 0, ["call_off"], [7]) == {"call_off": ("separated", (7,))}


@given(st.lists(st.integers(1, 12), max_size=200))
def test_windows_fit_and_answer_for_each_word_once(sizes):
    found = list(windows([Pieces((0,) * size, 0, 0) for size in sizes], 128))
    assert [token for window in found for token in window.own] == list(range(len(sizes)))
    for read, own in found:
        assert set(own) <= set(read)
        assert sum(sizes[token] for token in read) <= 126
