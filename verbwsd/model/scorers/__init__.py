"""The scorers. A module here that defines a `Scorer` is part of every model that it has something to learn for."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from verbwsd.model.scores import Scorer


@cache
def scorer_types() -> dict[str, type[Scorer]]:
    """Every scorer, by name."""
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return {scorer.name: scorer for scorer in sorted(Scorer.__subclasses__(), key=lambda scorer: scorer.name)}
