"""A bundle as a user's model: where it may be saved, and what to say when it cannot be opened."""

import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from verbwsd.errors import ModelError, VerbWSDError
from verbwsd.storage.bundles import (
    ARRAY_FILE,
    MANIFEST,
    Array,
    is_bundle_file,
    is_sealed,
    read_bundle,
    read_manifest,
    write_bundle,
)
from verbwsd.storage.files import partial_name

FORMAT = "verbwsd-model"
M = TypeVar("M")


def is_model(folder: Path) -> bool:
    """Whether the folder holds a model, whole or damaged. One whose manifest is spoilt is known by its arrays."""
    with suppress(OSError, ValueError):
        manifest = read_manifest(folder)
        if manifest.get("format") == FORMAT or is_sealed(manifest):
            return manifest.get("format") == FORMAT
    return folder.is_dir() and any(ARRAY_FILE.fullmatch(path.name) for path in folder.iterdir())


def check_destination(folder: Path) -> None:
    """A model may go where nothing is, into an empty folder, or over another model."""
    if not folder.exists():
        blocker = next(parent for parent in folder.absolute().parents if parent.exists())
        if not blocker.is_dir():
            raise ModelError(f"{folder}: cannot be made, because {blocker} is a file")
    elif not folder.is_dir() or not (all(map(is_bundle_file, folder.iterdir())) or is_model(folder)):
        raise ModelError(f"{folder}: exists and is not a verbwsd model; choose another name, or remove it")


def save_model(folder: Path, version: int, manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> str:
    """Save a model of format `version` whole or not at all, and return its checksum."""
    check_destination(folder)
    manifest = {"format": FORMAT, "format_version": version, **manifest}
    if not folder.exists():
        draft = partial_name(folder.resolve())
        try:
            checksum = write_bundle(draft, manifest, arrays)
            with suppress(OSError):  # Another save made the folder first; ours then replaces that model.
                draft.rename(folder.resolve())
                return checksum
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        check_destination(folder)
    return write_bundle(folder, manifest, arrays)


def open_model(folder: Path, newest: int, assemble: Callable[[dict[str, Any], dict[str, Array]], M]) -> M:
    """What `assemble` makes of the checked manifest and arrays of a model whose format is `newest` or older."""

    def refuse_newer(manifest: dict[str, Any]) -> None:
        if manifest.get("format") != FORMAT:
            raise ValueError(f"{MANIFEST} does not name the format")
        if manifest["format_version"] > newest:
            raise ModelError(
                f"{folder}: has model format {manifest['format_version']}, and this verbwsd reads formats up to "
                f"{newest}; upgrade it with git pull and pip install --upgrade ."
            )

    try:
        return assemble(*read_bundle(folder, refuse_newer))
    except (VerbWSDError, PermissionError):
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise _cannot_open(folder, error) from None


def _cannot_open(folder: Path, error: Exception) -> ModelError:
    has_manifest = (folder / MANIFEST).is_file()
    if is_model(folder):
        cause = error if has_manifest else f"{MANIFEST} is missing"
        return ModelError(
            f"{folder}: the model is damaged ({cause}); restore it from a copy, "
            f"or train it again with: verbwsd train CORPUS -o {folder}"
        )
    if has_manifest:
        return ModelError(f"{folder}: not a verbwsd model: its {MANIFEST} is another program's")
    return ModelError(
        f"{folder}: not a verbwsd model: {f'it has no {MANIFEST}' if folder.exists() else 'no such folder'}"
    )
