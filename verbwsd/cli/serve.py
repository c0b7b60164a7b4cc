"""The command that starts the server."""

from importlib.util import find_spec
from typing import Annotated

from typer import Argument, Option

from verbwsd.cli.app import command
from verbwsd.errors import missing_extra


@command
def serve(
    models: Annotated[
        list[str] | None,
        Argument(metavar="[MODEL]...", help="Ready models or folders.  [default: wordnet propbank verbnet]"),
    ] = None,
    *,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 is every network.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    jobs: Annotated[int | None, Option(min=1, metavar="N", help="Worker threads.  [default: all cores]")] = None,
) -> None:
    """Answer over HTTP, with a page for trying the models."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise missing_extra("serve", "server")
    from verbwsd.server import running

    running.serve(models or ["wordnet", "propbank", "verbnet"], host, port, jobs)
