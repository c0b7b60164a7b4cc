"""Instances to a feature table: run the steps that the groups need, and no others, in parallel."""

import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import or_

import numpy as np

from verbwsd.encoders import pretrained
from verbwsd.encoders.base import Place
from verbwsd.encoders.networks import load_network
from verbwsd.encoders.words import split_words
from verbwsd.features.contextual import STUDENT, TEACHER, encoder_vectors
from verbwsd.features.group import SPACY, Group, Need
from verbwsd.features.table import FeatureTable, Wording, stack
from verbwsd.features.target import Site, Target, sites_of, targets_at
from verbwsd.instances import Instance
from verbwsd.lexicon import wordnet
from verbwsd.overlap import FINGERPRINTS, fingerprints
from verbwsd.parallel import Runtime, batches, pools, tapering, without_collector
from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.parser import Parser
from verbwsd.progress import log
from verbwsd.storage import Array

_CHUNK = 400  # instances
_JOINED_CHUNKS = 25
_LARGE = 20_000  # instances; after so many, the workers' parsers are not worth their memory


@dataclass(frozen=True)
class Extractor:
    """Holds the groups themselves, not their names, so that a user's own reach the workers."""

    groups: tuple[Group, ...]
    parser: Parser
    encoder: str = TEACHER
    network: str = STUDENT
    role: str | None = None

    @property
    def needs(self) -> Need:
        return reduce(or_, (group.needs for group in self.groups if group.family != "switches"), Need.NOTHING)

    @property
    def networks(self) -> list[str]:
        """The sense networks that run."""
        small = [self.network] if Need.NETWORK in self.needs else []
        return list(dict.fromkeys(small + [TEACHER] * (Need.ENCODER in self.needs and self.encoder == TEACHER)))

    @property
    def has_large_encoder(self) -> bool:
        """Whether a network runs that may be on a GPU, and is too large for a copy in every worker."""
        return Need.ENCODER in self.needs or any(name != STUDENT for name in self.networks)

    def prepare(self) -> dict[str, str]:
        """Fetch and compile resources here, where a progress bar shows and an error is the user's to read.

        Returns:
            The record of what makes the features: each step, with what identifies its installed version.
        """
        makers: dict[str, str] = {}
        for name in self.networks:
            network = load_network(name)
            makers |= {f"weights of {name}": network.weights, f"network {name}": network.identity}
        if Need.ENCODER in self.needs and self.encoder != TEACHER:
            makers["encoder"] = pretrained.identity(self.encoder)
        if self.needs & SPACY:
            makers |= {**self.parser.prepare(), "wordnet": wordnet.version()}
        return makers

    def saw(self, marks: Array) -> Array:
        """For each target's fingerprints in `marks`, whether a network that runs was trained on its label."""
        seen = [load_network(name).saw(marks) for name in self.networks]
        return np.asarray(np.any([np.zeros(len(marks), bool), *seen], axis=0))

    def targets(self, sites: Sequence[Site], parsed: dict[str, Analysis] | None = None) -> list[Target]:
        return targets_at(sites, self.parser, {group.name for group in self.groups}, parsed)

    def table_at(
        self, sites: Sequence[Site], table: FeatureTable | None = None, parsed: dict[str, Analysis] | None = None
    ) -> tuple[FeatureTable, list[Target]]:
        """The features at `sites`, in this process, and their targets if there was a parse.

        `table` and `parsed` hold what is known already: a pass that found the verbs, and analyses.
        """
        table = table or start_table(sites, bool(self.networks))
        targets = self.targets(sites, parsed) if self.needs & SPACY else []
        if targets:
            table.fill(targets, self.groups, self.role)
        self.add_vectors(table, sites)
        return table, targets

    def add_vectors(self, table: FeatureTable, sites: Sequence[Site]) -> None:
        """Run the networks and the encoder whose vectors `table` lacks."""
        for name in self.networks:
            if name not in table.vectors:
                table.vectors[name] = _network_vectors(name, sites, self.parser.cache)
        for group in self.groups:
            if group.dense and not group.extract and group.name not in table.dense:
                source = self.network if group.needs is Need.NETWORK else self.encoder
                frozen = source not in table.vectors
                vectors = (
                    encoder_vectors(source, sites, use_cache=self.parser.cache) if frozen else table.vectors[source]
                )
                table.dense[group.name] = group.weight * vectors

    def extract(self, instances: Sequence[Instance], runtime: Runtime) -> FeatureTable:
        return extract_together([self], instances, runtime)[0]


def start_table(sites: Sequence[Site], with_words: bool) -> FeatureTable:
    """A table of `sites` that has no features yet."""
    marks = np.array([fingerprints(site.sentence, site.offset) for site in sites], np.uint64).reshape(-1, FINGERPRINTS)
    wordings = [Wording()] * len(sites)
    if with_words:
        split = {sentence: split_words(sentence) for sentence in {site.sentence for site in sites}}
        wordings = [_wording(*split[site.sentence], site.offset) for site in sites]
    return FeatureTable(marks, wordings, [{}] * len(sites))


def _wording(words: list[str], spans: list[tuple[int, int]], offset: int) -> Wording:
    words[:] = map(sys.intern, words)  # A table holds every sentence, but each word once.
    return Wording(words, min(bisect_right(spans, offset, key=lambda span: span[1]), len(words) - 1))


def _network_vectors(name: str, sites: Sequence[Site], cache: bool) -> Array:
    places = [Place(site.sentence, site.offset) for site in sites]
    return load_network(name).vectors(places, cache=cache).astype(np.float16)


def extract_together(
    extractors: Sequence[Extractor], instances: Sequence[Instance], runtime: Runtime
) -> list[FeatureTable]:
    """A table of `instances` for each of `extractors`, from one pass over the text."""
    for extractor in extractors:
        extractor.prepare()
    if not instances:
        return [start_table([], False) for _ in extractors]
    chunks = runtime.map(partial(_extract_chunk, extractors), tapering(instances, _CHUNK), "Reading")
    # Joined as they come, since the memory of many small arrays is not given back to the system.
    joined = (list(map(stack, zip(*some, strict=True))) for some in batches(chunks, _JOINED_CHUNKS))
    parts = list(zip(*joined, strict=True))
    if len(instances) >= _LARGE:
        pools.release()
    tables = [stack(parts.pop(0)) for _ in extractors]
    if extractors[0].parser.gives_trees and (unparsed := int(np.sum(tables[0].measures.get("projected", 0)))):
        log.warning("benepar could not parse the sentences of %d instances; they got projected trees", unparsed)
    # A large encoder runs here, so that there is one copy of it however many workers there are.
    sites = sites_of(instances) if any(extractor.has_large_encoder for extractor in extractors) else []
    vectors: dict[str, Array] = {}
    encoded: dict[tuple[str, str], Array] = {}
    for extractor, table in zip(extractors, tables, strict=True):
        table.vectors = vectors = table.vectors | vectors
        sources = {"network": extractor.network, "encoder": extractor.encoder}
        table.dense |= {name: block for (name, source), block in encoded.items() if sources[name] == source}
        extractor.add_vectors(table, sites)
        encoded |= {(name, source): table.dense[name] for name, source in sources.items() if name in table.dense}
    return tables


@without_collector()
def _extract_chunk(extractors: Sequence[Extractor], instances: Sequence[Instance]) -> list[FeatureTable]:
    sites = sites_of(instances)
    blank = start_table(sites, any(extractor.networks for extractor in extractors))
    if any(STUDENT in extractor.networks for extractor in extractors):
        blank.vectors[STUDENT] = _network_vectors(STUDENT, sites, extractors[0].parser.cache)
    parses: dict[Parser, dict[str, Analysis]] = defaultdict(dict)
    tables: list[FeatureTable] = []
    firsts: dict[Parser, FeatureTable] = {}
    for extractor in extractors:
        tables.append(table := replace(blank, sparse={}, dense={}, measures={}))
        if extractor.needs & SPACY:
            targets = extractor.targets(sites, parses[extractor.parser])
            table.fill(targets, extractor.groups, extractor.role, firsts.get(extractor.parser))
            firsts.setdefault(extractor.parser, table)
            table.measures = {
                "length": np.array([len(target.analysis.words) for target in targets]),
                "subject-distance": np.array(list(map(_subject_distance, targets))),
                "projected": np.array([target.analysis.brackets is None for target in targets]),
            }
    return tables


def _subject_distance(target: Target) -> int:
    """A subject that cannot be found counts as a whole sentence away."""
    subject = target.argument("subj")
    return len(target.analysis.words) if subject is None else abs(target.token - subject)
