"""Train the student to give the teacher's roles and vectors."""

from pathlib import Path
from random import Random

import torch
from torch import Tensor

from recipes.network.lessons import Lesson
from recipes.network.networks import Student
from recipes.network.packing import Packed, padded
from recipes.network.questions import NEVER, priors
from recipes.network.records import Prepared
from recipes.network.schedule import Schedule
from recipes.network.settings import INVENTORIES, Settings
from recipes.network.transformer import DEVICE, PRECISION, Dense
from verbwsd.progress import log

_SCALE = 12.0  # softer than the teacher's own, so that the runners-up count
_INVENTORY_WEIGHTS = (1.0, 0.4, 0.2)
_ROUNDING_FROM = 0.88  # of the run


def distil(
    lessons: list[Lesson], table: Tensor, prepared: Prepared, settings: Settings, work: Path
) -> dict[str, Tensor]:
    torch.manual_seed(0)
    student, rate = Student(settings).to(DEVICE), settings.student_rate
    embeddings = [student.words, student.positions, student.shapes]
    others = [part for part in student.parameters() if all(part is not table for table in embeddings)]
    groups = [
        {"params": embeddings, "lr": 0.3 * rate, "weight_decay": 0.01},
        {"params": [part for part in others if part.ndim > 1], "lr": rate, "weight_decay": 0.05},
        {"params": [part for part in others if part.ndim < 2], "lr": rate, "weight_decay": 0},
    ]
    schedule = Schedule(student, groups, settings.student_steps, settings.student_seconds, work / "student.checkpoint")
    families = padded([*prepared.families.values(), []]).to(DEVICE)
    inventories = torch.tensor([*(meaning.inventory for meaning in prepared.meanings), -1], device=DEVICE)
    # By family, inventory and candidate: some of the prior, or no chance at all.
    is_offered = inventories[families][:, None] == torch.arange(len(INVENTORIES), device=DEVICE)[:, None]
    biases = torch.where(is_offered, 0.3 * priors(prepared)[1].to(DEVICE)[families][:, None], NEVER)
    weights = is_offered.any(2) * torch.tensor(_INVENTORY_WEIGHTS, device=DEVICE)
    table, order = table.to(PRECISION), []
    for step in schedule:
        order = order or Random(step).sample(lessons, len(lessons))
        lesson = order.pop()
        if schedule.progress >= _ROUNDING_FROM and not student.memory.rounds:
            for module in student.modules():
                if isinstance(module, Dense):
                    module.rounds = True
        roles, vectors = student(Packed._make(lesson["rows"].long()), lesson["queries"])
        roles, vectors = (
            roles.flatten(0, 1).index_select(0, lesson["words"]),
            vectors.flatten(0, 1).index_select(0, lesson["asked"]),
        )
        wanted, family = lesson["vectors"].float(), lesson["families"]
        cosines = (torch.stack([vectors, wanted], 1).to(PRECISION) @ table[families[family]].mT).float()
        own, taught = (_SCALE * cosines[:, :, None] + biases[family][:, None]).log_softmax(-1).unbind(1)
        taught = taught.detach()
        losses = {
            "senses": ((taught.exp() * (taught - own)).sum(2) * weights[family]).sum(1).mean(),
            "vectors": 3 * (1 - (vectors * wanted).sum(1)).mean(),
            "roles": -4 * (lesson["roles"] * roles).sum(1).mean(),
        }
        schedule.descend(sum(losses.values()))
        if schedule.is_due(10):
            log.info("Student, step %d: %s", step, {name: round(loss.item(), 3) for name, loss in losses.items()})
    return {name: weight.half() for name, weight in student.state_dict().items()}
