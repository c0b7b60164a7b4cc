"""The results of `inspect`, `explain`, `extract_features`, `concordance` and `setup`."""

from typing import Any

from verbwsd.results.base import Record, Result


class VerbInCorpus(Record):
    verb: str
    instances: int
    senses: dict[str, int]
    perplexity: float


class Repeat(Record):
    sentence: str
    ids: list[str]
    senses: list[list[str]]


class CorpusSummary(Result):
    """A corpus's verbs and senses, its repeated sentences, and its overlap with another."""

    main_tables = ("verbs",)
    name: str
    instances: int
    unlabelled: int
    documents: int
    metadata: list[str]
    verbs: list[VerbInCorpus]
    duplicates: list[Repeat]
    conflicts: list[Repeat]
    overlap: dict[str, Any] | None


class VerbInModel(Record):
    verb: str
    instances: int
    held_out: int
    accuracy: float | None
    baseline: float | None
    senses: dict[str, float]
    rare_senses: list[str]


class ModelSummary(Result):
    """A model's verbs, with the accuracy that training estimated on held-out folds."""

    main_tables = ("verbs",)
    instances: int
    held_out: int
    accuracy: float | None
    baseline: float | None
    verbs: list[VerbInModel]
    labels: str
    name: str | None  # of a ready model
    inventory: dict[str, Any]
    regularisation: float | None
    weights: dict[str, float]  # the stacker's
    background_overlap: int
    provenance: dict[str, Any]


class Argument(Record):
    role: str
    head: str
    preposition: str | None
    antecedent: str | None


class _Sentence(Result):
    verb: str
    lemma: str
    voice: str | None  # None from a model that does not parse
    arguments: list[Argument]
    particles: list[str]
    complement: str | None


class TreeNode(Record):
    label: str
    depth: int
    word: str | None
    weight: float | None
    is_target: bool | None


class SentenceFeatures(_Sentence):
    """One sentence's arguments, and its features by family, group and name."""

    main_tables = ("arguments",)
    features: dict[str, dict[str, dict[str, float]]]
    selector: str | None
    tree: list[TreeNode] | None


class RankedSense(Record):
    sense: str
    probability: float
    gloss: str
    prior: float | None  # the sense model's, before it sees the context


class Resemblance(Record):
    sense: str
    kind: str  # "definition" or "example"
    text: str
    similarity: float


class Push(Record):
    group: str
    feature: str
    push: float


class Explanation(_Sentence):
    """The senses' probabilities, and what pushed for and against the best, in log odds against the runner-up."""

    main_tables = ("senses",)
    source: str
    fit: float | None
    senses: list[RankedSense]
    resembles: list[Resemblance]
    families: dict[str, float]
    against: list[Push]

    @property
    def supporting(self) -> list[Push]:
        """`result["for"]`, which cannot be an attribute."""
        return list(map(Push, self["for"]))


class ConcordanceLine(Record):
    document: str
    start: int
    left: str
    word: str
    right: str


class SenseInUse(Record):
    sense: str | None
    gloss: str
    count: int
    share: float
    interval: list[float]
    lines: list[ConcordanceLine]  # the best examples first
    subjects: list[str]
    objects: list[str]


class VerbInUse(Record):
    verb: str
    instances: int
    senses: list[SenseInUse]


class Concordance(Result):
    """How often each sense occurs in a text, with example lines."""

    main_tables = ("senses", "verbs")
    verbs: list[VerbInUse]
    not_verbs: int  # a concordance export's hits that were left out

    def _tables(self) -> dict[str, Any]:
        senses = [{"verb": verb.verb, **sense} for verb in self.verbs for sense in verb.senses]
        return super()._tables() | {"senses": senses}


class Installation(Result):
    """Where the resources are, and what was taken from a folder."""

    home: str
    pipeline: str
    semcor: str
    wordnet: str
    taken: list[str]
