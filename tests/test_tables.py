"""People's own spreadsheets."""

import csv
import io

import openpyxl
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verbwsd import VerbWSDError, read_corpus
from verbwsd.corpora.targets import locate, mark
from verbwsd.reports.records import sheet

CLEAN = 'sentence,lemma,sense,Genre\n"Zoë [kept] calm, mostly.",keep,1.10,news\nShe [runs] it.,run,NA,\n'
EXPECTED = [("Zoë kept calm, mostly.", "kept", "keep", ("1.10",)), ("She runs it.", "runs", "run", ("NA",))]


def essence(corpus):
    return [(instance.text, instance.word, instance.lemma, instance.senses) for instance in corpus]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        f"My verbs, 2026\n\n{CLEAN}\n,,,\n",
        "sep=;\n SENTENCE ;Verb;Label\nZoë [kept] calm, mostly.;Keep;1.10\n;;\nShe [runs] it.;to run; NA \n",
        "text\tsense\nZoë <head>kept</head> calm, mostly.\t1.10\nShe [runs] it.\tNA\n",
        "text|start|end|sense\nZoë kept calm, mostly.|4|8|1.10\nShe runs it.|4|8|NA\n",
        "text;token index;lemma;sense\nZoë kept calm, mostly.;1;keep;1.10\nShe runs it.;1;run;NA\n",
        "text;token index;lemma;sense\nZoë kept calm, mostly.;2;keep;1.10\nShe runs it.;2;run;NA\n",
        "text|start|sense\nZoe\u0308 kept calm, mostly.|4E+00|1.10\nShe runs it.|4.0|NA\n",
        "text;lemma;sense\nZoë kept calm, mostly.;keep.;1.10\nShe runs it.;ｒｕｎ;NA\n",
        "text;word;sense\nZoë kept calm, mostly.;kept;1.10\nShe runs it.;runs;NA\n",
        "text;lemma;sense\nZoë kept calm, mostly.;keep.v;1.10\nShe runs it.;run;NA\n",
        "left;keyword;right;sense\nZoë;kept;calm, mostly.;1.10\nShe;runs;it.;NA\n",
        "index;text;sense\n0;Zoë [kept] calm, mostly.;1.10\n1;She [runs] it.;NA\n",
        '{"text": "Zoë [kept] calm, mostly.", "sense": 1.10}\n\n{"Text": "She [runs] it.", "sense": ["NA"]}\n',
    ],
    ids=range(18),
)
def test_every_spelling_of_a_table_reads_alike(write, content):
    assert essence(read_corpus(write("data.csv", content))) == EXPECTED


def test_quotation_marks_in_unquoted_cells_are_text(write):
    for separator in "\t;":
        corpus = read_corpus(
            write("data.txt", f'text{separator}sense\n"Go" he [said]{separator}a\nHe [ran]{separator}b\n')
        )
        assert [instance.text for instance in corpus] == ['"Go" he said', "He ran"]


def test_leftover_html_is_not_a_mark(write):
    assert read_corpus(write("a.csv", "text\n<b>He [kept] calm.</b>\n"))[0].word == "kept"


def test_extra_columns_are_metadata_and_options_name_the_others(write):
    assert read_corpus(write("a.csv", CLEAN))[0].metadata == {"Genre": "news"}
    path = write("b.csv", CLEAN.replace("sentence", "Beleg").replace("sense", "Lesart"))
    assert essence(read_corpus(path, columns={"text": "beleg", "sense": "Lesart"})) == EXPECTED
    with pytest.raises(VerbWSDError, match="--column text=NAME"):
        read_corpus(path)


def test_dataframe():
    frame = pandas.DataFrame({"Sentence": ["He [ran].", "She [runs] it."], "sense": [1, None]})
    assert [instance.senses for instance in read_corpus(frame)] == [("1",), ()]


def test_excel_labels_are_what_the_cell_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this workbook"])
    page = book.create_sheet("Data")
    page.append(["My title"]), page.append(["Sentence", "Sense"])
    for value, pattern in [(1.1, "0.00"), (1, "00"), (2, "General"), ("NA", "@"), (2.5, "General")]:
        page.append(["He [ran].", value])
        page.cell(page.max_row, 2).number_format = pattern
    book.save(path := tmp_path / "book.xlsx")
    assert [instance.senses[0] for instance in read_corpus(path)] == ["1.10", "01", "2", "NA", "2.5"]
    book.copy_worksheet(page), book.save(path)
    with pytest.raises(VerbWSDError, match="--sheet"):
        read_corpus(path)
    assert len(read_corpus(path, sheet="data")) == 5


def test_all_bad_rows_are_reported_at_once(write):
    rows = [
        "He ran and ran.,run,a",
        "He [kept] [sic] it.,,a",
        "He [kept] [sic] it.,keep,a",
        "He sat.,run,a",
        "One,two [ran],run,a",
        "He ran.,run,b",
        "He ran.,run,B",
    ]
    with pytest.raises(VerbWSDError) as raised:
        read_corpus(write("bad.csv", "\n".join(["sentence,lemma,sense", *rows])))
    causes = [
        "row 2: 'run' occurs 2 times",
        "row 3: several words",
        "row 5: no form of 'run'",
        "row 6: more cells",
        "row 8: the label 'B'",
    ]
    assert all(cause in line for cause, line in zip(causes, str(raised.value).splitlines()[1:], strict=True))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('text,sense\n"He [ran],a\nShe [ran],b\n', "line 2: a cell opens with a quotation mark"),
        ("text,sentence,sense\na,b,c\n", "could each be the text column"),
        ("text,start,end\nHe kept it,3,6\n", "row 2: the offsets 3:6 give 'kep'"),
        ("text,index\nDogs run races,2\n", "from 0 or from 1"),
        ('{"text": "He [ran]"}\n{"text"\n', "line 2: malformed JSON"),
    ],
)
def test_ambiguous_tables_are_refused(write, content, message):
    with pytest.raises(VerbWSDError, match=message):
        read_corpus(write("data.csv", content))


@given(st.text("a []\\", max_size=8), st.text("a []\\", max_size=8))
def test_a_marked_sentence_reads_back(before, after):
    text, span = f"{before}ran{after}", (len(before), len(before) + 3)
    assert locate(mark(text, *span)) == (text, *span)


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "jsonl"])
def test_sheets_hold_no_formulas_and_read_back(write, kind):
    sentences = ["=1+1 [ran]", "@SUM(A1) [ran]", "-2+3 [ran] é", "'=x [ran]", '"Go," he [said]']
    content = sheet([{"sentence": text, "sense": "+1"} for text in sentences], kind)
    corpus = read_corpus(write(f"out.{kind}", content))
    assert [(mark(instance.text, instance.start, instance.end), instance.senses) for instance in corpus] == [
        (text, ("+1",)) for text in sentences
    ]
    if kind == "xlsx":
        assert {cell.data_type for row in openpyxl.load_workbook(io.BytesIO(content)).active for cell in row} == {"s"}
    if kind == "csv":
        assert not [cell for row in csv.reader(io.StringIO(content.decode())) for cell in row if cell[0] in "=+-@"]
