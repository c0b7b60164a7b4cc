"""Mix each sense's vector, and weigh its prior, so that the probabilities are right on the dev sets."""

from collections import Counter

import torch
from torch import Tensor
from torch.nn import functional

from recipes.network.questions import NEVER, Questions, asked_in, calibration_error, priors
from recipes.network.records import Prepared
from recipes.network.settings import INVENTORIES
from recipes.network.transformer import DEVICE
from verbwsd.instances import head_word
from verbwsd.progress import log

# Each dev set's share of the loss, by source and inventory. VerbNet's labels here are made from links.
_SHARES = {
    ("semcor", 0): 0.45,
    ("semeval2007", 0): 0.2,
    ("masc", 0): 0.2,
    ("ewt", 1): 0.15,
    ("ewt", 2): 0.03,
    ("semcor", 2): 0.02,
}


class Calibration(torch.nn.Module):
    def __init__(self, prepared: Prepared) -> None:
        super().__init__()
        meanings, asked = prepared.meanings, asked_in(prepared.dev)
        self.counts, prior = (part.to(DEVICE) for part in priors(prepared))
        self.inventories, ranks = torch.tensor([(m.inventory, m.rank) for m in meanings], device=DEVICE).T
        self.ranks = ranks
        self.features = torch.stack([prior, -ranks.log1p(), self.counts / (self.counts + 2)], 1)
        self.questions = Questions.of([question for _, question in asked]).to(DEVICE)
        self.sets = [(sentence.source, meanings[question.gold[0]].inventory) for sentence, question in asked]
        # A few verbs make up much of any corpus, and would decide for all.
        verbs = [
            (name, head_word(meanings[question.gold[0]].entry))
            for name, (_, question) in zip(self.sets, asked, strict=True)
        ]
        uses, totals = Counter(verbs), Counter()
        for (name, _), times in uses.items():
            totals[name] += min(times, 100)
        weights = [_SHARES.get(verb[0], 0) * min(1, 100 / uses[verb]) / totals[verb[0]] for verb in verbs]
        self.weights = torch.tensor(weights, device=DEVICE)
        entries = {entry: number for number, entry in enumerate({meaning.entry for meaning in meanings})}
        self.entries = torch.tensor([entries[meaning.entry] for meaning in meanings], device=DEVICE)

        self.log_scale = torch.nn.Parameter(torch.tensor(15.0).log())
        self.kind_biases = torch.nn.Parameter(torch.zeros(2))
        self.bias_weights = torch.nn.Parameter(torch.tensor([[0.5, 0.0, 0.0]] * len(INVENTORIES)))
        self.mix = torch.nn.Parameter(torch.full((len(INVENTORIES), 3), 0.1))
        self.to(DEVICE)

    def biases(self) -> Tensor:
        return (self.features * self.bias_weights[self.inventories]).sum(1)

    def table(self, definitions: Tensor, further: Tensor | None) -> Tensor:
        """`further` is senses by three by dimensions."""
        if further is None:
            return definitions
        return functional.normalize(definitions + (self.mix[self.inventories, :, None] * further).sum(1), dim=1)

    def logits(self, cosines: Tensor) -> Tensor:
        candidates = self.questions.candidates
        biases = (self.features[candidates] * self.bias_weights[self.inventories[candidates[:, :1]]]).sum(2)
        logits = self.log_scale.exp() * cosines + biases + self.questions.by_kind(self.kind_biases)
        return logits.masked_fill(candidates < 0, NEVER)

    def fit(self, vectors: Tensor, definitions: Tensor, further: Tensor | None = None) -> float:
        """Fit to the dev questions' `vectors`, and return the loss."""
        optimiser = torch.optim.LBFGS(self.parameters(), max_iter=40, line_search_fn="strong_wolfe")
        fixed = self.questions.cosines(vectors, definitions) if further is None else None

        def loss() -> Tensor:
            optimiser.zero_grad()
            cosines = self.questions.cosines(vectors, self.table(definitions, further)) if fixed is None else fixed
            total = self.weights @ self.questions.losses(self.logits(cosines)) + 1e-3 * self.mix.square().sum()
            total.backward()
            return total

        optimiser.step(loss)
        return loss().item()

    @torch.no_grad()
    def report(self, name: str, vectors: Tensor, table: Tensor) -> None:
        candidates, _, gold = self.questions
        cosines = self.questions.cosines(vectors, table)
        logits = self.logits(cosines)
        first_gold = candidates.gather(1, gold.int().argmax(1, keepdim=True))
        marked = logits.masked_fill(self.entries[candidates] != self.entries[first_gold], NEVER)
        confidence, answers = marked.softmax(1).max(1, keepdim=True)
        right, unmarked = gold.gather(1, answers)[:, 0], gold.gather(1, logits.argmax(1, keepdim=True))[:, 0]
        # How well the best cosine tells a whole entry from one that has lost the right sense.
        whole, without = (cosines.masked_fill(lost, -1).amax(1) for lost in (candidates < 0, gold | (candidates < 0)))
        log.info(
            "%s: scale %.1f, %s",
            name,
            self.log_scale.exp(),
            [
                part.data.double().cpu().numpy().round(2).tolist()
                for part in (self.kind_biases, self.bias_weights, self.mix)
            ],
        )
        for dev_set in _SHARES:
            own = torch.tensor([other == dev_set for other in self.sets], device=DEVICE)
            if not own.any():
                continue
            parts = own, own & (self.ranks[first_gold[:, 0]] > 0), own & (self.counts[first_gold[:, 0]] == 0)
            several = own & (without > -1)
            log.info(
                "  %s %s: %d verbs, right %.3f, not first %.3f, unseen %.3f; unmarked %.3f, ECE %.3f, fit AUC %.3f",
                dev_set[0], INVENTORIES[dev_set[1]], own.sum(), *(right[part].float().mean() for part in parts),
                unmarked[own].float().mean(), calibration_error(confidence[own, 0], right[own]),
                (whole[several, None] > without[several]).float().mean(),
            )  # fmt: skip
