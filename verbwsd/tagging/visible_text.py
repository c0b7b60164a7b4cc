"""The text that a reader of HTML or Markdown sees, with each character's place in the source."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import accumulate
from typing import Any

from verbwsd.parsing.sentences import Span
from verbwsd.tagging.documents import Sentence, sentences_of

_UNSEEN = frozenset("script style title template noscript pre svg math textarea select iframe object rt".split())
_CODE = frozenset("code kbd samp tt var".split())
_INLINE = _CODE | frozenset(
    "a abbr b bdi bdo big cite data del dfn em font i img ins label mark nobr q ruby s small span strike strong sub "
    "sup time u wbr script style noscript svg math rt br".split()
)
_EMPTY = frozenset("area base br col embed hr img input link meta source track wbr".split())
_ENDS_ITS_LIKE = frozenset("p li dt dd tr td th option".split())
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_ENTITY_OR_GAP = re.compile(r"(&#?\w{1,32};?)|[ \t\r\n\f]{2,}|[\t\r\n\f]")
_MARKDOWN_ELEMENTS = {
    "CodeBlock": "pre", "MetadataBlock": "pre", "Image": "svg", "Emphasis": "em", "Strong": "b", "Strikethrough": "s",
    "Link": "a",
}  # fmt: skip
_PARAGRAPHS_AT_ONCE = 1 << 16  # characters of HTML


class _Page:
    """Gathers paragraphs of visible text as elements open and close."""

    def __init__(self, document: str, source: str) -> None:
        self.document, self.source = document, source
        self.sentences: list[Sentence] = []
        self._count = 0
        self._open: list[tuple[str, bool]] = []  # each element's name, and whether it is unseen
        self._open_names: Counter[str] = Counter()
        self._text: list[str] = []
        self._origins: list[Span] = []
        self._code: list[Span] = []

    def start(self, name: str, is_hidden: bool = False) -> None:
        if name in _ENDS_ITS_LIKE and self._open and self._open[-1][0] == name:
            self.end(name)
        if name not in _INLINE:
            self.end_paragraph()
        if name not in _EMPTY:
            self._open.append((name, is_hidden or name in _UNSEEN or self._is_unseen()))
            self._open_names[name] += 1

    def end(self, name: str) -> None:
        if name not in _INLINE:
            self.end_paragraph()
        while self._open_names[name]:
            self._open_names[closed := self._open.pop()[0]] -= 1
            if closed == name:
                break

    def _is_unseen(self) -> bool:
        return bool(self._open) and self._open[-1][1]

    def add(self, text: str, start: int, end: int) -> None:
        """Show `text` for `source[start:end]`."""
        if self._is_unseen() or not text:
            return None
        if text.startswith(" ") and self._text and self._text[-1].endswith(" "):
            return self.add(text[1:], min(start + 1, end), end)
        if any(self._open_names[name] for name in _CODE):
            self._code.append((len(self._origins), len(self._origins) + len(text)))
        self._text.append(text)
        is_literal = len(text) == end - start
        self._origins += (
            zip(range(start, end), range(start + 1, end + 1), strict=True) if is_literal else [(start, end)] * len(text)
        )
        return None

    def add_html(self, start: int, end: int) -> None:
        for found in _ENTITY_OR_GAP.finditer(self.source, start, end):
            self.add(self.source[start : found.start()], start, found.start())
            self.add(html.unescape(found[1]) if found[1] else " ", *found.span())
            start = found.end()
        self.add(self.source[start:end], start, end)

    def end_paragraph(self) -> None:
        for sentence in sentences_of(self.document, ["".join(self._text)]) if self._text else ():
            low, high = sentence.offset, sentence.offset + len(sentence.text)
            code = [(start - low, end - low) for start, end in self._code if start < high and end > low]
            origins = self._origins[low:high]
            self.sentences.append(
                sentence._replace(number=self._count, offset=origins[0][0], origins=origins, code=code)
            )
            self._count += 1
        self._text, self._origins, self._code = [], [], []

    def take(self) -> list[Sentence]:
        taken, self.sentences = self.sentences, []
        return taken


class _Markup(HTMLParser):
    """Reads a stretch of the page's source as HTML."""

    def __init__(self, page: _Page, start: int, end: int) -> None:
        super().__init__()
        self._page = page
        # With its ampersands masked, the parser gives text of the source's own length.
        self._masked = page.source[start:end].replace("&", "_")
        self._line_starts = list(accumulate((len(line) + 1 for line in self._masked.split("\n")), initial=start))

    def read(self) -> Iterator[Sentence]:
        for at in range(0, len(self._masked), _PARAGRAPHS_AT_ONCE):
            self.feed(self._masked[at : at + _PARAGRAPHS_AT_ONCE])
            yield from self._page.take()
        self.close()

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag == "br":
            self._page.add("\n", self._offset(), self._offset() + 1)
        self._page.start(tag, "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style") or "")))

    def handle_endtag(self, tag: str) -> None:
        self._page.end(tag)

    def handle_data(self, data: str) -> None:
        self._page.add_html(self._offset(), self._offset() + len(data))

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        return self.parse_bogus_comment(i)  # As browsers read `<![…]>`; Python before 3.13 may raise.


def html_sentences(document: str, source: str) -> Iterator[Sentence]:
    """
    >>> [(found.text, found.span(3, 6)) for found in html_sentences("", "<p>He <b>ran</b>.<style>p {}</style>")]
    [('He ran.', (9, 12))]
    """
    page = _Page(document, source)
    yield from _Markup(page, 0, len(source)).read()
    page.end_paragraph()
    yield from page.take()


def markdown_sentences(document: str, source: str) -> Iterator[Sentence]:
    page = _Page(document, source)
    for kind, value, start, end in _markdown_events(re.sub(r"\r(?!\n)", "\n", source)):
        name = next(iter(value)) if isinstance(value, dict) else value
        if kind == "InlineHtml" or (kind, name) == ("Start", "HtmlBlock"):
            yield from _Markup(page, start, end).read()
        elif kind == "Start":
            page.start(_MARKDOWN_ELEMENTS.get(name, name))
        elif kind == "End":
            page.end(_MARKDOWN_ELEMENTS.get(name, name))
        elif kind == "Code":
            page.start("code")
            page.add(value, start, end)
            page.end("code")
        elif kind in ("Text", "SoftBreak", "HardBreak"):
            page.add(value or "\n", start, end)
        yield from page.take()
    page.end_paragraph()
    yield from page.take()


def _markdown_events(source: str) -> Iterator[tuple[str, Any, int, int]]:
    """Each event's kind, value and span. pyromark counts bytes, and we count characters."""
    from pyromark import Options, events_with_range

    options = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_GFM
    options |= Options.ENABLE_TASKLISTS | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    events = list(events_with_range(source, options=options))
    data, characters, done = source.encode(), {0: 0}, 0
    for offset in sorted({span[side] for _, span in events for side in ("start", "end")}):
        characters[offset] = characters[done] + len(data[done:offset].decode())
        done = offset
    for event, span in events:
        kind, value = next(iter(event.items())) if isinstance(event, dict) else (event, None)
        yield kind, value, characters[span["start"]], characters[span["end"]]
