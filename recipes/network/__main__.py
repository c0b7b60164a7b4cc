"""Train the networks in verbwsd/ready. Run it again after an interruption, and it goes on from its last checkpoint.

Usage: python -m recipes.network DATA WORK [--output FOLDER] [--set NAME=VALUE ...]
"""

import argparse
import logging
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from torch import Tensor

from recipes.network.distil import distil
from recipes.network.export import Export
from recipes.network.finder import fit_finder, labelled_states
from recipes.network.lessons import lessons
from recipes.network.networks import Finder, Student, Teacher
from recipes.network.records import Prepared
from recipes.network.schedule import load, save
from recipes.network.settings import Settings
from recipes.network.tabulate import tabulate
from recipes.network.teach import teach
from recipes.network.transformer import DEVICE
from verbwsd.encoders.weights import READY
from verbwsd.errors import VerbWSDError


def make(data: Path, work: Path, output: Path, settings: Settings) -> None:
    work.mkdir(parents=True, exist_ok=True)
    if not (work / "prepared.json.gz").exists():
        from recipes.network.prepare import prepare

        prepare(data, work).save(work / "prepared.json.gz")
    prepared = Prepared.load(work / "prepared.json.gz")

    def stage(name: str, run: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
        if not (path := work / f"{name}.pt").exists():
            save(path, run())
        return load(path)

    @cache
    def teacher() -> Teacher:
        network = Teacher(settings)
        network.load_state_dict(adapters)
        return network.to(DEVICE).eval()

    def distilled() -> dict[str, Tensor]:
        return distil(list(lessons(teacher(), prepared, settings, work)), tables["learned"], prepared, settings, work)

    adapters = stage("teacher", lambda: teach(prepared, settings, work))
    tables = stage("tables", lambda: tabulate(teacher(), prepared, settings))
    export = Export(prepared, tables, settings, output)
    export.teacher(adapters)
    student = Student(settings).to(DEVICE).eval()
    student.load_state_dict(stage("student", distilled))
    finder = Finder(2 * student.words.shape[1])
    finder.load_state_dict(stage("finder", lambda: fit_finder(*labelled_states(student, prepared, settings))))
    export.student(student, finder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the corpora that docs/models.md lists")
    parser.add_argument("work", type=Path, help="a folder for checkpoints")
    parser.add_argument("--output", type=Path, default=READY)
    parser.add_argument("--set", nargs="*", default=[], metavar="NAME=VALUE", help="see settings.py")
    given = parser.parse_args()
    try:
        changes = dict(change.split("=", 1) for change in given.set)
        settings = Settings(**{name: type(getattr(Settings, name))(value) for name, value in changes.items()})
    except (AttributeError, ValueError) as error:
        parser.error(f"--set: {error}")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("verbwsd").setLevel(logging.INFO)
    try:
        make(given.data, given.work, given.output, settings)
    except VerbWSDError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
