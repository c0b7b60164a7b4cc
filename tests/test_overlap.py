import pytest

from verbwsd.corpora.targets import marked_sentence
from verbwsd.overlap import fingerprints


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "On deck, Cadet 1 Margaret Okafor had [begun] to mend the nets.",
            "On deck, Cadet 1/c Margaret Okafor had [begun] to mend the nets.",
        ),
        (
            "He said, [turning] on what was meant to be charm.",
            '"Hi"! he said, [turning] on what was meant to be charm.',
        ),
        (
            "Jessica and I were [called] on to kiss in front of them.",
            "Jessica and I [called] on to kiss in front of them.",
        ),
    ],
)
def test_an_edited_or_differently_cut_sentence_is_still_recognised(one, other):
    marks = [set(fingerprints(verb.text, verb.start)) for verb in map(marked_sentence, (one, other, "He [kept] calm."))]
    assert marks[0] & marks[1]
    assert not marks[0] & marks[2]
