"""Every refusal is `{"detail": "place: cause"}`, and never echoes the request."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from verbwsd.errors import InputError, VerbWSDError, preview
from verbwsd.progress import log
from verbwsd.server.admission import json_response, refusal
from verbwsd.server.schemas import Problem

_MEANINGS = {
    400: "The body cannot be read",
    404: "No such model or entry",
    408: "The body came too slowly",
    413: "The body or the batch is past a limit",
    415: "The body is not declared as JSON",
    422: "The input is wrong",
    503: "Overloaded, or short of a resource",
}


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI entries of these refusals, or of all."""
    return {status: {"model": Problem, "description": _MEANINGS[status]} for status in statuses or _MEANINGS}


def word_errors(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        if isinstance(error.__cause__, UnicodeError):
            error.detail = f"the body is not UTF-8: {error.__cause__}"
        elif isinstance(error.__cause__, RecursionError):
            error.detail = "the body is nested too deeply"
        return refusal(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        return json_response({"detail": preview([_worded(fault) for fault in error.errors()])}, 422)

    @app.exception_handler(VerbWSDError)
    async def ours(_: Request, error: VerbWSDError) -> Response:
        if isinstance(error, InputError):
            return json_response({"detail": str(error)}, 422)
        log.error("Error: %s", error)  # It may name this machine's files, so the client is told less.
        return json_response({"detail": "the model lacks a resource; see the server's log"}, 503)


def _worded(fault: Mapping[str, Any]) -> str:
    part, *path = fault["loc"]
    if fault["type"] == "json_invalid":
        return f"the body is not JSON: {fault['ctx']['error']} at character {path[0]}"
    place = "".join(f"[{step}]" if isinstance(step, int) else step[:50] for step in path) or part
    return f"{place}: {fault['msg'].removeprefix('Value error, ')}"
