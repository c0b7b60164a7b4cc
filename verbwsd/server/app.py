"""The routes."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from importlib.resources import files
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Response

from verbwsd.errors import unknown_name
from verbwsd.server import answers, schemas
from verbwsd.server.admission import Admission, json_response
from verbwsd.server.problems import documented, word_errors
from verbwsd.tagging.tagger import Tagger

_PAGE_FILES = {"index.html": "text/html", "page.css": "text/css", "page.js": "text/javascript"}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def create_app(taggers: Mapping[str, Tagger], threads: int = 2) -> FastAPI:
    """An ASGI application that serves these taggers and no others.

    Args:
        taggers: By the names that clients use. The first is the default.
        threads: How many requests are worked on at once.
    """
    # FastAPI's own documentation pages load scripts from other hosts.
    app = FastAPI(title="verbwsd", version=version("verbwsd"), docs_url=None, redoc_url=None)
    app.add_middleware(Admission)
    word_errors(app)
    workers = ThreadPoolExecutor(threads, "verbwsd")

    async def answer(model: str | None, field: str, work: Callable[[Tagger], Any]) -> Response:
        name = next(iter(taggers)) if model is None else model
        if name not in taggers:
            raise HTTPException(404, str(unknown_name("model", name[:100], taggers)))
        done = workers.submit(lambda: json_response({"model": name, field: work(taggers[name])}))
        return await asyncio.wrap_future(done)

    @app.post("/tag", response_model=schemas.TaggedText, responses=documented())
    async def tag(asked: schemas.TagText) -> Response:
        """Find every verb of one text, with its sense."""
        options = asked.top, asked.min_confidence
        return await answer(asked.model, "verbs", lambda tagger: answers.tagged(tagger, [asked.text], *options)[0])

    @app.post("/tag/batch", response_model=schemas.TaggedBatch, responses=documented())
    async def tag_batch(asked: schemas.TagBatch) -> Response:
        """Find every verb of several texts, with its sense."""
        options = asked.top, asked.min_confidence
        return await answer(asked.model, "results", lambda tagger: answers.tagged(tagger, asked.texts, *options))

    @app.post("/predict", response_model=schemas.Answers, responses=documented())
    async def predict(asked: schemas.Predict) -> Response:
        """Give the sense of the marked verb in each sentence."""
        return await answer(
            asked.model, "results", lambda tagger: answers.predicted(tagger, asked.sentences, asked.top)
        )

    @app.get("/senses", response_model=schemas.Senses, responses=documented(404, 422, 503))
    async def senses(
        entry: Annotated[str, Query(max_length=200, description="A lemma or a phrasal verb.", examples=["call off"])],
        model: str | None = None,
        related: Annotated[bool, Query(description="Add the senses of its verb's other entries.")] = False,
    ) -> Response:
        """List an entry's senses, in the inventory's order."""

        def listed(tagger: Tagger) -> Any:
            if not (found := answers.senses(tagger, entry, related)):
                raise HTTPException(404, f"the inventory has no entry {entry!r}")
            return found

        return await answer(model, "senses", listed)

    @app.get("/models", responses=documented(503))
    async def models() -> schemas.Models:
        """Name the models that the server was started with."""
        return schemas.Models(models=list(taggers))

    @app.get("/health")
    async def health() -> schemas.Health:
        """Answers as long as the server runs, under overload too."""
        return schemas.Health(status="ok")

    for name in _PAGE_FILES:
        app.get("/" + name.removesuffix("index.html"), include_in_schema=False)(_page_file(name))
    for schema in app.openapi()["components"]["schemas"].values():
        if "top" in schema.get("properties", ()):  # Only now is it known which models a request may name.
            schema["properties"]["model"]["enum"] = [*taggers, None]
    return app


def _page_file(name: str) -> Callable[[], Any]:
    content = (files("verbwsd.server") / "page" / name).read_bytes()

    async def page_file() -> Response:
        return Response(content, headers=_PAGE_HEADERS, media_type=_PAGE_FILES[name])

    return page_file
