"""Instances to a feature table, in parallel."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from verbwsd.encoders import pretrained as encoder
from verbwsd.features.encoder import encoder_vectors
from verbwsd.features.group import Group
from verbwsd.features.table import FeatureTable, stack, tabulate
from verbwsd.features.target import Site, Target, sites_of, targets_at
from verbwsd.instances import Instance
from verbwsd.lexicon import wordnet
from verbwsd.parallel import Runtime, batches, without_collector
from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.parser import Parser
from verbwsd.progress import log
from verbwsd.storage import Array

_CHUNK = 400  # Fixed, so that results do not depend on the number of workers.


@dataclass(frozen=True)
class Extractor:
    """Holds the groups themselves, not their names, so that a user's own reach the workers."""

    groups: tuple[Group, ...]
    parser: Parser
    encoder: str = encoder.DEFAULT
    role: str | None = None

    def prepare(self) -> None:
        """Fetch and compile resources here, where a progress bar shows and an error is the user's to read."""
        if any(group.name == "encoder" for group in self.groups):
            encoder.identity(self.encoder)
        self.parser.prepare()
        wordnet.version()

    def targets(self, sites: Sequence[Site], parsed: dict[str, Analysis] | None = None) -> list[Target]:
        return targets_at(sites, self.parser, {group.name for group in self.groups}, parsed)

    def add_encoder(self, table: FeatureTable, sites: Sequence[Site]) -> FeatureTable:
        for group in self.groups:
            if group.name == "encoder":
                table.dense[group.name] = group.weight * encoder_vectors(
                    self.encoder, sites, use_cache=self.parser.cache
                )
        return table

    def table_of(self, targets: Sequence[Target]) -> FeatureTable:
        return self.add_encoder(tabulate(targets, self.groups, self.role), [target.site for target in targets])

    def extract(self, instances: Sequence[Instance], runtime: Runtime) -> FeatureTable:
        return extract_together([self], instances, runtime)[0]


def extract_together(
    extractors: Sequence[Extractor], instances: Sequence[Instance], runtime: Runtime
) -> list[FeatureTable]:
    """A table for each extractor, from one pass over the text."""
    for extractor in extractors:
        extractor.prepare()
    chunks = runtime.map(partial(_extract_chunk, extractors), list(batches(instances, _CHUNK)), "Parsing")
    tables = list(map(stack, zip(*chunks, strict=True)))
    if extractors[0].parser.gives_trees and (unparsed := int(tables[0].measures["projected"].sum())):
        log.warning("benepar could not parse the sentences of %d instances; they got projected trees", unparsed)
    encoded: dict[str, Array] = {}  # No switch changes the encoder's vectors.
    for extractor, table in zip(extractors, tables, strict=True):
        if any(group.name == "encoder" for group in extractor.groups):
            if extractor.encoder not in encoded:
                encoded[extractor.encoder] = extractor.add_encoder(table, sites_of(instances)).dense["encoder"]
            table.dense["encoder"] = encoded[extractor.encoder]
    return tables


@without_collector()
def _extract_chunk(extractors: Sequence[Extractor], instances: Sequence[Instance]) -> list[FeatureTable]:
    sites = sites_of(instances)
    parses: dict[Parser, dict[str, Analysis]] = defaultdict(dict)
    tables: list[FeatureTable] = []
    firsts: dict[Parser, FeatureTable] = {}
    for extractor in extractors:
        targets = extractor.targets(sites, parses[extractor.parser])
        tables.append(table := tabulate(targets, extractor.groups, extractor.role, firsts.get(extractor.parser)))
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
