"""Compile WordNet's database files into tables.

NLTK 3.10's reader takes three times as long, leaves scraps of examples in definitions, and renames 2,007 adjectives.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verbwsd.lexicon.lookup import compile_lookup
from verbwsd.storage import Bundle

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
POS_OF_KEY = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


def compile_wordnet(folder: Path) -> Bundle:
    senses: dict[str, list[list[Any]]] = defaultdict(list)
    rows = sorted((line.split() for line in _lines(folder / "index.sense")), key=lambda row: int(row[2]))
    for key, offset, _, count in rows:
        lemma, _, address = key.partition("%")
        pos = POS_OF_KEY[address[0]]
        senses[f"{lemma}|{pos}"].append([key, pos + offset, int(count)])

    lexnames = [line.split()[1] for line in _lines(folder / "lexnames")]
    synsets: dict[str, list[Any]] = {}
    irregular: dict[str, list[str]] = defaultdict(list)
    for pos, file in FILES.items():
        for line in _lines(folder / f"data.{file}"):
            synset_id = pos + line[:8]
            lemmas, *rest = _synset(line, lexnames)
            rank = [sense[1] for sense in senses[f"{lemmas[0]}|{pos}"]].index(synset_id) + 1
            synsets[synset_id] = [f"{lemmas[0]}.{line[12]}.{rank:02}", lemmas, *rest]
        for form, *lemmas in map(str.split, _lines(folder / f"{file}.exc")):
            irregular[f"{form}|{pos}"] += lemmas

    version = re.search(r"WordNet (\d[\d.]*) Copyright", (folder / "data.adv").read_text("latin-1"))
    return {"version": version[1] if version else "unknown"}, {
        **compile_lookup("senses", senses),
        **compile_lookup("synsets", synsets),
        **compile_lookup("irregular", irregular),
        **compile_lookup("ids", {pos: [id for id in synsets if id[0] == pos] for pos in FILES}),
    }


def _lines(path: Path) -> Iterator[str]:
    return (line for line in path.read_text("latin-1").splitlines() if line and not line.startswith(" "))


def _synset(line: str, lexnames: list[str]) -> list[Any]:
    columns, _, gloss = line.partition("|")
    fields = columns.split()
    pointers_at = 4 + 2 * int(fields[3], 16)
    frames_at = pointers_at + 1 + 4 * int(fields[pointers_at])
    pointers = defaultdict(list)
    for at in range(pointers_at + 1, frames_at, 4):
        pointers[fields[at]].append(fields[at + 2].replace("s", "a") + fields[at + 1])
    return [
        [word.partition("(")[0].lower() for word in fields[4:pointers_at:2]],
        lexnames[int(fields[1])],
        re.sub(r'"[^"]*"[^;"]*', "", gloss).strip("; "),
        re.findall(r'"([^"]+)"', gloss),
        pointers,
        sorted({int(frame) for frame in fields[frames_at + 2 :: 3]}),
    ]
