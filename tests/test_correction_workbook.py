"""The workbook that a lexicographer corrects, and the names of outputs."""

import io
import json
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pandas
import pytest

from verbwsd import Prediction, VerbWSDError, read_corpus
from verbwsd.corpora.corrections import has_dictionary
from verbwsd.corpora.dictionaries import read_dictionary
from verbwsd.reports import records
from verbwsd.reports.output_names import format_for
from verbwsd.reports.sheets import SHEETS

DICTIONARY = """headword,sense,definition,synonyms,example
keep,1.10,=own and look after,look after,They keep goats.
keep,2a,stay in a state,"stay, remain",Keep calm!
keep,2b,go on doing,,
keep up,2a,stay level,,Try to keep up.
sing,1,make music,,
"""
SENTENCES = [
    "=Zoë [keeps] bees.\n\nShe sells \\[raw\\] honey.", 'He said "[keep] still".', "We [kept] up.", "It [keeps] well.",
    "They [kept] hens.",
]  # fmt: skip


@pytest.fixture
def dictionary(write):
    return read_dictionary(write("dictionary.csv", DICTIONARY))


@pytest.fixture
def workbook(write, dictionary):
    corpus = read_corpus(pandas.DataFrame({"text": SENTENCES, "genre": "farm"}))
    answers = [Prediction(line.id, "keep", "model", (("1.10", 0.7), ("2a", 0.3))) for line in corpus]

    def gloss(lemma, label):
        return dictionary.describe(dictionary.sense(label, lemma)).definition

    return write("book.xlsx", records.answers(corpus, answers, gloss, "xlsx", dictionary))


def correct(path):
    book = openpyxl.load_workbook(path)
    lines, column = book["Lines"], {cell.value: cell.column for cell in book["Lines"][1]}
    lines.cell(2, column["correct?"], "Yes")
    lines.cell(3, column["sense"], book["Senses"]["B3"].value)
    lines.cell(4, column["sense"], book["Senses"]["B5"].value)
    lines.cell(5, column["correct?"], "no")
    for name, value in {"left context": "Do", "verb": "keep", "right context": "going.", "sense": "2b"}.items():
        lines.cell(7, column[name], value)
    book.save(path)


def check_corrected(path, dictionary):
    corpus = read_corpus(path)
    assert [line.senses for line in corpus] == [("1.10",), ("2a",), ("keep_up.2a",), (), (), ("2b",)]
    assert [line.text for line in corpus] == [*(line.text for line in read_corpus(SENTENCES)), "Do keep going."]
    assert corpus[0].metadata == {"genre": "farm"}
    assert has_dictionary(path)
    assert read_dictionary(path).to_json() == dictionary.to_json()


def test_the_workbook_is_laid_out_for_correcting(workbook):
    book = openpyxl.load_workbook(workbook)
    lines = book["Lines"]
    row = dict(zip(*lines.iter_rows(max_row=2, values_only=True), strict=True))
    shown = [row[name] for name in ("left context", "verb", "right context", "predicted", "gloss", "runner-up")]
    assert shown == ["=Zoë", "keeps", "bees. She sells [raw] honey.", "1.10", "=own and look after", "2a"]
    assert (row["probability"], row["sense"], lines.freeze_panes, lines.auto_filter.ref[:3]) == (0.7, None, "A2", "A1:")
    assert not [cell for sheet in book for cells in sheet for cell in cells if cell.data_type == "f"]
    assert any("Senses!" in rule.formula1 for rule in lines.data_validations.dataValidation)
    assert [cell.value.split()[0] for cell in book["Senses"]["B"][1:]] == ["1.10", "2a", "2b", "keep_up.2a"]


def test_only_checked_lines_are_gold(workbook, dictionary):
    assert not any(line.senses for line in read_corpus(workbook))
    correct(workbook)
    check_corrected(workbook, dictionary)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_the_workbook_survives_libreoffice(workbook, dictionary, tmp_path):
    correct(workbook)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "saved", workbook]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    check_corrected(saved := tmp_path / "saved" / workbook.name, dictionary)
    rules = openpyxl.load_workbook(saved)["Lines"].data_validations.dataValidation
    assert any("Senses!" in rule.formula1 for rule in rules)


def test_a_label_under_correct_is_refused(workbook):
    book = openpyxl.load_workbook(workbook)
    book["Lines"]["G2"] = "2a"
    book.save(workbook)
    with pytest.raises(VerbWSDError, match=r"row 2: '2a' under 'correct\?'"):
        read_corpus(workbook)


KNOWN = ["key", *SHEETS]


@pytest.mark.parametrize(
    ("name", "chosen", "kind"),
    [
        ("a.json", None, "json"),
        ("a.JSONL", None, "jsonl"),
        ("a.txt", None, "key"),
        ("a.dat", "csv", "csv"),
        ("-", None, "key"),
    ],
)
def test_a_name_decides_the_format(name, chosen, kind):
    assert format_for(Path(name), chosen, KNOWN) == kind


@pytest.mark.parametrize(
    ("name", "chosen"),
    [("a.html", None), ("a.xls", None), ("a.csv.gz", "csv"), ("a.xlsx", "csv"), ("a.dat", None), ("-", "xlsx")],
)
def test_a_name_that_promises_another_format_is_refused(name, chosen):
    with pytest.raises(VerbWSDError):
        format_for(Path(name), chosen, KNOWN)


def test_json_and_parquet_hold_the_records():
    rows = [{"id": "01", "probability": 0.5}, {"id": "a\nb", "probability": None}]
    assert json.loads(records.sheet(rows, "json")) == rows
    assert json.loads(records.sheet([], "json")) == []
    parquet = pytest.importorskip("pyarrow.parquet", reason="the parquet extra is not installed")
    assert parquet.read_table(io.BytesIO(records.sheet(rows, "parquet"))).to_pylist() == rows
