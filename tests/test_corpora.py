"""The published corpus formats."""

import gzip
import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verbwsd import VerbWSDError, limits, read_corpus

SENSEVAL = """<?xml version="1.0" encoding="iso-8859-1"?>
<corpus><lexelt item="art.n"><instance id="a"><context><head>art</head></context></instance></lexelt>
<lexelt item="call.v">
<instance id="call.1" topic="sport">
<answer instance="call.1" senseid="call_off%2:41:00::"/><answer senseid="call_off%2:32:00::"/>
<context>&bquo;They <head sats="call_off.1:0">called</head> it <sat id="call_off.1:0">off</sat> – &frac12 ; way.\
</context>
</instance>
<instance id="call.2"><answer senseid="call%2:32:02::"/><context><head>Call</head>me Al & go.</context></instance>
</lexelt></corpus>"""
ALLWORDS = """<corpus><text id="set.d0"><sentence id="s0"><wf lemma="it" pos="PRON">It</wf>
<instance id="t0" lemma="take_place" pos="VERB">took place</instance><wf lemma="." pos=".">.</wf></sentence>
<sentence id="s1"><instance id="t1" lemma="art" pos="NOUN">Art</instance></sentence></text></corpus>"""
UFSAC = """<corpus><document id="d"><paragraph><sentence><word surface_form="He" pos="PRP"/>
<word surface_form="kept" lemma="keep" pos="VBD" wn16_key="keep%2:40:00::" wn30_key="keep%2:42:00::;keep%2:41:00::"/>
<word surface_form="calm"/></sentence></paragraph></document></corpus>"""
CONLLU = """# newdoc id = d
# sent_id = s1
1\tHe\the\tPRON\tPRP\t_\t4\tnsubj\t_\t_
2-3\tdidn't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdid\tdo\tAUX\tVBD\t_\t4\taux\t_\t_
3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t_\t_
4\trun\trun\tVERB\tVB\t_\t0\troot\t_\tSense=run.01|SpaceAfter=No
5\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_
"""


@pytest.mark.parametrize(
    "saved",
    [
        SENSEVAL.encode(),
        SENSEVAL.encode("cp1252"),
        SENSEVAL.encode("utf-16"),
        gzip.compress(SENSEVAL.encode(), mtime=0),
    ],
    ids=range(4),
)
def test_senseval_keeps_senses_marks_and_metadata(write, saved):
    first, second = read_corpus(write("corpus.xml", saved))
    assert (first.text, first.word, first.entry) == ('"They called it off – ½ way.', "called", "call_off")
    assert (first.senses, first.metadata) == (("call_off%2:41:00::", "call_off%2:32:00::"), {"topic": "sport"})
    assert (second.text, second.entry) == ("Call me Al & go.", "call")


def test_allwords_finds_its_key(write):
    write("x.gold.key.txt", "t0 take_place%2:30:00::\nt1 art%1:06:00::\n")
    (instance,) = read_corpus(write("x.data.xml", ALLWORDS))
    assert (instance.word, instance.senses, instance.document) == ("took place", ("take_place%2:30:00::",), "set.d0")
    assert instance.text == "It took place.\n\nArt"


def test_ufsac_and_conllu(write):
    (instance,) = read_corpus(write("u.xml", UFSAC))
    assert (instance.text, instance.word, instance.senses) == (
        "He kept calm",
        "kept",
        ("keep%2:42:00::", "keep%2:41:00::"),
    )
    (instance,) = read_corpus(write("c.conllu", CONLLU))
    assert (instance.id, instance.text, instance.word, instance.senses) == (
        "s1.4",
        "He didn't run.",
        "run",
        ("run.01",),
    )


def test_a_folder_is_read_whole(write, tmp_path):
    write("u.xml", UFSAC), write("deep/c.conllu", CONLLU), write("README.txt", "not a corpus")
    assert [instance.lemma for instance in read_corpus(tmp_path)] == ["run", "keep"]


def test_nltk_corpora(semcor):
    serve = read_corpus("serve")
    assert len(serve) == 4378
    assert {instance.word.lower()[:4] for instance in serve} == {"serv"}
    assert {"call_for", "keep"} <= {instance.lemma for instance in semcor}
    assert {"news", "fiction"} <= {instance.metadata["genre"] for instance in semcor}


@pytest.mark.parametrize(
    ("file", "key", "pos", "count"),
    [
        ("senseval2/eng-lex-sample.training.xml.gz", None, "v", 3566),
        ("senseval2/eng-lex-samp.evaluation.xml", "senseval2/key", "v", 1806),
        ("senseval3/EnglishLS.train", "senseval3/EnglishLS.train.key", "v", 3953),
        ("allwords/ALL.data.xml", None, "v", 1652),
        ("koeling/bnc.sentences.txt", "koeling/bnc.gold.txt", "n", 3218),
    ],
)
def test_published_sizes(benchmark_data, file, key, pos, count):
    corpus = read_corpus(benchmark_data / file, key=key and benchmark_data / key, pos=pos)
    assert len(corpus) == count
    assert all(instance.senses for instance in corpus)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (SENSEVAL[:-60], "line 8: <instance> is never closed"),
        (SENSEVAL.replace("<head>Call</head>", "Call"), "line 8: instance call.2 has no <head>"),
        (ALLWORDS[:-30], "line 3: malformed XML"),
        (gzip.compress(SENSEVAL.encode(), mtime=0)[:-20], "cannot be read"),
        (b"\x89PNG\0\0\0", "not a text file"),
        (CONLLU + "6\tshort\n", "line 9: not a CoNLL-U word line"),
        ('<!DOCTYPE c [<!ENTITY x SYSTEM "secret.txt">]>' + ALLWORDS.replace("It", "&x;"), "declares an XML entity"),
        ('<!DOCTYPE c SYSTEM "outside.dtd">' + ALLWORDS.replace("It", "&x;"), "unknown entity"),
        (ALLWORDS.replace("It", "<a>" * 5000), "malformed XML"),
        ('{"text": ' + "[" * 100_000, "nested more than"),
    ],
    ids=range(11),
)
def test_bad_files_name_the_place_and_the_cause(write, content, message):
    write("outside.dtd", '<!ENTITY x "leaked">')
    with pytest.raises(VerbWSDError, match=f"bad.*{message}"):
        read_corpus(write("bad", content))


def test_size_limits_hold_after_decompression(write, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    with pytest.raises(VerbWSDError, match="over the limit of 1 MB"):
        read_corpus(write("bomb.gz", gzip.compress(b" " * (1 << 23))))


def test_ids_missing_from_the_key_are_an_error(write):
    with pytest.raises(VerbWSDError, match=r"no answer for 1 instances.*t0"):
        read_corpus(write("x.xml", ALLWORDS), key=write("key", "other take%2:30:00::"))


words = st.text("abé<>&\"' ;#", max_size=12)


@given(words, words)
def test_any_text_survives_senseval_markup(tmp_path_factory, before, after):
    path = tmp_path_factory.getbasetemp() / "property.xml"
    context = f"{html.escape(before)} <head>ran</head> {html.escape(after)}"
    path.write_text(f'<lexelt item="run.v"><instance id="1"><context>{context}</context></instance></lexelt>', "utf-8")
    (instance,) = read_corpus(path)
    assert (instance.text.split(), instance.word) == (f"{before} ran {after}".split(), "ran")


SAMPLES = [
    SENSEVAL, ALLWORDS, UFSAC, CONLLU, "bank.n.bnc.9  bank ? 1 The bank closed .\n",
    'id,sentence,lemma,sense,start\n1,"He [ran], far",run,a,\n2,She runs,run,b,4\n',
    "sentence\tindex\tlemma\nHe ran\t1\trun\n", '{"tokens": ["He", "ran"], "index": 1, "sense": 1.10}\n',
]  # fmt: skip
JUNK = [
    "",
    "<",
    ">",
    '"',
    "\n",
    "\t",
    ",",
    "[",
    "]",
    "&#",
    "_",
    "%",
    " ",
    "-1",
    "9" * 5000,
    "\\ud800",
    "²",
    "\\",
    "\r",
    ".",
]


@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(JUNK)), max_size=3),
)
def test_fuzzed_files_are_read_or_refused_cleanly(tmp_path_factory, text, edits):
    for place, length, junk in edits:
        at = int(place * len(text))
        text = text[:at] + junk + text[at + length :]
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(text.encode())
    try:
        assert all(instance.word.strip() and instance.lemma for instance in read_corpus(path, pos=None))
    except VerbWSDError as error:
        assert "fuzzed" in str(error)
