"""Labels as annotation tools and data sets deliver them."""

import json
import lzma

import openpyxl
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verbwsd
from verbwsd import VerbWSDError, read_corpus

TEXT = "Mo keeps bees and kept calm."
KEEPS = {"start": 3, "end": 8}
KEPT = {"start": 18, "end": 22}
BOTH = [("keeps", ("raise",)), ("kept", ("stay",))]
FIRST = BOTH[:1]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read_rows(rows):
    return read_corpus(pandas.DataFrame(rows))


def labels(corpus):
    return [(instance.word, instance.senses) for instance in corpus]


def studio(*results, **fields):
    return {"was_cancelled": False, "result": [{"value": value} for value in results], **fields}


def task(*annotations, text=TEXT):
    guess = studio({**KEEPS, "labels": ["guessed"]})
    return {"id": 4, "data": {"text": text}, "annotations": list(annotations), "predictions": [guess], "meta": {}}


RAISE, STAY = {**KEEPS, "text": "keeps", "labels": ["raise"]}, {**KEPT, "text": "kept", "labels": ["stay"]}
OTHER = {**KEEPS, "labels": ["other"]}
EXPORTS = {
    "doccano": ({"text": TEXT, "label": [[3, 8, "raise"], [18, 22, "stay"]], "Comments": []}, BOTH),
    "doccano 1.4": ({"data": TEXT, "labels": [[3, 9, "raise"]]}, FIRST),
    "doccano relations": ({"text": TEXT, "entities": [{"label": "raise", "start_offset": 3, "end_offset": 8}]}, FIRST),
    "doccano classes": ({"text": "Mo [keeps] bees.", "cats": ["raise"], "entities": []}, FIRST),
    "studio": (task(studio(RAISE, STAY), studio(OTHER, was_cancelled=True)), BOTH),
    "studio majority": (task(studio(OTHER), studio(RAISE), studio(RAISE)), FIRST),
    "studio tie": (task(studio(OTHER), studio(RAISE)), [("keeps", ())]),
    "studio ground truth": (task(studio(OTHER), studio(OTHER), studio(RAISE, ground_truth=True)), FIRST),
    "studio choice": (task(studio({"choices": ["raise"]}), text="Mo [keeps] bees."), FIRST),
    "studio choice of a span": (task(studio({**KEEPS, "labels": ["Verb"]}, {**KEEPS, "choices": ["raise"]})), FIRST),
    "studio taxonomy": (task(studio({**KEEPS, "labels": ["Verb"]}, {"taxonomy": [["keep", "raise"]]})), FIRST),
    "studio minimal": ({"text": TEXT, "id": 1, "wsd": [RAISE, STAY], "annotator": 1}, BOTH),
    "studio storage": ({"id": 9, "result": [{"value": RAISE}], "task": {"id": 4, "data": {"text": TEXT}}}, FIRST),
    "prodigy spans": (
        {"text": TEXT, "tokens": [{"text": "Mo", "start": 0, "end": 2}], "answer": "accept"}
        | {"spans": [{**KEEPS, "label": "raise"}, {**KEPT, "label": "raise", "answer": "reject"}]},
        FIRST,
    ),
    "prodigy choice": (
        {"text": TEXT, "spans": [{**KEEPS, "label": "VERB"}], "options": [{"id": "raise", "text": "rear"}]}
        | {"accept": ["raise"], "answer": "accept", "meta": {"lemma": "keep"}},
        FIRST,
    ),
    "prodigy without a choice": ({"text": "Mo [keeps] bees.", "accept": [], "answer": "accept"}, [("keeps", ())]),
    "a label for each token": ({"tokens": TEXT.split(), "labels": ["O", "B-raise", "O", "O", "stay", "-"]}, BOTH),
    "a name and a particle": (
        {"text": "Mo keeps up.", "label": [[0, 2, "PER"], [3, 8, "raise"], [9, 11, "raise"]]},
        FIRST,
    ),
    "one span": ({"text": TEXT, "span": [3, 8], "label": "raise"}, FIRST),
    "one target": ({"text": TEXT, "target": KEEPS, "label": "raise"}, FIRST),
    "categories": ({"text": "Mo [keeps] bees.", "cats": {"raise": 1.0, "stay": 0.0}}, FIRST),
    "studio over a guess": (task(studio(RAISE)) | {"data": {"text": TEXT, "sense": "guessed"}}, FIRST),
    "prodigy, nothing chosen": ({"text": TEXT, "spans": [{**KEEPS, "label": "X"}], "accept": []}, [("keeps", ())]),
    "tokens and their span": ({"sentence": TEXT.split(), "start": 1, "end": 2, "label": "raise"}, FIRST),
}


@pytest.mark.parametrize("layout", EXPORTS)
@pytest.mark.parametrize("saved_as", ["jsonl", "json", "csv"])
def test_exports_give_the_labelled_words(write, layout, saved_as):
    record, expected = EXPORTS[layout]
    content = {
        "jsonl": lines(record),
        "json": json.dumps([record], indent=1),
        "csv": pandas.DataFrame([record]).to_csv(index=False),
    }
    assert labels(read_corpus(write(f"export.{saved_as}", content[saved_as]))) == expected


def test_only_accepted_rows_are_gold(write):
    rows = [
        {"text": f"Mo [keeps] {verdict}.", "label": "raise", "answer": verdict}
        for verdict in ("reject", "accept", "ignore")
    ]
    assert [instance.text for instance in read_corpus(write("a.jsonl", lines(*rows)))] == ["Mo keeps accept."]


def test_the_labels_that_vary_are_the_senses(write):
    for on_spans, on_rows in (("ab", "XX"), ("XX", "ab")):
        rows = [
            {"text": TEXT, "spans": [{**KEEPS, "label": own}], "label": row}
            for own, row in zip(on_spans, on_rows, strict=True)
        ]
        assert [instance.senses for instance in read_corpus(write("a.jsonl", lines(*rows)))] == [("a",), ("b",)]


def test_offsets_on_a_word_that_is_no_verb_are_refused(write):
    with pytest.raises(VerbWSDError, match="line 1: the offsets select 'and'"):
        read_corpus(write("a.jsonl", lines({"text": TEXT, "start": 14, "end": 17, "label": "raise"})))


def test_spans_of_one_text_have_their_own_ids_and_share_a_document(write):
    corpus = read_corpus(write("a.jsonl", lines(EXPORTS["studio"][0], task(studio(was_cancelled=True)))))
    assert [(instance.id, instance.document) for instance in corpus] == [("4.1", "4"), ("4.2", "4")]


@given(st.text("a 😀é\n", max_size=12), st.sampled_from(["utf-32", "utf-16"]), st.sampled_from(["\n", "\r\n"]))
def test_offsets_select_the_verb_however_they_were_counted(before, unit, line_end):
    counted = f"{before} ".replace("\n", line_end)
    start = len(counted.encode(f"{unit}-le")) // (int(unit[-2:]) // 8)
    (instance,) = read_rows([{"text": f"{before} ate the fig", "start": start, "end": start + 3, "label": "x"}])
    assert instance.word == "ate"


def test_offsets_that_could_mean_two_verbs_are_refused_unless_other_rows_tell():
    doubtful = {"text": "😀😀😀😀 We did run", "start": 12, "end": 15, "label": "x"}
    with pytest.raises(VerbWSDError, match=r"'run' \(characters\) or 'did' \(UTF-16\)"):
        read_rows([doubtful])
    assert read_rows([doubtful, {"text": "😀 We sang", "start": 6, "end": 10, "label": "y"}])[0].word == "did"


def test_a_misspelled_verb_is_trusted_only_among_many_that_fit():
    right, typed = (
        {"text": f"I {word} it", "start": 2, "end": 9, "lemma": "receive"} for word in ("receive", "recieve")
    )
    assert read_corpus([right] * 100 + [typed])[-1].word == "recieve"
    for rows in ([right, typed], [right] * 100 + [typed] * 9, [right] * 100 + [typed | {"start": 3}]):
        with pytest.raises(VerbWSDError, match="cieve"):
            read_corpus(rows)


@pytest.mark.parametrize(
    "marked",
    ["<WSD>keeps</WSD>", "<WSD> keeps </WSD>", "[TGT] keeps [TGT]", "[TGT]keeps[/TGT]", "<coll>keeps</coll>",
     "<<< keeps >>>", "[[keeps]]", "<b>keeps</b>", "<t>keeps</t>", "**keeps**", "{keeps}"],
)  # fmt: skip
@pytest.mark.parametrize("lemma", ["keep", ""])
def test_a_mark_gives_the_target_and_is_removed(marked, lemma):
    (instance,) = read_rows([{"sentence": f"Mo {marked} bees and kept calm.", "lemma": lemma}])
    assert (instance.text, instance.start, instance.lemma) == (TEXT, 3, "keep")


@pytest.mark.parametrize("numbers", [(0, 1, 2), (1, 2, 3), (70, 5, 31)])
def test_row_numbers_are_not_token_indexes(numbers):
    texts = ["Bo sang.", "They all sang.", "Sing it."]
    rows = [{"idx": number, "text": text, "lemma": "sing"} for number, text in zip(numbers, texts, strict=True)]
    assert [instance.word for instance in read_corpus(pandas.DataFrame(rows))] == ["sang", "sang", "Sing"]


@pytest.mark.parametrize(
    ("header", "other", "verb"),
    [
        ("", "_\tRoleset=-", "_\tRoleset=keep.01"),
        ("", "_\tSense=_", "_\tSense=keep.01"),
        ("", "_\t_\t_\tARG0", "_\t_\tkeep.01\tV"),
        ("", "_\t_\tA0", "Y\tkeep.01\t_"),
        ("# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL UP:PRED\n", "_", "keep.01"),
    ],
)
def test_conllu_with_placeholders_and_propositions(write, header, other, verb):
    rows = f"1\tMo\tMo\tPROPN\t_\t_\t2\tnsubj\t{other}\n2\tkeeps\tkeep\tVERB\t_\t_\t0\troot\t{verb}\n"
    rows += f"3\tsinging\tsing\tVERB\t_\t_\t2\txcomp\t{other}\n"
    assert labels(read_corpus(write("a.conllu", header + rows), pos=None)) == [("keeps", ("keep.01",))]


@pytest.mark.parametrize("stray", [b"\x92", b"\xff", b"\xe9"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_stray_byte_costs_no_other_character(write, stray, encoding):
    text = "Åsa’s żona — 😀 Ωğ я keeps"
    first, second = read_corpus(
        write("a.csv", f"text,lemma\n{text},keep\nMo".encode(encoding) + stray + b" keeps,keep")
    )
    assert (first.text, len(second.text)) == (text, len("Mo? keeps"))


def test_sentences_of_a_nameless_ufsac_document_stand_alone_and_xz_is_read(write):
    sentence = '<sentence><word surface_form="{}"/><word surface_form="sang" wn30_key="sing%2:36:00::"/></sentence>'
    body = f"<paragraph>{sentence.format('Mo')}{sentence.format('Bo')}</paragraph>"
    xml = f'<corpus><document>{body}</document><document id="d">{body}</document></corpus>'
    corpus = read_corpus(write("in/u.xml.xz", lzma.compress(xml.encode())).parent)
    assert [(instance.text, instance.document) for instance in corpus[:3]] == [
        ("Mo sang", None),
        ("Bo sang", None),
        ("Mo sang\n\nBo sang", "d"),
    ]


def test_excels_escaped_line_end_is_a_line_end(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text", "sense"]), book.active.append(["Note_x000D_\nMo [keeps] bees.", "raise_x000D_"])
    book.save(tmp_path / "a.xlsx")
    (instance,) = read_corpus(tmp_path / "a.xlsx")
    assert (instance.text.split(), instance.senses) == (["Note", "Mo", "keeps", "bees."], ("raise",))


def test_parquet_is_a_table(tmp_path):
    pytest.importorskip("pyarrow", reason="the parquet extra is not installed")
    pandas.DataFrame([EXPORTS["prodigy choice"][0]]).to_parquet(tmp_path / "a.parquet")
    assert labels(read_corpus(tmp_path / "a.parquet")) == FIRST


@pytest.mark.parametrize("verbs", [["keeps"], ["keeps", "sings", "sells", "buys", "eats", "sees", "hears", "likes"]])
def test_a_column_of_ids_is_not_taken_for_labels(verbs):
    rows = [{"text": f"Mo [{verbs[number % len(verbs)]}] it.", "label": f"row {number}"} for number in range(400)]
    with pytest.raises(VerbWSDError, match=r"400 different labels.*--column sense=NAME"):
        verbwsd.train(pandas.DataFrame(rows))


def test_labels_that_differ_in_case_clash_across_files(write):
    write("in/a.csv", "text,sense\nMo [keeps] bees.,raise\n")
    with pytest.raises(VerbWSDError, match="'Raise' differs only in letter case from 'raise'"):
        verbwsd.train(write("in/b.csv", "text,sense\nBo [keeps] hens.,Raise\n").parent)


def test_repeated_all_words_lines_are_pooled_as_officially(write):
    key = write("key", "t1 a%2:30:00::\nt1 b%2:30:00::\nt2 a%2:30:00::\nt3 a%2:30:00::\n")
    answers = "t1 b%2:30:00::\nt2 c%2:30:00::\nt2 a%2:30:00::\nt3 a%2:30:00:: a%2:30:00:: c%2:30:00::\n"
    assert verbwsd.score(write("answers", answers), key)["fine"]["correct"] == 1 + 0.5 + 0.5


def test_a_plug_in_reads_the_files_that_end_in_its_name(write, tmp_path, monkeypatch):
    from verbwsd import plugins

    write(
        "site/own_reader.py",
        "import verbwsd\ndef read(path):\n    return verbwsd.read_corpus(path.read_text().split(';'))",
    )
    write("site/own-1.dist-info/METADATA", "Name: own\nVersion: 1\n")
    write("site/own-1.dist-info/entry_points.txt", "[verbwsd.readers]\nsemi = own_reader:read\n")
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr(plugins, "_entry_points", plugins._entry_points.__wrapped__)
    folder = write("in/a.semi", "Mo [keeps] bees.;Bo [sang].").parent
    assert [instance.word for instance in read_corpus(folder, verbs="sing")] == ["sang"]
