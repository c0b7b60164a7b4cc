"""Keep data safe on disk: whole files, bundles of plain arrays, and no output over an input."""

from verbwsd.storage.bundles import (
    MANIFEST,
    Array,
    Bundle,
    built_once,
    digest,
    holding,
    is_bundle_file,
    read_arrays,
    read_bundle,
    read_manifest,
    write_bundle,
)
from verbwsd.storage.files import home
from verbwsd.storage.model_folders import check_destination, is_model, open_model, save_model
from verbwsd.storage.outputs import atomic_file, check_output, note_input, one_command, write_file

__all__ = [
    "MANIFEST", "Array", "Bundle", "atomic_file", "built_once", "check_destination", "check_output", "digest",
    "holding", "home", "is_bundle_file", "is_model", "note_input", "one_command", "open_model", "read_arrays",
    "read_bundle", "read_manifest", "save_model", "write_bundle", "write_file",
]  # fmt: skip
