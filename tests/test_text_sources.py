"""Raw text as it comes: markup, lists, records, frames and pipes."""

import html
import os
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verbwsd import VerbWSDError, textfiles
from verbwsd.parsing.sentences import split
from verbwsd.tagging.sources import open_text


def texts(text, **options):
    return [sentence.text for sentence in open_text(text, **options)]


def documents(text, **options):
    return [(sentence.document, sentence.text) for sentence in open_text(text, **options)]


PAGE = """<!DOCTYPE html><title>Buy now</title><style>p { float: left }</style><![if IE]>
<h1>We <i>ship</i>\r\n fast</h1><p>Zo&euml; r<b>un</b>s AT&T &amp; won&#39;t <code>git push</code><script>go()</script>.
<p hidden>Never read<p>Go on<div style="display: none"><div>Hide</div> this</div><pre>return x</pre><li>Save<li>Track"""
NOTES = """---\ntitle: Buy now\n---\n# We *ship* fast\r\nZoë r**un**s AT&T &amp; [won't](http://x.y/read) `git push`.

```\nreturn x\n```\n![Never read](a.png)\n\n<div>Go on<style>p { float: left }</style></div>\n\n- Save\n- Track"""


@pytest.mark.parametrize(
    ("name", "source", "written"),
    [("a.html", PAGE, "r<b>un</b>s"), ("a.md", NOTES, "r**un**s"), ("a.md", NOTES.replace("\n", "\r"), "r**un**s")],
    ids=["html", "markdown", "CR"],
)
def test_markup_gives_what_a_reader_sees_with_offsets_into_the_source(write, name, source, written):
    sentences = list(open_text(write(name, source)))
    assert [sentence.text for sentence in sentences] == [
        "We ship fast", "Zoë runs AT&T & won't git push.", "Go on", "Save", "Track",
    ]  # fmt: skip
    sentence = sentences[1]
    assert source[slice(*sentence.span(4, 8))] == written
    assert list(map(sentence.position, sentence.span(4, 8))) == [4, 8]
    assert (sentence.admits(4), sentence.admits(sentence.text.index("push"))) == (True, False)


@given(
    st.lists(
        st.sampled_from(
            ["<b>", "</b>", "<p>", "<br>", "&amp;", "&#", "& ", "é", "\n", "\r", " ", "* ", "`", "<!--x-->"]
        ),
        max_size=12,
    )
)
def test_any_markup_keeps_the_offsets_of_the_words_after_it(pieces):
    source = "".join(pieces) + "\n\nsang"
    for kind in ("html", "markdown"):
        for sentence in open_text(source, kind=kind):
            if (at := sentence.text.find("sang")) >= 0:
                assert html.unescape(source[slice(*sentence.span(at, at + 4))]) == "sang"


@pytest.mark.parametrize(
    "items",
    [
        ["Boil water", "Drain the pasta", "Grate cheese", "Eat"],
        ["buy milk", "call mum", "fix the back door", "book flights"],
        ["Things to do:", "- wash the car", "- pay the rent before the end of the month or the week after", "- rest"],
        [
            "Senate passes the budget after a long night",
            "Storm closes schools across three counties",
            "Fans cheer as the team wins its third title",
        ],
        ["Getting started", "The installer asks for a folder, and then it copies the files there."],
    ],
)
def test_each_item_of_a_list_is_a_sentence(items):
    assert texts("\n".join(items)) == texts("\r\n".join(items) + "\r\n") == items


PROSE = (
    "The mayor told Anna Berg that New York would close the bridge and send the buses through Queens until the "
    "engineers had checked every cable and replaced those that showed any rust at all. She asked Mr. Wolf why. "
    "I said that I could not tell, and Berg left."
)


@pytest.mark.parametrize("width", range(28, 100, 3))
def test_hard_wrapped_prose_stays_joined(width):
    wrapped = textwrap.fill(PROSE, width)
    assert texts(wrapped) == [wrapped[start:end] for start, end in split(wrapped)]
    assert len(texts(wrapped)) == 3


ROWS = [{"Id": "a", "Body": "He ran, fast. She sat."}, {"Id": "b", "Body": 'Say "go"\nnow.'}]
EXPECTED = [("a", "He ran, fast."), ("a", "She sat."), ("b", 'Say "go"\nnow.')]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "csv.gz", "xlsx", "jsonl", "json", "parquet"])
def test_tables_carry_their_ids(tmp_path, suffix):
    frame, path = pandas.DataFrame(ROWS), tmp_path / f"a.{suffix}"
    if suffix == "parquet":
        pytest.importorskip("pyarrow", reason="the parquet extra is not installed")
        frame.to_parquet(path)
    elif suffix == "xlsx":
        frame.to_excel(path)
    elif "json" in suffix:
        frame.to_json(path, orient="records", lines=suffix == "jsonl")
    else:
        frame.to_csv(path, sep="\t" if suffix == "tsv" else ",")
    assert documents(path) == EXPECTED
    assert texts(path, columns={"text": "id"}) == ["a", "b"]


def test_other_columns_do_not_get_in_the_way(write):
    assert documents(write("a.csv", "id,keyword,title,text,target\n7,x,y,Go.,1\n")) == [("7", "Go.")]
    assert texts(write("b.csv", "title,left,hit,right\nx,We,ran,off\n")) == ["We ran off"]
    assert texts(write("a.jsonl", '[\n{"text": "Go."}\n]')) == ["Go."]


def test_python_objects():
    by_id = {row["Id"]: row["Body"] for row in ROWS}
    for given_text in (ROWS, iter(ROWS), pandas.DataFrame(ROWS), by_id, pandas.Series(by_id)):
        assert documents(given_text) == EXPECTED
    assert documents(ROWS[1]) == EXPECTED[2:]
    assert documents(text for text in ["He ran.", "", "Go."]) == [("0", "He ran."), ("2", "Go.")]
    assert documents([["He", "ran"], ["Go"]]) == [("text", "He ran"), ("text", "Go")]
    assert texts(["<p>He <b>ran</b>"], kind="html") == ["He ran"]
    for wrong in (b"He ran.", None, pandas.DataFrame({"x": [1]}), "He \ud83d"):
        with pytest.raises(VerbWSDError):
            open_text(wrong)


@pytest.mark.parametrize(
    ("name", "bad", "cause"),
    [
        ("a.jsonl", '{"text": null}', "line 2: the text is missing"),
        ("a.jsonl", '{"text": "x \\ud83d"}', "line 2: holds half of a Unicode surrogate"),
        ("a.jsonl", '{"text": ', "line 2: malformed JSON"),
        ("a.jsonl", "[1]", "line 2: expected an object"),
        ("a.csv", "b,One,two", "row 3: more cells"),
        ("a.csv", 'b,"One', "line 3: a cell opens with a quotation mark"),
    ],
)
def test_a_bad_record_is_reported_and_costs_no_other(write, name, bad, cause):
    good = '{{"id": "{}", "text": "Go."}}' if name == "a.jsonl" else "{},Go."
    source = open_text(
        write(name, "id,text\n" * (name == "a.csv") + "\n".join([good.format("a"), bad, good.format("c")]))
    )
    assert [sentence.document for sentence in source] == ["a", "c"]
    assert [cause in message for message in source.skipped] == [True]


def test_bad_items_and_files_cost_no_others(write, tmp_path):
    source = open_text(pandas.Series(["Go.", None, "x \ud83d", 4, "Run."], dtype=object))
    assert ([sentence.document for sentence in source], len(source.skipped)) == (["0", "4"], 3)
    write("a.txt", b"\0\1"), write("b.txt", "Go.")
    source = open_text(tmp_path)
    assert ([sentence.text for sentence in source], len(source.skipped)) == (["Go."], 1)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize(
    ("kind", "opening", "record"),
    [
        (None, "", '{"text": "Go now."}\n{"text": null}\n'),
        (None, "", "Go now.\n"),
        ("tokens", "", "Go now.\n\n"),
        ("csv", "id,text\n", "1,Go now.\n"),
        ("conllu", "", "1\tGo\t_\t_\t_\t_\t_\t_\t_\t_\n2\tnow.\t_\t_\t_\t_\t_\t_\t_\t_\n\n"),
    ],
)
def test_a_record_from_a_pipe_comes_before_the_pipe_closes(tmp_path, kind, opening, record):
    os.mkfifo(path := Path(tmp_path / "pipe"))
    sentences = iter(open_text(path, kind=kind))
    with ThreadPoolExecutor(1) as reader, open(os.open(path, os.O_RDWR), "wb", buffering=0) as pipe:
        for written in (opening + record, record):
            pipe.write(written.encode())
            sentence = reader.submit(next, sentences).result(timeout=30)
            assert (sentence.text, sentence.flush) == ("Go now.", True)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_streamed_file_may_show_its_encoding_late(write, monkeypatch, encoding):
    monkeypatch.setattr(textfiles, "_BLOCK_BYTES", 4096)
    last = "Zoë sautéed “leeks”."
    assert texts(write("late.txt", ("He ran.\n\n" * 1000 + last).encode(encoding)))[-1] == last
