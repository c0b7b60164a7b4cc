"""Concordance exports, as a corpus and as text to tag."""

import pytest

from verbwsd import VerbWSDError, read_corpus
from verbwsd.tagging.sources import open_text

LINES = [('"Wait, she said. Then she', "left", "the room, alone"), ("They never", "leave", "early")]
CLEAN = [f"{left} {hit} {right}" for left, hit, right in LINES]


def rows(template, header=""):
    return header + "".join(template.format(number, *line) + "\n" for number, line in enumerate(LINES, 1))


EXPORTS = {
    "antconc3.txt": rows("{0}\t {1} \t{2} {3}\tf{0}.txt"),
    "antconc3-delimited.txt": rows("{0}\t{1}\t{2}\t{3}\tf{0}.txt\t0\t{0}"),
    "antconc4.txt": rows("f{0}.txt\t{1} \t{2} \t{3} ", "File\tLeft Context\tHit\tRight Context\n"),
    "antconc4-no-header.txt": rows("f{0}.txt\t{1} \t{2} \t{3} "),
    "cqpweb.txt": rows(
        "{0}\tA0{0}\t{1}\t<<< {2} >>>\t{3}", "Number of hit\tText ID\tContext before\tQuery item\tContext after\n"
    ),
    "cqpweb-no-header.txt": rows("{0}\tA0{0}\t{1}\t<<< {2} >>>\t{3}" + "\tx" * 6),
    "quanteda.tsv": rows("d\t{1}\t{2}\t{3}", "docname\tpre\tkeyword\tpost\n"),
    "sketch.csv": '"corpus","mine"\n"query","Query:[lemma=""leave""]"\n"Reference","Left","KWIC","Right"\n'
    '"d1","<s> ""Wait, she said. </s><s> Then she","left","the room, alone </s>"\n'
    '"d2","They/PP never/RB","leave/VVP","early/RB"\n',
}


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_export_gives_clean_lines_and_their_hits(write, name, encoding):
    path = write(name, EXPORTS[name].replace("\n", "\r\n").encode(encoding))
    assert [(line.text, line.word, line.lemma) for line in read_corpus(path)] == [
        (CLEAN[0], "left", "leave"),
        (CLEAN[1], "leave", "leave"),
    ]
    sentences = list(open_text(path))
    assert " ".join(sentence.text for sentence in sentences) == " ".join(CLEAN)
    assert [sentence.text[slice(*sentence.target)] for sentence in sentences] == ["", "left", "leave"]


def test_hits_lose_punctuation_and_auxiliaries_and_nouns_are_flagged(write):
    hits = [
        "We must\tleave,\the said", "She\thas left\tus", "He\tleft behind\ta son", "Turn to the\tleft\tnow",
        "She is on annual\tleave\tnow", "He/PP took/VVD\tleave/NN\t./SENT",
    ]  # fmt: skip
    corpus = read_corpus(write("a.txt", "".join(f"a.txt\t{hit}\n" for hit in hits)))
    assert [line.word for line in corpus] == ["leave", "left", "left behind", "left", "leave", "leave"]
    assert [line.lemma for line in corpus] == ["leave", "leave", "leave_behind", "leave", "leave", "leave"]
    assert ["flag" in line.metadata for line in corpus] == [False] * 3 + [True] * 3


def test_the_other_hits_say_which_verb_a_form_belongs_to(write):
    path = write("a.csv", "left,hit,right\nThey,founded,a firm\nTo,found,a city\n")
    assert [line.lemma for line in read_corpus(path)] == ["found", "found"]


def test_a_blank_hit_is_named_by_its_row(write):
    with pytest.raises(VerbWSDError, match=r"row 3: the hit.*holds no word"):
        read_corpus(write("a.csv", "Left,KWIC,Right\nMo,keeps,bees\nBo sang,,loudly\n"))
