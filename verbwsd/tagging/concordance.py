"""How a text uses some verbs: each sense's share, its best examples, and its typical subjects and objects."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from verbwsd.features.target import Target, site_in
from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.parser import Parser
from verbwsd.tagging.sources import Sentence
from verbwsd.tagging.tagged import TaggedSentence, TaggedVerb

_WIDTH = 70  # characters on each side of the verb
_GOOD_WORDS = range(6, 17)  # in an example
_TYPICAL = 5
_PEOPLE = frozenset("i me you he him she her we us who whom someone somebody everyone".split())


class Use(NamedTuple):
    sentence: Sentence
    verb: TaggedVerb
    arguments: dict[str, str]  # the head word under "subjects" and under "objects"


def uses_in(parser: Parser | None, sentences: list[TaggedSentence]) -> list[Use]:
    """Each verb with its arguments. Only the sentences that have one of the verbs are parsed."""
    found = [(tagged.sentence, verb) for tagged in sentences for verb in tagged.verbs]
    if parser is None:
        return [Use(sentence, verb, {}) for sentence, verb in found]
    parsed = {
        tokenised: replace(parser, tokenised=tokenised).analyse(
            sentence.text for sentence, _ in found if sentence.tokenised == tokenised
        )
        for tokenised in {sentence.tokenised for sentence, _ in found}
    }
    return [
        Use(sentence, verb, _arguments(sentence, verb, parsed[sentence.tokenised][sentence.text]))
        for sentence, verb in found
    ]


def _arguments(sentence: Sentence, verb: TaggedVerb, analysis: Analysis) -> dict[str, str]:
    target = Target(site_in([sentence.text], 0, sentence.position(verb.start), verb.lemma), analysis, ["subject-rules"])
    # The subject of a passive is the verb's object.
    roles = {"subjects": "subj", "objects": "obj"} if target.voice == "active" else {"objects": "subj"}
    heads = {name: token for name, role in roles.items() if (token := target.argument(role)) is not None}
    return {
        name: "(person)" if analysis.lowered[token] in _PEOPLE else analysis.lemmas[token]
        for name, token in heads.items()
        if analysis.lowered[token] in _PEOPLE or analysis.tags[token].startswith("NN")
    }


def merit(sentence: Sentence, verb: TaggedVerb) -> float:
    """How good an example is: clearly of its sense, a whole sentence, and neither long nor bare."""
    text, words = sentence.text, len(sentence.text.split())
    is_whole = text.lstrip("\"“'‘")[:1].isupper() and text.rstrip("\"”'’")[-1:] in (".", "?", "!")
    excess = max(0, _GOOD_WORDS.start - words, (words - _GOOD_WORDS[-1]) / 2)
    clarity = verb.probability * (1 if verb.fit is None else 0.5 + verb.fit / 2)
    return float(clarity * (1 if is_whole else 0.6) * 0.9**excess)


@dataclass
class _Tally:
    """The uses of one sense."""

    gloss: str
    count: int = 0
    examples: dict[str, tuple[float, dict[str, Any]]] = field(default_factory=dict)  # by text, so none comes twice
    arguments: dict[str, Counter[str]] = field(default_factory=lambda: {"subjects": Counter(), "objects": Counter()})

    def add(self, use: Use, most_examples: int) -> None:
        sentence, verb, arguments = use
        self.count += 1
        for name, head in arguments.items():
            self.arguments[name][head] += 1
        left, right = sentence.text[: sentence.position(verb.start)], sentence.text[sentence.position(verb.end) :]
        line = {"left": " ".join(left.split())[-_WIDTH:], "word": verb.word, "right": " ".join(right.split())[:_WIDTH]}
        place = {"document": sentence.document, "start": verb.start}
        self.examples.setdefault(" ".join(line.values()), (merit(sentence, verb), place | line))
        if len(self.examples) > most_examples:
            self.examples = dict(heapq.nlargest(most_examples, self.examples.items(), key=lambda item: item[1][0]))

    def summary(self, total: int) -> dict[str, Any]:
        from scipy.stats import binomtest

        return {
            "gloss": self.gloss,
            "count": self.count,
            "share": self.count / total,
            "interval": list(map(float, binomtest(self.count, total).proportion_ci(method="wilson"))),
            "lines": [line for _, line in sorted(self.examples.values(), key=lambda example: -example[0])],
            **{name: [head for head, _ in heads.most_common(_TYPICAL)] for name, heads in self.arguments.items()},
        }


def concordance(uses: Iterable[Use], lines_per_sense: int, coarse: bool) -> dict[str, Any]:
    tallies: dict[str, dict[str | None, _Tally]] = defaultdict(dict)
    not_verbs = 0
    for use in uses:
        if use.verb.source == "not-a-verb":
            not_verbs += 1
            continue
        senses, label = tallies[use.verb.lemma], (coarse and use.verb.coarse) or use.verb.sense
        if label not in senses:
            senses[label] = _Tally(use.verb.gloss if label == use.verb.sense else "")
        senses[label].add(use, lines_per_sense)
    verbs = []
    for lemma, senses in sorted(tallies.items()):
        total = sum(tally.count for tally in senses.values())
        commonest = sorted(senses.items(), key=lambda item: -item[1].count)
        summaries = [{"sense": sense, **tally.summary(total)} for sense, tally in commonest]
        verbs.append({"verb": lemma, "instances": total, "senses": summaries})
    return {"kind": "concordance", "verbs": verbs, "not_verbs": not_verbs}
