import random

import nltk
import pytest
from nltk.corpus.reader import WordNetCorpusReader

from verbwsd.lexicon import wordnet
from verbwsd.lexicon.morphology import lemma_of
from verbwsd.resources.nltk_data import nltk_corpus


@pytest.mark.filterwarnings("ignore:The multilingual functions")
def test_our_compiled_wordnet_agrees_with_nltk(monkeypatch):
    folder = nltk_corpus("wordnet")
    monkeypatch.setattr(nltk.data, "path", [str(folder.parent.parent)])
    theirs = WordNetCorpusReader(str(folder), None)
    for pos in "nv":
        for id in random.Random(0).sample(wordnet.synset_ids(pos), 200):
            ours, other = wordnet.synset(id), theirs.synset_from_pos_and_offset(pos, int(id[1:]))
            assert (ours.name, ours.supersense, ours.examples) == (other.name(), other.lexname(), other.examples())
            assert set(wordnet.lineage(id)) == {above.name() for path in other.hypernym_paths() for above in path}
            assert wordnet.synset_of(other.lemmas()[0].key()) is ours


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        ("gutted", "VBD", "gut"), ("readied", "VBN", "ready"), ("hoped", "VBD", "hope"), ("hopping", "VBG", "hop"),
        ("singing", "VBG", "sing"), ("found", "VBD", "find"), ("founded", "VBD", "found"), ("lay", "VBD", "lie"),
        ("lay", "VB", "lay"), ("put", "VBD", "put"), ("fell", "VBD", "fall"), ("'re", "VBP", "be"),
        ("bed", "VB", "bed"),
        ("leaves", "VBZ", "leave"), ("leaves", "NNS", "leaf"), ("passes", "VBZ", "pass"), ("uses", "VBZ", "use"),
        ("fed", "VBD", "feed"), ("bared", "VBD", "bare"), ("needed", "VBD", "need"), ("goes", "VBZ", "go"),
    ],
)  # fmt: skip
def test_lemmas(word, tag, lemma):
    assert lemma_of(word, tag) == lemma
