"""Presets, and the settings that a model is trained with."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from verbwsd.encoders import pretrained
from verbwsd.errors import InputError, unknown_name
from verbwsd.features.contextual import STUDENT, TEACHER
from verbwsd.features.extraction import Extractor
from verbwsd.features.group import SPACY, Need
from verbwsd.features.registry import GROUPS, expand
from verbwsd.parsing.parser import Parser, full_name
from verbwsd.resources.spacy_models import DEFAULT as DEFAULT_PARSER

Names = str | Iterable[str]
_SHARED = "topical,collocation,syntactic,hypernyms,subject-rules,verb-complements,entity-nouns,pronouns"
_LINGUISTIC = f"{_SHARED},noun-senses,long-distance,get-passives,noun-classes,ptree,dependency,vectors"
PRESETS = {
    "paper": f"{_SHARED},entities",
    "linguistic": _LINGUISTIC,
    "default": f"{_LINGUISTIC},network,background",
    "neural": f"{_LINGUISTIC},network,background,encoder",
}


@dataclass(frozen=True)
class Settings:
    preset: str
    groups: tuple[str, ...]
    parser: str = DEFAULT_PARSER
    encoder: str = TEACHER  # or a frozen encoder's hub id or folder
    seed: int = 0
    dropout: float = 0.0  # the share of instances that are also trained on without their parse
    regularisation: float | None = None  # scikit-learn's C; None chooses it by cross-validation
    network: str = STUDENT

    def changed(self, add: Names = (), without: Names = ()) -> "Settings":
        """Naming a single group wins over naming its family."""
        added, removed = expand(add), expand(without)
        if added and added == removed:
            raise InputError(f"{', '.join(sorted(added))}: cannot be both added and left out")
        chosen = (set(self.groups) - removed) | added if added < removed else (set(self.groups) | added) - removed
        return replace(self, groups=tuple(name for name in GROUPS if name in chosen))

    def only(self, names: Names) -> "Settings":
        """Just these groups, with the switches as they are."""
        return replace(self, groups=self.switches).changed(add=names)

    @property
    def switches(self) -> tuple[str, ...]:
        return tuple(name for name in self.groups if GROUPS[name].family == "switches")

    @property
    def feature_groups(self) -> tuple[str, ...]:
        """The groups that the verbs' classifiers read."""
        return tuple(name for name in self.groups if GROUPS[name].has_features)

    @property
    def sense_network(self) -> str:
        """The network whose vectors the sense model reads: the best that runs."""
        return TEACHER if "encoder" in self.groups and self.encoder == TEACHER else self.network

    @cached_property
    def finds_phrases_by_words(self) -> bool:
        """Phrasal entries are found from the parse only where there is a parse and no network."""
        extractor = self.extractor()
        return bool(extractor.networks) or not extractor.needs & SPACY

    def extractor(self, cache: bool = True, groups: Iterable[str] | None = None) -> Extractor:
        """What extracts these settings' groups, or else `groups` under these settings' switches."""
        names = {*self.switches, *(self.groups if groups is None else groups)}
        if "background" in names and self.sense_network != self.network:
            names.add("encoder")
        chosen = tuple(group for group in GROUPS.values() if group.name in names)
        parser = Parser(self.parser, any(Need.ENTITIES in group.needs for group in chosen), cache)
        return Extractor(chosen, parser, self.encoder, self.network)


def choose_settings(
    preset: str = "default",
    *,
    add: Names = (),
    without: Names = (),
    parser: str | None = None,
    encoder: str | None = None,
    seed: int = 0,
    dropout: float = 0.0,
    regularisation: float | None = None,
) -> Settings:
    """Check a user's choices, which `verbwsd.train` describes, and turn them into settings."""
    preset = preset.lower()
    if preset not in PRESETS:
        raise unknown_name("preset", preset, PRESETS)
    if not 0 <= dropout <= 1:
        raise InputError(f"dropout must be between 0 and 1, not {dropout}")
    if not 0 <= seed < 2**32:
        raise InputError(f"the seed must be between 0 and {2**32 - 1}, not {seed}")
    if regularisation is not None and not regularisation > 0:
        raise InputError(f"regularisation must be above 0, not {regularisation}")
    frozen = encoder and pretrained.full_name(encoder)
    numbers = int(seed), float(dropout), regularisation and float(regularisation)  # NumPy's cannot be saved.
    settings = Settings(preset, (), full_name(parser or DEFAULT_PARSER), frozen or TEACHER, *numbers)
    return settings.changed(PRESETS[preset]).changed("encoder" if encoder else ()).changed(add, without)
