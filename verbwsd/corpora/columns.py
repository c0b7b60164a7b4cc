"""Which column of a table plays which role."""

import re
from collections.abc import Mapping, Sequence

from verbwsd.corpora.delimited import HeaderScore
from verbwsd.corpora.grids import Grid
from verbwsd.errors import InputError, preview, unknown_name

# Per role: names that clearly mean it, then names that mean it when no clearer one is there.
Names = Mapping[str, tuple[str, ...]]
CORPUS_COLUMNS: Names = {
    "text": (
        "text sentence",
        "context example examplesentence sentences sent utterance citation concordance tokens",
        "data words content",
    ),
    "sense": (
        "sense senses senseid sensekey senselabel accept",
        "label labels gold meaning roleset answer synset class tag",
        "cats choice choices",
    ),
    "lemma": ("lemma verblemma targetlemma", "verb predicate lexeme headword lexelt"),
    "word": ("word form wordform targetword verbform", "target token surface keyword kwic node hit queryitem"),
    "start": ("start charstart startchar startoffset targetstart", "begin offset"),
    "end": ("end charend endchar endoffset targetend", ""),
    "index": ("tokenindex targetindex wordindex verbindex tokenposition targetidx tokenidx", "index position idx"),
    "left": ("left leftcontext contextbefore", "before pre"),
    "right": ("right rightcontext contextafter", "after post"),
    "id": ("id instanceid", "instance"),
    "document": ("document documentid docid", "doc"),
    "pos": ("pos partofspeech", ""),
}


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def header_score(names: Names, chosen: Mapping[str, str]) -> HeaderScore:
    known = {name for tiers in names.values() for name in " ".join(tiers).split()} | set(
        map(plain_name, chosen.values())
    )
    return lambda cells: len(known.intersection(map(plain_name, cells)))


def assign_roles(grid: Grid, names: Names, chosen: Mapping[str, str]) -> dict[str, int]:
    """The column of each role. The user's choices come first; an empty choice leaves a role unfilled."""
    header = [plain_name(name) for name in grid.header]
    roles = {}
    for role, name in chosen.items():
        if role not in names:
            raise unknown_name("column role", role, names)
        if name and plain_name(name) not in header:
            raise InputError(f"{grid.source}: {unknown_name('column', name, filter(None, grid.header))}")
        if name:
            roles[role] = header.index(plain_name(name))
    for role, tiers in names.items():
        for tier in map(str.split, () if role in chosen else tiers):
            found = [at for at, name in enumerate(header) if name in tier and at not in roles.values()]
            if len(found) > 1 and role not in ("id", "document"):
                raise InputError(
                    f"{grid.source}: {' and '.join(repr(grid.header[at]) for at in found)} could each be the "
                    f"{role} column; pick one with --column {role}=NAME"
                )
            if found:
                roles[role] = found[0]
                break
    return roles


def require(grid: Grid, roles: Mapping[str, int], needed: Sequence[str]) -> None:
    for role in needed:
        if role not in roles:
            found = preview([repr(name[:40]) for name in grid.header if name], 12) or "nothing"
            raise InputError(
                f"{grid.source}: no {role} column; the header row has {found}. "
                f"Add a header row, or name the column with --column {role}=NAME"
            )


def records(grid: Grid, names: Names, needed: list[str]) -> list[tuple[dict[str, str], dict[str, str]]]:
    """Each row's cells by role, and its other cells by column name."""
    roles = assign_roles(grid, names, {})
    require(grid, roles, needed)
    found = []
    for number, row in grid.rows:
        if any(map(str.strip, row[len(grid.header) :])):
            raise InputError(f"{grid.source}, {grid.unit} {number}: more cells than the header has")
        row = [cell.strip() for cell in row] + [""] * len(grid.header)
        others = {name: row[at] for at, name in enumerate(grid.header) if name and at not in roles.values()}
        found.append(({role: row[at] for role, at in roles.items()}, others))
    return found
