"""Chen & Palmer's Tables 1 to 4, beside the figures that they published."""

import re
from collections.abc import Iterator
from dataclasses import replace

from verbwsd.evaluation import Json, ablation, robustness
from verbwsd.evaluation.experiment import Experiment
from verbwsd.instances import Corpus, Instance
from verbwsd.resources.nltk_data import nltk_corpus

PUBLISHED = {
    "full": 64.6, "without subject-rules": 63.4, "without pronouns": 63.6, "without verb-complements": 63.4,
    "without all three": 62.0, "coarse": 73.7, "wsj": 66.9, "the rest": 62.2,
    "rich / rich": 64.6, "rich / top+col+obj": 59.1, "rich / top+col": 58.0, "rich / col": 54.8,
    "top+col / top+col": 58.1, "top+col / col": 55.8,
}  # fmt: skip
_BROWN_SHARE = 0.3


def _six_grams(text: str) -> Iterator[int]:
    words = re.findall(r"[a-z]+", text.lower())
    return map(hash, zip(*(words[at:] for at in range(6)), strict=False))


def with_sources(corpus: Corpus) -> Corpus:
    """Infer where each Senseval-2 verb instance comes from, which the task's files do not say."""
    files = (path.read_text("latin-1") for path in (nltk_corpus("brown")).glob("c[a-r][0-9][0-9]"))
    brown = {gram for text in files for gram in _six_grams(re.sub(r"/[^\s/]+(?=\s|$)", "", text))}

    def source(instance: Instance) -> str:
        grams = list(_six_grams(instance.text))
        if sum(gram in brown for gram in grams) > _BROWN_SHARE * len(grams):
            return "brown"
        # A BNC context is one line; in the treebank's, the target's sentence has a line of its own.
        return "wsj" if "\n" in instance.text else "bnc"

    return corpus.holding(
        replace(instance, metadata={**instance.metadata, "source": source(instance)}) for instance in corpus
    )


def replicate(experiment: Experiment) -> Json:
    """The test corpus must have been through `with_sources`."""
    first = ablation.ablate(experiment, ablation.plan(experiment.settings, "table1"))
    second = robustness.robustness(experiment, "source", ["wsj"], ["difficulty", "features"])
    return first | second | {"kind": "replicate", "published": PUBLISHED}
