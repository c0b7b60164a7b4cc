"""Read PropBank's frame files and VerbNet's classes, for their tables of ids and for their descriptions.

NLTK 3.10's readers lose the 10 rolesets of "check" and "rend", and miss or misname 18 of VerbNet 3.4's 609 classes.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lxml import etree

from verbwsd.instances import normal_lemma

Example = tuple[str, int, int]


class Roleset(NamedTuple):
    id: str
    name: str
    verbs: list[str]  # `take`, `take_off`
    idioms: list[str]  # `take_place`; some are no verbs, as `in_remission`
    classes: list[str]  # in VerbNet 3.4
    older_classes: list[str]  # in VerbNet 3.3
    examples: list[Example]


class VerbClass(NamedTuple):
    id: str
    top: str  # the class that this one is, or is a subclass of
    members: dict[str, list[str]]  # each verb's WordNet keys
    examples: list[str]  # its own frames', then those that it inherits


def _root(content: bytes) -> Any:
    # Two of the published frame files are not well formed.
    return etree.fromstring(content, etree.XMLParser(recover=True, resolve_entities=False))


def rolesets(files: Iterable[bytes]) -> Iterator[Roleset]:
    for content in files:
        for roleset in _root(content).iter("roleset"):
            yield Roleset(
                roleset.get("id"),
                " ".join(roleset.get("name", "").split()),
                _aliases(roleset, "v"),
                _aliases(roleset, "m"),
                _classes(roleset, "verbnet3.4"),
                _classes(roleset, "verbnet3.3"),
                list(filter(None, map(_example, roleset.iter("example")))),
            )


def _aliases(roleset: Any, pos: str) -> list[str]:
    return list(dict.fromkeys(map(normal_lemma, roleset.xpath(f"aliases/alias[@pos='{pos}']/text()"))))


def _classes(roleset: Any, version: str) -> list[str]:
    return list(dict.fromkeys(map(str, roleset.xpath(f".//*[@resource='VerbNet' and @version='{version}']/@class"))))


def _example(example: Any) -> Example | None:
    """An example's text, where its predicate is the token that `relloc` says, and is no noun or adjective."""
    if re.match(r"\S+-[njl]\b", example.get("name", "")):
        return None
    tokens, predicate = (example.findtext("text") or "").split(), example.find(".//rel")
    place = predicate.get("relloc", "").partition(" ")[0] if predicate is not None else ""
    if not place.isdigit() or tokens[int(place) : int(place) + 1] != (predicate.text or "").split()[:1]:
        return None
    before, after = (list(filter(_is_spoken, part)) for part in (tokens[: int(place)], tokens[int(place) :]))
    start = sum(len(token) + 1 for token in before)
    return (" ".join(before + after), start, start + len(after[0])) if after else None


def _is_spoken(token: str) -> bool:
    """The treebank's traces are not."""
    return not re.fullmatch(r"\*\S*|0", token)


def verb_classes(files: Iterable[bytes]) -> Iterator[VerbClass]:
    for content in files:
        top = _root(content)
        for node in top.iter("VNCLASS", "VNSUBCLASS"):
            members: dict[str, list[str]] = {}
            for member in node.iterfind("MEMBERS/MEMBER"):
                keys = [f"{key.removesuffix('::')}::" for key in member.get("wn", "").split() if key[0] != "?"]
                members.setdefault(normal_lemma(member.get("name")), []).extend(keys)
            holders = [node, *node.iterancestors("VNCLASS", "VNSUBCLASS")]
            examples = [text for holder in holders for text in holder.xpath("FRAMES/FRAME/EXAMPLES/EXAMPLE/text()")]
            yield VerbClass(node.get("ID"), top.get("ID"), members, [" ".join(text.split()) for text in examples])
