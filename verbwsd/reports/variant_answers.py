"""Each variant's answers, as a sheet that `score` and `compare` read both as answers and as a key."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from verbwsd.errors import InputError
from verbwsd.instances import Instance, Prediction
from verbwsd.reports import records
from verbwsd.storage import write_file


class AnswerFolder:
    def __init__(self, folder: Path, gloss: Callable[[str, str], str]) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: is a file; name a folder for the variants' answers")
        self._folder, self._gloss = folder, gloss
        self._taken: Counter[str] = Counter()

    def write(self, variant: str, instances: Sequence[Instance], runs: dict[int, list[Prediction]]) -> None:
        """Write `VARIANT.csv` or, with `runs` under several seeds, `VARIANT.seedN.csv`."""
        name = "-".join(re.findall(r"\w+", variant.lower()))[:80]
        self._taken[name] += 1
        name += f".{self._taken[name]}" if self._taken[name] > 1 else ""
        for seed, predictions in runs.items():
            path = self._folder / (f"{name}.seed{seed}.csv" if len(runs) > 1 else f"{name}.csv")
            write_file(path, records.answers(instances, predictions, self._gloss, "csv"))
