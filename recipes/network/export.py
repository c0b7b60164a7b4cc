"""Write the tables of senses, the teacher and the student as the package reads them."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from recipes.network.calibration import Calibration
from recipes.network.graph import student_graph
from recipes.network.networks import Finder, Student
from recipes.network.records import Prepared
from recipes.network.settings import INVENTORIES, REVISIONS, Settings
from recipes.network.transformer import ADAPTER_SCALE, DEVICE, vocabulary_of
from verbwsd.encoders import student as shipped
from verbwsd.encoders.base import Place
from verbwsd.encoders.onnx_graph import rounded
from verbwsd.encoders.phrases import KINDS
from verbwsd.encoders.teacher import ADAPTED
from verbwsd.encoders.weights import FORMAT, SENSES, read_weights, sense_hash
from verbwsd.lexicon.vectors import unit
from verbwsd.storage import Array, write_bundle

_LARGEST_IN_TABLES = 31  # Few distinct values compress well, and move a cosine by about 0.002.


class Export:
    def __init__(self, prepared: Prepared, tables: dict[str, Tensor], settings: Settings, folder: Path) -> None:
        self.prepared, self.tables, self.settings, self.folder = prepared, tables, settings, folder
        hashes = np.array([sense_hash(INVENTORIES[m.inventory], m.entry, m.id) for m in prepared.meanings], np.uint64)
        self.order = hashes.argsort()
        vectors = {name: rounded(tables[name], _LARGEST_IN_TABLES)[0] for name in ("learned", "definitions")}
        self.learned = torch.tensor(unit(vectors["learned"].astype(np.float32)), device=DEVICE)
        seen = np.array(prepared.seen, np.min_scalar_type(max(prepared.seen)))
        arrays = {name: array[self.order] for name, array in {"hashes": hashes, **vectors}.items()}
        self.senses = self._write(SENSES, {"held_out": prepared.held_out}, {**arrays, "seen": seen})

    def _write(self, kind: str, manifest: dict[str, Any], arrays: dict[str, Array]) -> str:
        write_bundle(self.folder / kind, {"format": FORMAT, "kind": kind, **manifest}, arrays)
        (self.folder / kind / ".lock").unlink(missing_ok=True)
        return str(read_weights(self.folder / kind)[0]["checksum"])

    def _write_calibrated(
        self, kind: str, manifest: dict[str, Any], arrays: dict[str, Array], dev: Tensor | None
    ) -> None:
        calibration = Calibration(self.prepared)
        if dev is not None:
            calibration.fit(dev, self.learned)
            calibration.report(kind, dev, self.learned)
        fitted = {
            "senses": self.senses,
            "scale": round(calibration.log_scale.exp().item(), 3),
            "phrase_biases": {
                kind: round(bias, 3) for kind, bias in zip(KINDS, calibration.kind_biases.tolist(), strict=True)
            },
        }
        biases = calibration.biases().detach().half().cpu().numpy()[self.order]
        self._write(kind, manifest | fitted, {**arrays, "biases": biases})

    def teacher(self, weights: dict[str, Tensor]) -> None:
        arrays = {}
        for name in ADAPTED:
            for side, factor in (("down", 1.0), ("up", ADAPTER_SCALE)):
                stacked = torch.stack(
                    [weights[f"layers.{at}.{name}.{side}"] for at in range(self.settings.teacher_layers)]
                )
                arrays[f"{name}_{side}"], arrays[f"{name}_{side}_steps"] = rounded(factor * stacked, 127)
        projection = weights["projection.weight"] / weights["spread"]
        bias = weights["projection.bias"] - projection @ weights["centre"]
        arrays["projection"] = torch.cat([projection, bias[:, None]], 1).cpu().numpy()
        encoder = (
            Settings.teacher_encoder if Path(self.settings.teacher_encoder).is_dir() else self.settings.teacher_encoder
        )
        manifest = {"encoder": encoder, "revision": REVISIONS[encoder]}
        self._write_calibrated("teacher", manifest, arrays, self.tables["dev"].float())

    def student(self, student: Student, finder: Finder) -> None:
        vocabulary = vocabulary_of(self.settings.student_encoder)
        arrays = {
            "graph": student_graph(student.cpu(), finder.cpu()),
            "vocabulary": np.frombuffer("\n".join(vocabulary).encode(), np.uint8),
        }
        # It is calibrated as it will run, in 8 bits.
        self._write_calibrated("student", {}, arrays, None)
        network = shipped.Student(self.folder / "student", *read_weights(self.folder / "student"))
        places = [
            Place(" ".join(sentence.words), sum(len(word) + 1 for word in sentence.words[: asked.token]))
            for sentence in self.prepared.dev
            for asked in sentence.questions
        ]
        self._write_calibrated("student", {}, arrays, torch.tensor(network.vectors(places), device=DEVICE))
