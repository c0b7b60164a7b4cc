"""The docs' examples run as written."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tomllib
from contextlib import ExitStack, contextmanager
from pathlib import Path

import openpyxl
import pytest
import requests

DOCS = Path(__file__).parent.parent / "docs"
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]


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


@pytest.mark.parametrize("page", ["api.md", "architecture.md", "inventories.md"])
def test_python_examples(checkout, page):
    subprocess.run([sys.executable, "-c", blocks(page, "python")], cwd=checkout, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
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


def test_the_readmes_first_command(cli, tmp_path):
    """CI runs the part that installs."""
    command = blocks("../README.md", "bash").splitlines()[0].rpartition(" && ")[2]
    assert {"call", "keep", "leave", "run", "serve"} <= set(re.findall(r"(?m)^\w+", cli(*command.split()[1:])))
    assert (tmp_path / "models/demo/manifest.json").exists()


def commands(page):
    return [shlex.split(line, comments=True) for line in blocks(page, "bash").splitlines()]


@contextmanager
def started(command, until, **options):
    """A program that runs until it is stopped, and the line of its log that says it is ready."""
    with subprocess.Popen([sys.executable, "-m", *command], stderr=subprocess.PIPE, text=True, **options) as program:
        try:
            yield next(line for line in program.stderr if until in line)
        finally:
            program.terminate()
            program.communicate()


def test_the_servers_commands(own_model, tmp_path):
    pytest.importorskip("fastapi", reason="the server extra is not installed")
    shutil.copytree(own_model.folder, tmp_path / "models/legal")
    served = []
    for command in commands("server.md"):
        with started([*command, "--port", "0"], "Serving", cwd=tmp_path) as line:
            served.append(requests.get(f"{line.split()[-1]}models", timeout=60).json()["models"])
    assert served == [["wordnet", "propbank", "verbnet"], ["wordnet", "legal"]]


def test_workers_that_have_only_the_package_write_the_same_shards(cli, write, examples, tmp_path):
    pytest.importorskip("distributed", reason="the dask extra is not installed")
    write("corpus/story.txt", (examples / "story.txt").read_text("utf-8"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    local, scheduler, worker, remote = (
        [word.replace("HOST:8786", f"127.0.0.1:{port}") for word in command] for command in commands("speed.md")
    )
    cli(*local[1:])
    expected = (tmp_path / "tagged").rename(tmp_path / "local").joinpath("part-000000.jsonl").read_text("utf-8")
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    bare = {"cwd": tmp_path, "env": os.environ | {"VERBWSD_HOME": str(tmp_path / "bare")}}
    with ExitStack() as running:
        running.enter_context(started([*scheduler, *loopback, "--port", port], "Scheduler at", **bare))
        running.enter_context(started([*worker, *loopback, "--nworkers", "1"], "Registered to", **bare))
        cli(*remote[1:])
    assert (tmp_path / "tagged/part-000000.jsonl").read_text("utf-8") == expected
    assert '"gloss": "direct or control' in expected
    assert not (tmp_path / "bare").exists()


@pytest.fixture
def plug_in(write, monkeypatch):
    """Installs a page's code under the entry point that the page declares."""

    def plug_in(page, code):
        ((group, entries),) = tomllib.loads(blocks(page, "toml"))["project"]["entry-points"].items()
        ((name, target),) = entries.items()
        write("site/own-1.dist-info/METADATA", "Name: own\nVersion: 1\n")
        write("site/own-1.dist-info/entry_points.txt", f"[{group}]\n{name} = {target}\n")
        monkeypatch.setenv("PYTHONPATH", str(write(f"site/{target.partition(':')[0]}.py", code).parent), os.pathsep)

    return plug_in


def test_the_family_as_a_plug_in(cli, plug_in):
    plug_in("architecture.md", blocks("architecture.md", "python").partition("verbwsd.register_family")[0])
    assert "negated" in cli("features", "She did not [run].", "--with", "negation")


def test_the_reader_as_a_plug_in(cli, plug_in, write):
    plug_in("formats.md", blocks("formats.md", "python"))
    summary = cli("inspect", write("lines.pairs", "manage => She [runs] a cafe.\nmove => He [ran] home."))
    assert re.search(r"(?m)^run +2 +2 ", summary)


def test_the_inventory_as_a_plug_in(cli, plug_in, write):
    plug_in("inventories.md", blocks("inventories.md", "python"))
    cli("train", write("a.csv", "text,sense\nWe [reduced] the cost.,lessen"), "--inventory", "kitchen", "-o", "model")
    assert "reduce[thicken]" in cli("tag", "--model", "model", "--text", "Boil and reduce the sauce until it is thick.")


def test_no_page_has_examples_that_no_test_runs():
    """Those of experiments.md run in test_latex.py, and the server's client in test_server.py."""
    found = {page.stem: set(re.findall(r"```(\w+)", page.read_text("utf-8"))) - {"text"} for page in PAGES}
    assert {page: languages for page, languages in found.items() if languages} == {
        "README": {"bash", "console"},
        "api": {"python"},
        "architecture": {"python", "toml"},
        "experiments": {"bash", "latex", "python"},
        "formats": {"python", "toml"},
        "inventories": {"python", "toml"},
        "server": {"bash", "python"},
        "speed": {"bash"},
        "tutorial": {"bash"},
    }
