"""Properties of the sentence splitter, the projection and the rules, on arbitrary input."""

from hypothesis import given
from hypothesis import strategies as st

from verbwsd import limits
from verbwsd.features.extraction import start_table
from verbwsd.features.registry import GROUPS
from verbwsd.features.target import Site, Target
from verbwsd.parsing import sentences
from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.sentences import split
from verbwsd.parsing.tree import from_brackets
from verbwsd.syntax import selectors
from verbwsd.tagging import sources

TOKENS = [
    ("dog", "NN"), ("cats", "NNS"), ("Ann", "NNP"), ("it", "PRP"), ("itself", "PRP"), ("they", "PRP"), ("took", "VBD"),
    ("take", "VB"), ("taken", "VBN"), ("taking", "VBG"), ("was", "VBD"), ("to", "TO"), ("off", "RP"), ("in", "IN"),
    ("who", "WP"), ("that", "WDT"), ("red", "JJ"), ("fast", "RB"), ("and", "CC"), (",", ","), ("?", "."), ("3", "CD"),
]  # fmt: skip
RELATIONS = (
    "nsubj nsubjpass dobj dative oprd acomp aux auxpass mark ccomp xcomp advcl relcl acl prep pobj pcomp conj cc "
    "punct prt advmod amod det compound nummod quantmod poss case appos npadvmod"
).split()


@st.composite
def analyses(draw):
    """Any dependency forest at all, crossing arcs and absurd labels included."""
    words, tags = map(list, zip(*draw(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=12)), strict=True))
    order = draw(st.permutations(range(len(words))))
    heads = list(range(len(words)))
    for at, token in enumerate(order):
        heads[token] = order[draw(st.integers(0, at))]
    relations = ["ROOT" if head == token else draw(st.sampled_from(RELATIONS)) for token, head in enumerate(heads)]
    return Analysis(words, tags, heads, relations, [""] * len(words))


@given(analyses())
def test_a_projected_tree_holds_every_token_once_and_in_order(analysis):
    assert [(leaf.start, leaf.label) for leaf in analysis.leaves] == list(enumerate(analysis.tags))
    assert from_brackets(analysis.tree.brackets(), analysis.tags).brackets() == analysis.tree.brackets()


@given(analyses())
def test_every_rule_ends_and_no_verb_is_its_own_argument(analysis):
    text = " ".join(analysis.words)
    targets = [Target(Site([], text, [], start, "take"), analysis, GROUPS) for start, _ in analysis.spans(text)]
    table = start_table([target.site for target in targets], with_words=False)
    table.fill(targets, list(GROUPS.values()))
    assert table.design(GROUPS)[0].shape[0] == len(analysis.words)
    assert all(argument.token != target.token for target in targets for argument in target.arguments)


@given(analyses(), st.integers(1, 4))
def test_ptree_stops_early_without_losing_a_heavier_word(analysis, count):
    assert list(selectors.ptree(analysis, 0, count).items()) == list(selectors.ptree(analysis, 0, 99).items())[:count]


texts = st.lists(
    st.sampled_from(["Mr.", "He", "ran", ".", "?", '"', " ", " ", "\n", "\r\n", "é", "3.5", "x" * 400])
).map("".join)


@given(texts)
def test_sentences_cover_the_text_and_stay_within_the_limit(text):
    pieces = [text[start:end] for start, end in split(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece == piece.strip() and 0 < len(piece) <= limits.SENTENCE_CHARACTERS for piece in pieces)


@given(texts)
def test_streaming_gives_the_sentences_of_the_whole_text(text):
    usual, sentences._BUFFER_CHARACTERS = sentences._BUFFER_CHARACTERS, 5
    try:
        streamed = [
            (found.offset, found.offset + len(found.text)) for found in sources.sentences_of("", text.splitlines(True))
        ]
    finally:
        sentences._BUFFER_CHARACTERS = usual
    assert streamed == [(found.offset, found.offset + len(found.text)) for found in sources.sentences_of("", [text])]
