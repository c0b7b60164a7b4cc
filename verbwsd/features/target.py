"""A verb in its parsed context: what every feature function receives."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from verbwsd.instances import CONTEXT_SENTENCES, Instance, head_word
from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.parser import Parser
from verbwsd.parsing.sentences import split
from verbwsd.syntax import selectors
from verbwsd.syntax.complements import Complement, complement_of, is_allowed
from verbwsd.syntax.gaps import objects_with_gap
from verbwsd.syntax.heads import head_of
from verbwsd.syntax.multiwords import multiwords_at
from verbwsd.syntax.objects import objects_of, prepositional_phrases
from verbwsd.syntax.pronouns import RESOLVED, Mention, antecedent_of
from verbwsd.syntax.subject import subject_of
from verbwsd.syntax.voice import Voice, voice_of


class Site(NamedTuple):
    """Where a target is, before anything is parsed."""

    before: Sequence[str]  # the sentences of the window, in reading order
    sentence: str
    after: Sequence[str]
    offset: int  # in `sentence`
    lemma: str
    pos: str = "v"


def site_in(sentences: Sequence[str], at: int, offset: int, lemma: str, pos: str = "v") -> Site:
    before, after = sentences[max(0, at - CONTEXT_SENTENCES) : at], sentences[at + 1 : at + 1 + CONTEXT_SENTENCES]
    return Site(before, sentences[at], after, offset, lemma, pos)


def sites_of(instances: Sequence[Instance]) -> list[Site]:
    spans = {text: split(text) for text in {instance.text for instance in instances}}
    sentences = {text: [text[start:end] for start, end in found] for text, found in spans.items()}
    sites = []
    for instance in instances:
        text, offset = instance.text, instance.start
        at, start = next((at, start) for at, (start, end) in enumerate(spans[text]) if end > offset)
        sites.append(site_in(sentences[text], at, max(0, offset - start), instance.lemma, instance.pos))
    return sites


class Argument(NamedTuple):
    role: str  # subj, obj, iobj, pobj, or inner for a complement's subject
    token: int  # the head of the NP
    preposition: str = ""


class Target:
    """`analysis` is the target's sentence and `token` its place there. The rest is worked out on demand."""

    def __init__(self, site: Site, analysis: Analysis, switches: Collection[str] = ()) -> None:
        self.site = site
        self.lemma = head_word(site.lemma)
        self.token = analysis.token_after(site.sentence[: site.offset])
        self.analysis = analysis.with_verb(self.token, self.lemma) if site.pos == "v" else analysis
        self.switches = switches
        self.earlier: Sequence[Analysis] = ()  # nearest first; parsed only if a pronoun needs them

    @cached_property
    def voice(self) -> Voice:
        return voice_of(self.analysis, self.token, with_get="get-passives" in self.switches)

    @cached_property
    def prepositions(self) -> list[tuple[str, int | None]]:
        return [
            (word, head_of(noun) if noun else None) for word, noun in prepositional_phrases(self.analysis, self.token)
        ]

    @cached_property
    def complement(self) -> Complement | None:
        found = complement_of(self.analysis, self.token)
        if found and "verb-complements" in self.switches and not is_allowed(found, self.lemma):
            return None
        return found

    @cached_property
    def arguments(self) -> list[Argument]:
        far = "long-distance" in self.switches
        subject = subject_of(self.analysis, self.token, enhanced="subject-rules" in self.switches, by_verb=far)
        direct, indirect = (objects_with_gap if far else objects_of)(self.analysis, self.token)
        inner = self.complement.subject if self.complement and "verb-complements" in self.switches else None
        phrases = {"subj": subject, "obj": direct, "iobj": indirect, "inner": inner}
        found = [Argument(role, head_of(phrase)) for role, phrase in phrases.items() if phrase]
        return found + [Argument("pobj", noun, word) for word, noun in self.prepositions if noun is not None]

    def argument(self, role: str) -> int | None:
        return next((argument.token for argument in self.arguments if argument.role == role), None)

    @cached_property
    def pronouns(self) -> list[int]:
        """The arguments that go to the pronoun resolver."""
        if "pronouns" not in self.switches:
            return []
        return [token for _, token, _ in self.arguments if self.analysis.lowered[token] in RESOLVED]

    @cached_property
    def antecedents(self) -> dict[int, Mention]:
        found = {token: antecedent_of(self.analysis, token, self.earlier) for token in self.pronouns}
        return {token: mention for token, mention in found.items() if mention}

    def referent(self, argument: Argument) -> Mention:
        """An argument's head or, for a resolved pronoun, its antecedent's."""
        return self.antecedents.get(argument.token) or Mention(self.analysis, argument.token)

    @property
    def reads_entities(self) -> bool:
        """Whether an entity tag of this sentence could bear on the arguments: which they are, or what they refer to."""
        analysis = self.analysis
        above = (node for node in analysis.leaves[self.token].ancestors() if node.label in ("S", "PP"))
        controllers = [head_of(phrase) for node in above for phrase in node.left_siblings() if phrase.label == "NP"]
        tokens = (
            range(len(analysis.tags)) if self.pronouns else [*(token for _, token, _ in self.arguments), *controllers]
        )
        return any(map(analysis.may_be_entity, tokens))

    @cached_property
    def multiwords(self) -> dict[str, tuple[str, list[int]]]:
        return multiwords_at(self.analysis, self.token, self.lemma) if self.site.pos == "v" else {}

    @cached_property
    def tree_words(self) -> selectors.Weights:
        return selectors.ptree(self.analysis, self.token)


def targets_at(
    sites: Sequence[Site], parser: Parser, switches: Collection[str] = (), parsed: dict[str, Analysis] | None = None
) -> list[Target]:
    """Parse the sentences of `sites`, and give a target for each, under the rules that `switches` name.

    `parsed` holds the analyses at hand, and receives the new ones.
    """
    parsed = {} if parsed is None else parsed
    parsed |= parser.analyse(site.sentence for site in sites if site.sentence not in parsed)
    targets = [Target(site, parsed[site.sentence], switches) for site in sites]
    if parser.entities:  # The recogniser is as slow as the parser, so it runs only where its tags will be read.
        reading = [at for at, target in enumerate(targets) if target.reads_entities]
        parser.add_entities({sites[at].sentence: parsed[sites[at].sentence] for at in reading})
        for at in reading:
            targets[at] = Target(sites[at], parsed[sites[at].sentence], switches)
    _parse_earlier(targets, parser, parsed)
    return targets


def _parse_earlier(targets: list[Target], parser: Parser, parsed: dict[str, Analysis]) -> None:
    """Earlier sentences are parsed only for pronouns that their own cannot resolve."""
    open_cases = targets
    for depth in range(1, CONTEXT_SENTENCES + 1):
        open_cases = [
            target
            for target in open_cases
            if len(target.site.before) >= depth and len(target.antecedents) < len(target.pronouns)
        ]
        earlier = [target.site.before[-depth] for target in open_cases]
        parsed |= parser.analyse(sentence for sentence in earlier if sentence not in parsed)
        if parser.entities:
            parser.add_entities({sentence: parsed[sentence] for sentence in earlier})
        for target, sentence in zip(open_cases, earlier, strict=True):
            target.earlier = [*target.earlier, parsed[sentence]]
            del target.antecedents
