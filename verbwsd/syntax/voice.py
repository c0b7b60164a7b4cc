"""Active, passive or semi-passive (Chen & Palmer, footnote 2)."""

from typing import Literal

from verbwsd.parsing.analysis import Analysis

Voice = Literal["active", "passive", "semi-passive"]


def voice_of(analysis: Analysis, verb: int, *, with_get: bool = False) -> Voice:
    """ "was [called]" is passive, "has [called]" active, and "a man [called] Dandy" semi-passive.

    The footnote names only "be" and "have", so "got [fired]" is semi-passive unless `with_get`.
    """
    if analysis.tags[verb] != "VBN":
        return "active"
    for phrase in analysis.leaves[verb].ancestors():
        before = [node.start for node in phrase.children if node.end <= verb and node.label.startswith("VB")]
        for auxiliary in reversed(before):
            if analysis.lemmas[auxiliary] == "have":
                return "active"
            if analysis.lemmas[auxiliary] in (("be", "get") if with_get else ("be",)):
                return "passive"
        if phrase.label != "VP":
            break
    return "semi-passive"
