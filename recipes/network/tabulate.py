"""The teacher's vector for every sense: its description's, mixed with its uses', its synset's and its relatives'."""

import torch
from torch import Tensor

from recipes.network.calibration import Calibration
from recipes.network.networks import Spelling, Teacher
from recipes.network.questions import asked_in
from recipes.network.records import Prepared
from recipes.network.settings import Settings
from recipes.network.styles import described
from recipes.network.teach import encoded, verb_vectors
from recipes.network.transformer import DEVICE
from verbwsd.progress import log


def tabulate(teacher: Teacher, prepared: Prepared, settings: Settings) -> dict[str, Tensor]:
    meanings, spelling = prepared.meanings, Spelling(settings)
    definitions = encoded(teacher, [spelling.for_teacher(described(meaning)) for meaning in meanings])
    uses = verb_vectors(teacher, spelling, prepared.train, 0)
    certain = [(asked.gold[0], at) for at, (_, asked) in enumerate(asked_in(prepared.train)) if len(asked.gold) == 1]
    related = [(row, other) for row, meaning in enumerate(meanings) for other in meaning.relatives]
    by_concept = _means(uses, [(meanings[row].concept, at) for row, at in certain], len(meanings), 2)
    further = [
        _means(uses, certain, len(meanings), 2),
        by_concept[[meaning.concept for meaning in meanings]],
        _means(definitions, related, len(meanings), 0.01),
    ]
    calibration, dev = Calibration(prepared), verb_vectors(teacher, spelling, prepared.dev, settings.reach)
    alone = verb_vectors(teacher, spelling, prepared.dev, 0)
    log.info("Dev loss with descriptions alone: %.4f", calibration.fit(dev, definitions))
    calibration.report("Descriptions alone", dev, definitions)
    log.info("Dev loss, mixed: %.4f", calibration.fit(dev, definitions, torch.stack(further, 1)))
    learned = calibration.table(definitions, torch.stack(further, 1)).detach()
    calibration.report("Teacher", dev, learned)
    calibration.report("Teacher without neighbours", alone, learned)
    return {"definitions": definitions.half(), "learned": learned.half(), "dev": dev.half()}


def _means(vectors: Tensor, pairs: list[tuple[int, int]], rows: int, shrinkage: float) -> Tensor:
    """For each row, the mean of the vectors paired with it, shrunk where they are few."""
    targets, sources = torch.tensor(pairs, device=DEVICE).T
    sums = vectors.new_zeros(rows, vectors.shape[1]).index_add(0, targets, vectors[sources])
    return sums / (targets.bincount(minlength=rows)[:, None] + shrinkage)
