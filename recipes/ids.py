"""Compile the tables of ids in verbwsd/ready/ids. Their card, README.md there, says where each source is from.

Usage: python recipes/ids.py DATA WORDNET31

DATA holds `oewn/`, `propbank/` and `verbnet/`; WORDNET31 is WordNet 3.1's `index.sense`.
"""

import gzip
import hashlib
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from pathlib import Path
from typing import Any

from verbwsd.instances import head_word
from verbwsd.inventories.frame_files import Roleset, VerbClass, rolesets, verb_classes
from verbwsd.inventories.frame_texts import xml_files
from verbwsd.lexicon.lookup import Lookup, compile_lookup
from verbwsd.lexicon.morphology import stem_endings
from verbwsd.lexicon.shipped import FOLDER
from verbwsd.lexicon.wordnet_files import POS_OF_KEY, compile_wordnet
from verbwsd.resources.nltk_data import nltk_corpus
from verbwsd.storage import write_bundle

SHA256 = {
    "wordnet 3.0": "68b3a468cddfd8e92134b9b0624339a02a1b837159243c297c5f138a3d618392",
    "wordnet 3.1": "a09db263da96dbb3273064c60546530dee5927a2e5a39c90fb576cdbebbb1a22",
    "oewn/ili-map-pwn30.tab.gz": "f0c383e9c5316128514c1de6cdcc91758c0d801efddf044a623e0a7143f58675",
    "oewn/ili-map-pwn31.tab.gz": "569de970dc3820d8c9cba792946edba210af00b2ba51cc36632cf70a9a29af87",
    "oewn/wn30_verbs_to_oewn.tsv.gz": "8266949971d97d53d17fd809a3c694edaac28d05eb6566d65e2b20e375fd53c6",
    "propbank/ewt.train.jsonl.gz": "3f01cbbce907616ff248178799b08ce70446f7c9c0c3a78ed7e5add38c924940",
}
Counts = dict[str, dict[str, int]]  # by entry, then by id, commonest first
Senses = Mapping[str, list[list[Any]]]  # each WordNet verb's keys, synsets and counts


def main(data: Path, wordnet31: Path) -> None:
    folder = nltk_corpus("wordnet")
    paths = {name: data / name for name in SHA256} | {"wordnet 3.0": folder / "index.sense", "wordnet 3.1": wordnet31}
    for name, path in paths.items():
        if hashlib.sha256(path.read_bytes()).hexdigest() != SHA256[name]:
            sys.exit(f"{path}: is not the pinned {name}")

    keys = {row[0]: row[1] for row in rows(paths["wordnet 3.0"])}
    frames = list(rolesets(xml_files("PropBank", data / "propbank/frames.tar.gz")))
    classes = {found.id: found for found in verb_classes(xml_files("VerbNet", data / "verbnet/verbnet3.4.tar.gz"))}
    with gzip.open(paths["propbank/ewt.train.jsonl.gz"], "rt", encoding="utf-8") as lines:
        uses = Counter((row["lemma"], row["senses"][0]) for row in map(json.loads, lines) if is_main_verb(row))
    senses = write_wordnet(folder, sorted({key.partition("%")[0] for key in keys if "%2:" in key}), uses)
    key_links = write_propbank_and_verbnet(senses, frames, classes, uses)

    ili30, ili31 = (ili_by_synset(paths[f"oewn/ili-map-pwn{version}.tab.gz"]) for version in (30, 31))
    offset31 = {ili: synset[1:] for synset, ili in ili31.items()}
    oewn = {f"v{row[1][:8]}": row[3][:8] for row in rows(paths["oewn/wn30_verbs_to_oewn.tsv.gz"], "\t") if row[3]}
    synsets = {id: [ili, offset31.get(ili, ""), oewn.get(id, "")] for id, ili in ili30.items() if id[0] == "v"}
    keys31 = {row[0]: row[1] for row in rows(wordnet31)}
    write("links", keys=key_links, synsets=synsets, renamed=renamed_keys(keys, ili30, keys31, ili31))


def is_main_verb(row: Mapping[str, Any]) -> bool:
    """Universal Dependencies calls the copula an auxiliary, but we tag it."""
    return bool(row["upos"] == "VERB" or row["senses"] == ["be.01"])


def rows(path: Path, separator: str | None = None) -> list[list[str]]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line.split(separator) for line in content.decode().splitlines() if line.strip()]


def write(source: str, **tables: Mapping[str, Any]) -> None:
    arrays = {
        name: array for table, entries in tables.items() for name, array in compile_lookup(table, entries).items()
    }
    write_bundle(FOLDER / source, {}, arrays)
    (FOLDER / source / ".lock").unlink(missing_ok=True)
    print(source, {table: len(entries) for table, entries in tables.items()})


def phrases_by_verb(entries: Iterable[str]) -> dict[str, list[str]]:
    phrases = defaultdict(list)
    for entry in sorted(entries):
        if "_" in entry:
            phrases[head_word(entry)].append(entry)
    return phrases


def write_wordnet(folder: Path, verbs: list[str], uses: Counter[tuple[str, str]]) -> Senses:
    arrays = compile_wordnet(folder)[1]
    all_senses, synsets, ids = (Lookup(name, arrays) for name in ("senses", "synsets", "ids"))
    senses = {verb: all_senses.get(f"{verb}|v") for verb in verbs}
    irregular: dict[str, list[str]] = defaultdict(list)
    for form, *lemmas in rows(folder / "verb.exc"):
        irregular[f"{form}|v"] += lemmas
    write(
        "wordnet",
        senses={f"{verb}|v": found for verb, found in senses.items()},
        synsets={id: synsets.get(id)[:3] for id in ids.get("v")},
        irregular=irregular,
        usage=usage(all_senses, senses, uses),
        multiwords=phrases_by_verb(verbs),
        ids={"v": ids.get("v"), "lemmas": verbs},
        stems=stem_changes([verb for verb in verbs if verb.isalpha()], irregular),
    )
    return senses


def usage(all_senses: Lookup, senses: Senses, uses: Counter[tuple[str, str]]) -> dict[str, int]:
    """How common each verb is, to choose among the verbs that share a form."""
    counts = Counter({verb: sum(count + 1 for _, _, count in found) for verb, found in senses.items()})
    for (lemma, _), count in uses.items():
        counts[lemma] += 4 * count  # WordNet's concordances hold four times as many verbs.
    for verb in senses:
        # A verb that is made from a common noun is commoner today than counts from 1961 say.
        if f"{verb}e" in senses or (verb.endswith("e") and verb[:-1] in senses):
            counts[verb] += sum(count for _, _, count in all_senses.get(f"{verb}|n", ())) // 4
    return {verb: counts[verb] for verb in senses if "_" not in verb and counts[verb] > 1}


def stem_changes(verbs: list[str], irregular: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """What ends the lemma, by the last letters before "-ed" or "-ing": `ubb` gives `ub`, `ogl` gives `ogle`.

    Each value is the letters to drop and the letters to add, as most of WordNet's verbs with that ending have it.
    """
    votes: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for verb in verbs:
        if any(verb in irregular.get(f"{verb}{verb[-1]}{ending}|v", ()) for ending in ("ed", "ing")):
            stem, change = verb + verb[-1], (verb[-1], "")
        else:
            stem, change = verb.removesuffix("e"), ("", "e" if verb.endswith("e") else "")
        for ending in stem_endings(stem):
            votes[ending][change] += 1
    changes: dict[str, list[str]] = {}
    for ending in sorted(votes, key=lambda ending: (ending.islower(), len(ending))):
        shorter = stem_endings(ending) if ending.islower() else []
        usual = next(filter(None, map(changes.get, shorter)), ["", ""])
        (change, count), *_ = votes[ending].most_common()
        if count > votes[ending][usual[0], usual[1]] + 1:  # One verb is no pattern.
            changes[ending] = list(change)
    return changes


def ili_by_synset(path: Path) -> dict[str, str]:
    return {synset[-1].replace("s", "a") + synset[:8]: ili for ili, synset in rows(path)}


def renamed_keys(
    keys30: Mapping[str, str], ili30: Mapping[str, str], keys31: Mapping[str, str], ili31: Mapping[str, str]
) -> dict[str, str]:
    """The 3.0 key of each sense that has a new key in 3.1: the same lemma in the same concept."""

    def identity(key: str, offset: str, ili: Mapping[str, str]) -> tuple[str, str | None]:
        lemma, _, address = key.partition("%")
        return lemma, ili.get(POS_OF_KEY[address[0]] + offset)

    old = {identity(key, offset, ili30): key for key, offset in keys30.items()}
    new = {key: identity(key, offset, ili31) for key, offset in keys31.items() if key not in keys30}
    return {key: old[sense] for key, sense in new.items() if sense[1] and sense in old}


def with_other_spellings(table: dict[str, Any], senses: Senses) -> dict[str, Any]:
    """Give "realise" what "realize" has, where WordNet says that they are one verb."""

    def plain(entry: str) -> str:
        for british, american in (("is", "iz"), ("ys", "yz"), ("our", "or"), ("ll", "l"), ("-", "")):
            entry = entry.replace(british, american)
        return entry

    by_spelling = {plain(entry): entry for entry in table if entry in senses}
    variants = {}
    for verb, found in senses.items():
        other = by_spelling.get(plain(verb))
        if verb not in table and other and found[0][1] in [sense[1] for sense in senses[other]]:
            variants[verb] = table[other]
    return table | variants


def roleset_counts(senses: Senses, frames: list[Roleset], uses: Counter[tuple[str, str]]) -> Counts:
    verbs = {verb for roleset in frames for verb in roleset.verbs}
    listed = defaultdict(list)
    for roleset in frames:
        entries = roleset.verbs or [idiom for idiom in roleset.idioms if "_" in idiom and head_word(idiom) in verbs]
        for entry in entries:
            # Beside its verb, a phrasal alias would offer the same answer twice.
            if re.fullmatch(r"[a-z][\w'-]*", entry) and (head_word(entry) == entry or head_word(entry) not in entries):
                listed[entry].append(roleset.id)
    listed = defaultdict(list, {entry: list(ids) for entry, ids in with_other_spellings(listed, senses).items()})
    offered = {(head_word(entry), id) for entry, ids in listed.items() for id in ids}
    defined = {roleset.id for roleset in frames}
    for (lemma, id), count in uses.items():
        # The annotators also gave a verb the roleset of its noun or adjective. Once, or far off, it may be a slip.
        # Most frames do not list their verb's use as a light verb.
        is_related = lemma[:2] == id[:2] and lemma[-1].isalpha() and (count > 1 or lemma == id.rpartition(".")[0])
        if (lemma, id) not in offered and is_related and (id in defined or id.endswith(".LV")):
            listed[lemma].append(id)
    counts: Counter[str] = Counter()
    for (_, id), count in uses.items():
        counts[id] += count
    return {
        entry: {id: counts[id] for id in sorted(set(ids), key=lambda id: (-counts[id], id.rpartition(".")[2], id))}
        for entry, ids in sorted(listed.items())
    }


def write_propbank_and_verbnet(
    senses: Senses, frames: list[Roleset], classes: Mapping[str, VerbClass], uses: Counter[tuple[str, str]]
) -> dict[str, list[list[str]]]:
    """Write both inventories' tables. Returns the rolesets and classes of each WordNet key."""
    counts, rolesets_by_id = roleset_counts(senses, frames, uses), {roleset.id: roleset for roleset in frames}
    key_counts = {key: count for found in senses.values() for key, _, count in found}
    members = class_members(senses, classes, key_counts)
    propbank: dict[str, list[list[Any]]] = {}
    verbnet: dict[str, list[list[Any]]] = {}
    key_links: dict[str, list[list[str]]] = defaultdict(lambda: [[], []])
    for entry in sorted({*counts, *members}):
        own_counts, keys_in = counts.get(entry, {}), dict(members.get(entry, {}))
        classes_of = {id: linked_classes(rolesets_by_id.get(id), keys_in, classes) for id in own_counts}
        keys_in = {id: [] for ids in classes_of.values() for id in ids} | keys_in
        # No corpus that may be shipped has classes, so a roleset's uses are shared as WordNet's counts suggest.
        weights = {id: 1 + sum(key_counts[key] for key in keys) for id, keys in keys_in.items()}
        shares: dict[str, float] = dict.fromkeys(keys_in, 0)
        for roleset, ids in classes_of.items():
            ids.sort(key=lambda id: -weights[id])
            for id in ids:
                shares[id] += own_counts[roleset] * weights[id] / sum(map(weights.__getitem__, ids))
        for id in sorted(keys_in, key=lambda id: (-shares[id], -weights[id])):
            linked = [roleset for roleset, ids in classes_of.items() if id in ids]
            verbnet.setdefault(entry, []).append([id, round(shares[id]), classes[id].top, keys_in[id], linked])
            for key in keys_in[id]:
                for known, new in zip(key_links[key], (linked, [id]), strict=True):
                    known += [link for link in new if link not in known]
        keys = [key for key, _, _ in senses.get(entry, ())]
        for key in keys if len(own_counts) == 1 else ():  # PropBank has no other answer for this verb.
            key_links[key][0] = list(own_counts)
        for id, count in own_counts.items():
            linked = [key for key in keys if key in key_links and id in key_links[key][0]]
            propbank.setdefault(entry, []).append([id, count, None, linked, classes_of[id]])
    for source, table in (("propbank", propbank), ("verbnet", verbnet)):
        write(source, senses=table, phrases=phrases_by_verb(table), ids={"entries": list(table)})
    return key_links


def class_members(
    senses: Senses, classes: Mapping[str, VerbClass], known_keys: Container[str]
) -> dict[str, dict[str, list[str]]]:
    """Each entry's classes, with the WordNet keys that it has in each."""
    members: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for verb_class in classes.values():
        for entry, keys in verb_class.members.items():
            members[spaced(entry, senses)][verb_class.id] = [key for key in dict.fromkeys(keys) if key in known_keys]
    return with_other_spellings(members, senses)


def linked_classes(roleset: Roleset | None, own: Collection[str], classes: Mapping[str, VerbClass]) -> list[str]:
    """A roleset's classes, for a verb that is a member of the classes `own`.

    The links to VerbNet 3.4 have gaps, so a link to 3.3 counts while the verb is still in that class.
    """
    if roleset is None:
        return []
    current, found = existing(roleset.classes, classes), []
    for link in [*current, *existing(roleset.older_classes, classes)]:
        # A link may name a class where the verb is a member of its subclass, or the other way round.
        related = [id for id in own if classes[id].top == classes[link].top]
        if related:
            found += [link] if link in related else related
        elif link in current or not current:
            found.append(link)
    return list(dict.fromkeys(found))


def existing(links: list[str], classes: Mapping[str, VerbClass]) -> list[str]:
    """A link to a subclass that VerbNet no longer has goes to the nearest class above it."""
    lineages = ([link.rsplit("-", cut)[0] for cut in range(link.count("-"))] for link in links)
    return list(dict.fromkeys(filter(None, (next(filter(classes.get, lineage), None) for lineage in lineages))))


def spaced(entry: str, senses: Senses) -> str:
    """VerbNet writes a few phrasal verbs with a hyphen."""
    return phrase if entry not in senses and (phrase := entry.replace("-", "_")) in senses else entry


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
