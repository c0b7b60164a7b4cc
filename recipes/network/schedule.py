"""The course of one training run: its learning rate, its checkpoints, and picking up where it stopped."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from recipes.network.transformer import DEVICE
from verbwsd.progress import log
from verbwsd.storage import atomic_file

_WARM_UP = 0.04
_SECONDS_BETWEEN_CHECKPOINTS = 180


def save(path: Path, content: Any) -> None:
    with atomic_file(path) as stream:
        torch.save(content, stream)


def load(path: Path, device: str = DEVICE) -> Any:
    return torch.load(path, device, weights_only=True)


class Schedule:
    """AdamW with a linear rise and fall, over `steps` or `seconds`, whichever end first."""

    def __init__(
        self, network: nn.Module, groups: list[dict[str, Any]], steps: int, seconds: float, path: Path
    ) -> None:
        self.network, self.steps, self.seconds, self.path = network, steps, seconds, path
        self.rates = [group["lr"] for group in groups]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=DEVICE == "cuda")
        self.step, self.spent, self._reports = 0, 0.0, 0
        if path.exists():
            weights, moments, self.step, self.spent = load(path)
            network.load_state_dict(weights)
            self.optimiser.load_state_dict(moments)
            log.info("Resuming from step %d", self.step)

    @property
    def progress(self) -> float:
        return max(self.step / self.steps, self.spent / self.seconds)

    def __iter__(self) -> Iterator[int]:
        began, saved = time.monotonic() - self.spent, self.spent
        while self.progress < 1:
            factor = min((self.progress + 1e-4) / _WARM_UP, (1 - self.progress) / (1 - _WARM_UP))
            for group, rate in zip(self.optimiser.param_groups, self.rates, strict=True):
                group["lr"] = rate * factor
            yield self.step
            self.step, self.spent = self.step + 1, time.monotonic() - began
            if self.spent > saved + _SECONDS_BETWEEN_CHECKPOINTS:
                save(self.path, (self.network.state_dict(), self.optimiser.state_dict(), self.step, self.spent))
                saved = self.spent
        log.info("%d steps in %.0f s", self.step, self.spent)

    def is_due(self, times: int) -> bool:
        """True so many `times` in a run, evenly."""
        before, self._reports = self._reports, int(self.progress * times)
        return self._reports > before

    def descend(self, loss: Tensor) -> None:
        loss.backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()
