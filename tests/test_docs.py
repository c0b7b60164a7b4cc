"""The docs' examples run as written."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

DOCS = Path(__file__).parent.parent / "docs"


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert found
    return "".join(found)


@pytest.fixture
def checkout(tmp_path, examples):
    shutil.copytree(examples, tmp_path / "data" / "examples")
    return tmp_path


def correct(workbook):
    """What the tutorial asks its reader to do in the workbook."""
    book = openpyxl.load_workbook(workbook)
    heading, *lines = book.active.rows
    rows = [{name.value: cell for name, cell in zip(heading, line, strict=True)} for line in lines]
    scar, goats, *others = sorted(rows, key=lambda row: row["fit"].value)
    assert "scar" in scar["sentence"].value
    assert "goats" in goats["sentence"].value
    scar["sense"].value = "extend"
    for row in others:
        row["correct?"].value = "yes"
    book.save(workbook)


def test_the_tutorial(cli, checkout):
    outputs = ""
    for line in blocks("tutorial.md", "bash").splitlines():
        outputs += cli(*shlex.split(line)[1:])
        if line.startswith("verbwsd predict"):
            correct(checkout / "data/lines.xlsx")
    assert "kept[retain] the ticket" in outputs
    assert "crack ran[extend] from" in outputs
    assert "dropped[publish] her new record, and I dropped[drop.v.01] my phone" in outputs


@pytest.mark.parametrize("page", ["api.md", "architecture.md"])
def test_python_examples(checkout, page):
    subprocess.run([sys.executable, "-c", blocks(page, "python")], cwd=checkout, check=True)


@pytest.mark.parametrize("page", [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_readmes_tagging_example(cli):
    command, output = blocks("../README.md", "console").splitlines()
    assert cli(*shlex.split(command)[2:]).strip() == output
