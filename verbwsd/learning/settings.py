"""Presets, and the settings that a model is trained with."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from verbwsd.encoders import pretrained as encoders
from verbwsd.errors import InputError, unknown_name
from verbwsd.features.extraction import Extractor
from verbwsd.features.registry import GROUPS, expand, families_of
from verbwsd.parsing.parser import Parser, full_name
from verbwsd.resources.spacy_models import DEFAULT as DEFAULT_PARSER

Names = str | Iterable[str]
_SHARED = "topical,collocation,syntactic,hypernyms,subject-rules,verb-complements,entity-nouns,pronouns"
_DEFAULT = f"{_SHARED},noun-senses,noun-classes,ptree,dependency,vectors,background"
PRESETS = {"paper": f"{_SHARED},entities", "default": _DEFAULT, "neural": f"{_DEFAULT},encoder"}
# What the shared sense model reads when there is no encoder.
STATIC_CONTEXT = "vectors,frame,words,tags,voice,particles,prepositions,complements,noun-classes,arcs"


@dataclass(frozen=True)
class Settings:
    preset: str
    groups: tuple[str, ...]
    parser: str = DEFAULT_PARSER
    encoder: str = encoders.DEFAULT
    seed: int = 0
    dropout: float = 0.0  # the share of instances that are also trained on without their parse
    regularisation: float | None = None  # scikit-learn's C; None chooses it by cross-validation

    def changed(self, add: Names = (), without: Names = ()) -> "Settings":
        """Naming a single group wins over naming its family."""
        added, removed = expand(add), expand(without)
        if added and added == removed:
            raise InputError(f"{', '.join(sorted(added))}: cannot be both added and left out")
        chosen = (set(self.groups) - removed) | added if added < removed else (set(self.groups) | added) - removed
        if not families_of(chosen):
            raise InputError("no feature family is left")
        return replace(self, groups=tuple(name for name in GROUPS if name in chosen))

    def only(self, names: Names) -> "Settings":
        """Just these groups, with the switches as they are."""
        switches = tuple(name for name in self.groups if GROUPS[name].family == "switches")
        return replace(self, groups=switches).changed(add=names)

    @property
    def background_context(self) -> list[str]:
        """The groups that the shared sense model reads."""
        if "background" not in self.groups:
            return []
        return ["encoder"] if "encoder" in self.groups else sorted(expand(STATIC_CONTEXT))

    def extractor(self, cache: bool = True) -> Extractor:
        names = {*self.groups, *self.background_context}
        groups = tuple(group for group in GROUPS.values() if group.name in names)
        return Extractor(groups, Parser(self.parser, any(group.entities for group in groups), cache), self.encoder)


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
    preset = preset.lower()
    if preset not in PRESETS:
        raise unknown_name("preset", preset, PRESETS)
    if not 0 <= dropout <= 1:
        raise InputError(f"dropout must be between 0 and 1, not {dropout}")
    if not 0 <= seed < 2**32:
        raise InputError(f"the seed must be between 0 and {2**32 - 1}, not {seed}")
    if regularisation is not None and not regularisation > 0:
        raise InputError(f"regularisation must be above 0, not {regularisation}")
    names = full_name(parser or DEFAULT_PARSER), encoders.full_name(encoder or encoders.DEFAULT)
    settings = Settings(preset, (), *names, seed, dropout, regularisation).changed(PRESETS[preset])
    return settings.changed("encoder" if encoder else ()).changed(add, without)
