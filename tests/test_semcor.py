import pytest

import verbwsd
from verbwsd.errors import InputError

SGML = """<contextfile concordance=brown>
<context filename=br-k99 paras=yes>
<p pnum=1>
<s snum=1>
<wf cmd=done rdf=group pos=NNP lemma=group wnsn=1 lexsn=1:03:00:: pn=group>Ash_&_Oak</wf>
<wf cmd=done pos=VB lemma=keep wnsn=1;2 lexsn=2:42:00::;2:42:07:: sep="-">kept</wf>
<wf cmd=ignore pos=PRP>it</wf>
<punc>.</punc>
</s>
</p>
</context>
</contextfile>
"""


def test_princetons_layout(write):
    [instance] = verbwsd.read_corpus(write("br-k99", SGML))
    assert (instance.text, instance.word, instance.metadata["genre"]) == ("Ash & Oak kept it.", "kept", "fiction")
    assert instance.senses == ("keep%2:42:00::", "keep%2:42:07::")


def test_a_file_that_was_cut_off(write):
    with pytest.raises(InputError, match="br-k99, line"):
        verbwsd.read_corpus(write("br-k99", SGML[: SGML.index("<punc>")]))
