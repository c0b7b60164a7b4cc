"""Decide which requests to take on, so that memory and waiting stay bounded whatever clients send."""

import asyncio
import json
from collections.abc import Mapping
from typing import Any

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

BODY_BYTES = 1 << 20
BODY_SECONDS = 30.0
REQUESTS_AT_ONCE = 256
BYTES_AT_ONCE = 4 * BODY_BYTES
_SOCKET_BUFFER = 1 << 16


def json_response(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # In ASCII, since an error may quote what cannot be encoded.
    return Response(json.dumps(content, separators=(",", ":")), status, headers, "application/json")


def refusal(error: HTTPException) -> Response:
    return json_response({"detail": error.detail}, error.status_code, error.headers)


def _too_large() -> HTTPException:
    return HTTPException(413, f"the body is over the limit of {BODY_BYTES:,} bytes; split it")


def _overloaded() -> HTTPException:
    return HTTPException(503, "the server has all the work that it can hold; try again shortly", {"Retry-After": "1"})


class Admission:
    """ASGI middleware. It runs on the event loop alone, so its counts need no lock."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._requests = self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (scope["method"], scope["path"]) == ("GET", "/health"):
            await self._app(scope, receive, send)
        elif error := self._refuse_by_headers(scope):
            await refusal(error)(scope, receive, send)
        else:
            await self._admit(scope, receive, send)

    def _refuse_by_headers(self, scope: Scope) -> HTTPException | None:
        headers = Headers(scope=scope)
        if (length := int(headers.get("content-length", 0))) > BODY_BYTES:
            return _too_large()
        has_body = scope["method"] == "POST" and (length or "transfer-encoding" in headers)
        if has_body and not headers.get("content-type", "").lower().startswith("application/json"):
            return HTTPException(415, "send JSON, with the header Content-Type: application/json")
        return _overloaded() if self._requests >= REQUESTS_AT_ONCE else None

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        deadline = asyncio.get_running_loop().time() + BODY_SECONDS
        received = 0

        async def counted_receive() -> Message:
            nonlocal received
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, f"the body took over {BODY_SECONDS:g} s", {"Connection": "close"}) from None
            received += (size := len(message.get("body", b"")))
            self._bytes += size
            if received > BODY_BYTES:
                raise _too_large()
            if self._bytes > BYTES_AT_ONCE:
                raise _overloaded()
            return message

        async def drained_send(message: Message) -> None:
            # uvicorn waits for a client only between pieces, and an answer that lies unread must still count.
            if len(message.get("body", b"")) > _SOCKET_BUFFER and not message.get("more_body"):
                await send({**message, "more_body": True})
                message = {"type": "http.response.body"}
            await send(message)

        self._requests += 1
        try:
            await self._app(scope, counted_receive, drained_send)
        finally:
            self._requests -= 1
            self._bytes -= received
