"""Sense frequencies, with example lines, for chosen verbs."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from verbwsd.tagging.tagged import TaggedSentence

_WIDTH = 45


def concordance(sentences: Iterable[TaggedSentence], lines_per_sense: int) -> dict[str, Any]:
    counts: dict[str, Counter[str | None]] = defaultdict(Counter)
    senses: dict[tuple[str, str | None], dict[str, Any]] = {}
    for sentence, verbs, _ in sentences:
        for verb in verbs:
            counts[verb.lemma][verb.sense] += 1
            entry = senses.setdefault((verb.lemma, verb.sense), {"sense": verb.sense, "gloss": verb.gloss, "lines": []})
            if len(entry["lines"]) < lines_per_sense:
                left, right = sentence.text[: verb.start - sentence.offset], sentence.text[verb.end - sentence.offset :]
                line = {
                    "left": " ".join(left.split())[-_WIDTH:],
                    "word": verb.word,
                    "right": " ".join(right.split())[:_WIDTH],
                }
                entry["lines"].append({"document": sentence.document, "start": verb.start, **line})
    return {
        "kind": "concordance",
        "verbs": [
            {
                "verb": lemma,
                "instances": found.total(),
                "senses": [
                    {**senses[lemma, sense], "count": n, "share": n / found.total()} for sense, n in found.most_common()
                ],
            }
            for lemma, found in sorted(counts.items())
        ],
    }
