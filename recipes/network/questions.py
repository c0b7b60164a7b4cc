"""Questions as tensors, the priors that they give, and how well some logits answer them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor

from recipes.network.packing import padded
from recipes.network.records import Prepared, Question, Sentence

NEVER = -1e4  # the logit of what is no candidate
_COUNTED = {"semcor": 1.0, "ewt": 1.0, "frames": 0.2, "classes": 0.2}  # what a label says of its sense's frequency


class Questions(NamedTuple):
    """Each is questions by candidates."""

    candidates: Tensor  # -1 after the last
    kinds: Tensor
    gold: Tensor

    @classmethod
    def of(cls, questions: Sequence[Question]) -> Self:
        candidates = padded([asked.candidates for asked in questions])
        gold = (candidates[..., None] == padded([asked.gold for asked in questions], -2)[:, None]).any(-1)
        return cls(candidates, padded([asked.kinds for asked in questions], 0), gold)

    def to(self, device: str) -> Self:
        return self._make(part.to(device, non_blocking=True) for part in self)

    def by_kind(self, biases: Tensor) -> Tensor:
        """Each candidate's bias, given one for each kind of phrase."""
        return sum((self.kinds == kind) * bias for kind, bias in enumerate(biases, 1))

    def losses(self, logits: Tensor) -> Tensor:
        """Minus the log of the probability that goes to any gold sense."""
        logits = logits.masked_fill(self.candidates < 0, NEVER)
        return logits.logsumexp(1) - logits.masked_fill(~self.gold, NEVER).logsumexp(1)

    def cosines(self, vectors: Tensor, table: Tensor) -> Tensor:
        asked, place = (self.candidates >= 0).nonzero(as_tuple=True)
        products = (vectors[asked] * table[self.candidates[asked, place]]).sum(1)
        return products.new_zeros(self.candidates.shape).index_put((asked, place), products)


def asked_in(sentences: Sequence[Sentence]) -> list[tuple[Sentence, Question]]:
    return [(sentence, asked) for sentence in sentences for asked in sentence.questions]


def priors(prepared: Prepared) -> tuple[Tensor, Tensor]:
    """Each sense's count, and the log of how often it was right when it was offered."""
    right, offered = [0.0] * len(prepared.meanings), [0.0] * len(prepared.meanings)
    for sentence, asked in asked_in(prepared.train):
        if weight := _COUNTED.get(sentence.source):
            for row in asked.gold:
                right[row] += weight / len(asked.gold)
            for row in asked.candidates:
                offered[row] += weight
    siblings = Counter(meaning[:2] for meaning in prepared.meanings)
    choices = torch.tensor([siblings[meaning[:2]] + ("_" in meaning.entry) for meaning in prepared.meanings])
    counts = torch.tensor(right)
    return counts, ((counts + 0.5) / (torch.tensor(offered) + 0.5 * choices)).log()


def calibration_error(confidence: Tensor, right: Tensor) -> float:
    bins = (confidence * 10).long().clamp(max=9)
    return float(confidence.new_zeros(10).index_add(0, bins, confidence - right.float()).abs().sum() / len(right))
