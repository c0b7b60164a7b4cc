"""The Typer application, and commands that take whole sets of options."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Annotated, Any

import typer

import verbwsd

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"verbwsd {verbwsd.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Learn which sense of an English verb a sentence uses.

    A CORPUS is a file, a folder or a known name: semcor, serve, senseval2:train, senseval2:test,
    allwords:ALL or allwords:semeval2007.
    """


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Register a command. A parameter whose type is a dataclass stands for all of that class's options."""
    own = inspect.signature(function).parameters
    sets: dict[str, Any] = {name: own[name].annotation for name in own if is_dataclass(own[name].annotation)}
    members = {name: inspect.signature(kind).parameters for name, kind in sets.items()}

    @wraps(function)
    def run(**values: Any) -> None:
        from verbwsd.storage import one_command

        with one_command():
            bundled = {
                name: kind(**{member: values.pop(member) for member in members[name]}) for name, kind in sets.items()
            }
            function(**values, **bundled)

    flat = [
        *(parameter for name, parameter in own.items() if name not in sets),
        *(parameter for option_set in members.values() for parameter in option_set.values()),
    ]
    keyword_only = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in flat]
    run.__signature__ = inspect.Signature(keyword_only)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return app.command()(run)
