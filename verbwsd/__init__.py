"""Learn which sense of an English verb a sentence uses."""

from importlib import import_module

import lazy_loader

# The names in __init__.pyi are imported on first use: spaCy loads this package at every start-up.
_public, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    return import_module("importlib.metadata").version(__name__) if name == "__version__" else _public(name)
