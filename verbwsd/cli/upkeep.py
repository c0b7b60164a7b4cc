"""Commands for resources and the cache."""

from pathlib import Path
from typing import Annotated

from typer import Option

import verbwsd
from verbwsd.cli.app import command
from verbwsd.cli.options import AsJson, Showing


@command
def setup(
    source: Annotated[
        Path | None, Option("--from", metavar="PATH", help="Take them from this folder or archive.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fetch the resources now, or take them from a folder."""
    Showing(as_json).show(verbwsd.setup(source))


@command
def cache(clear: Annotated[bool, Option("--clear", help="Empty it.")] = False, as_json: AsJson = False) -> None:
    """Show or clear the cache of parses and encoder vectors."""
    from verbwsd import cache as analyses

    if clear:
        analyses.clear()
    Showing(as_json).show({"kind": "cache", **analyses.describe()})
