import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verbwsd.corpora.dictionaries import read_dictionary
from verbwsd.corpora.dictionary_cells import split_examples, split_headword
from verbwsd.errors import InputError
from verbwsd.inventories.base import Description

SHEET = """Headword,POS,Sense no.,Definition,Synonyms,Example 1,Example 2
to draw,v.t.,1,,,,
,,1a,make a picture,"sketch, map out",She drew a cat.,The drawing he is drawing is mine.
,,b,trace a line,,Draw a circle; they drew squares,
,,2.,attract,,It draws crowds.,
,,,,,The fair drew us.,
,noun,1,a tied game,,It was a draw.,
,,2,a lottery,,,
draw sth up,phrasal verb,1,prepare a document,,We drew the will up.,
"""


@pytest.fixture
def read(write):
    return lambda text, **options: read_dictionary(write("sheet.csv", text), **options)


def ids(dictionary):
    return {entry: [sense.id for sense in dictionary.senses(entry)] for entry in dictionary.entries()}


def marked(examples):
    return [f"{text[:start]}[{text[start:end]}]{text[end:]}" for text, start, end in examples]


def test_a_sheet_as_a_lexicographer_keeps_it(read, caplog):
    dictionary = read(SHEET)
    assert ids(dictionary) == {"draw": ["1a", "1b", "2"], "draw_up": ["1"]}
    senses = [*dictionary.senses("draw"), *dictionary.senses("draw_up")]
    assert [sense.group for sense in senses] == ["1", "1", "2", None]
    assert dictionary.describe(senses[0])[:2] == ("make a picture", ("sketch", "map out"))
    assert [marked(dictionary.describe(sense).examples) for sense in senses] == [
        ["She [drew] a cat.", "The drawing he is [drawing] is mine."],
        ["[Draw] a circle", "they [drew] squares"],
        ["It [draws] crowds.", "The fair [drew] us."],
        ["We [drew] the will up."],
    ]
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_a_workbook_and_a_dataframe_read_as_csv_does(read, tmp_path):
    expected = read(SHEET).to_json()
    frame = pd.read_csv(tmp_path / "sheet.csv", dtype=str)
    book = openpyxl.Workbook()
    for row in [["My dictionary"], list(frame.columns), *frame.fillna("").to_numpy().tolist()]:
        book.active.append(row)
    book.save(tmp_path / "sheet.xlsx")
    assert read_dictionary(frame).to_json() == read_dictionary(tmp_path / "sheet.xlsx").to_json() == expected


@pytest.mark.parametrize(
    ("cell", "entry"),
    [
        ("Run", "run"), ("to run", "run"), ("run (v.)", "run"), ("run, v.", "run"), ("run v.", "run"), ("run.v", "run"),
        ("run-v", "run"), ("run²", "run"), ("run 2", "run"), ("run1 (verb)", "run"), ("a·ban·don", "abandon"),
        ("call off", "call_off"), ("call sth off", "call_off"), ("call (something) off", "call_off"),
        ("call sb/sth ↔ off", "call_off"), ("look after sb", "look_after"), ("call on/upon", "call_on"),
        ("call sb's bluff", "call_one's_bluff"), ("make it", "make_it"), ("colour/color", "colour"), ("vlog", "vlog"),
    ],
)  # fmt: skip
def test_headwords(cell, entry):
    assert split_headword(cell)[0] == entry


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1. He left.\n2. They leave.", ["He [left].", "They [leave]."]),
        ("Mr. Lee left. Leave now!", ["Mr. Lee [left].", "[Leave] now!"]),
        ("It was late; we left. So did he.", ["It was late; we [left]. So did he."]),
        ("“Leave it” | ~ing home", ["[Leave] it", "[leaving] home"]),
        ("I left, and he <b>left</b> too", ["I left, and he [left] too"]),
        ("I left, and he [left] too", ["I left, and he [left] too"]),
        ("—", []),
    ],
)
def test_examples_in_one_cell(cell, expected):
    assert marked(split_examples(cell, "leave")) == expected


@given(st.lists(st.sampled_from(["left", "leave", "~", "~s", " ", "; ", ". ", "[", "]", "*", '"', "\n", "İ", "A"])))
def test_an_examples_offsets_are_on_its_verb(pieces):
    for example in split_examples("".join(pieces), "leave"):
        if isinstance(example, tuple):
            assert example[0][example[1] : example[2]] in ("left", "leave", "leaves")


def test_phrases_in_a_column_and_ids_by_order(read):
    dictionary = read("verb,phrase,meaning\ncall,,shout\n,,telephone\n,off,cancel\n,~ up,draft\nrun (n.),,a jog\n")
    assert ids(dictionary) == {"call": ["1", "2"], "call_off": ["1"], "call_up": ["1"]}
    assert dictionary.phrases("call") == ("call_off", "call_up")


def test_what_a_label_names(read):
    dictionary = read("headword,sense,definition\ncall,1a,name\ncall,2,shout\ncall off,2,cancel\ncall off,3,halt\n")
    for label, lemma, expected in [
        ("1A", "call", ("call", "1a")), ("1 (a)", "call", ("call", "1a")), ("call_1a", "call", ("call", "1a")),
        ("2.", "call", ("call", "2")), ("2", "call off", ("call_off", "2")), ("3", "call", ("call_off", "3")),
        ("call off 2", "call", ("call_off", "2")), ("2", "call up", ("call", "2")),
    ]:  # fmt: skip
        assert dictionary.sense(label, lemma)[:2] == expected
    assert dictionary.sense("1", "call") is dictionary.sense("1a", "call_off") is dictionary.sense("2", "run") is None


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("run,1a,jog\nrun,1A,manage", "row 3: 'run' already has a sense '1a', in row 2"),
        ("run,1,jog\nrun,,manage", "row 3: no sense id"),
        (",1,jog", "row 2: no headword"),
        ("42,1,jog", "row 2: the headword '42' is not a word"),
        ("run,1,jog, or trot", "row 2: more cells than the header"),
        ("run (n.),1,a jog", "holds no sense of a verb"),
    ],
)
def test_errors_name_the_row(read, rows, message):
    with pytest.raises(InputError, match=message):
        read(f"headword,sense,definition\n{rows}\n")


def test_warnings_name_the_row_and_keep_the_sense(read, caplog):
    dictionary = read("headword,sense,definition,example\nrun,1,jog,He walked.\nrun,2,,\nrun,1,jog,\n")
    assert [dictionary.describe(sense) for sense in dictionary.senses("run")] == [Description("jog"), Description()]
    for message in ("row 2: no form of 'run'", "row 3: sense '2' of 'run' has no definition", "row 4: repeats sense"):
        assert message in caplog.text


def test_unusual_column_names(read):
    with pytest.raises(InputError, match="no gloss column"):
        read("Wort,Nr,Sinn\nrun,1,jog\n")
    assert ids(read("Wort,Nr,Sinn\nrun,7,jog\n", columns={"headword": "Wort", "gloss": "Sinn"})) == {"run": ["7"]}


def test_glosses_without_headwords_go_to_the_corpus_lemmas(read, examples):
    labels = {"run": ["manage", "move"], "walk": ["move"]}
    dictionary = read("sense,gloss\nmove,go on foot\nunused,x\nkeep.01,retain\nKeep%2:42:00::,stay\n", labels=labels)
    assert ids(dictionary) == {"run": ["move"], "walk": ["move"], "keep": ["keep.01", "keep%2:42:00::"]}
    assert dictionary.describe(dictionary.senses("walk")[0]).definition == "go on foot"
    mixed = read("lemma,sense,gloss\nkeep,retain,have\n,move,go on foot\n,store,put by\n", labels=labels)
    assert ids(mixed) == {"keep": ["retain", "store"], "run": ["move"], "walk": ["move"]}
    assert ids(read_dictionary(examples / "glosses.csv"))["run"] == ["manage", "move", "function"]


def test_a_publishers_dictionary(benchmark_data):
    dictionary = read_dictionary(benchmark_data / "senseval3" / "dictionary.csv")
    assert (len(ids(dictionary)), sum(map(len, ids(dictionary).values()))) == (32, 202)
    assert dictionary.describe(dictionary.senses("begin")[0]).synonyms == ("begin", "commence", "set about", "start")
