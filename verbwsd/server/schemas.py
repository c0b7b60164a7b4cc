"""What the server takes and gives, as its OpenAPI description shows it."""

from typing import Annotated, Any

from fastapi import HTTPException
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

BATCH_TEXTS = 1_000
CHARACTERS = 200_000  # of all the texts of one request
TOP = 100


def _within_limits(given: Any) -> Any:
    """Runs before the items are validated, so that a huge batch is refused at once."""
    texts = given if isinstance(given, list) else [given]
    if len(texts) > BATCH_TEXTS:
        raise HTTPException(413, f"a batch of {len(texts):,} is over the limit of {BATCH_TEXTS:,}; split it")
    if (length := sum(len(text) for text in texts if isinstance(text, str))) > CHARACTERS:
        raise HTTPException(413, f"{length:,} characters are over the limit of {CHARACTERS:,} a request; split them")
    return given


def _encodable(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"character {error.start} is half of a surrogate pair") from None
    return text


Text = Annotated[str, AfterValidator(_encodable)]
Batch = Annotated[list[Text], Field(max_length=BATCH_TEXTS), BeforeValidator(_within_limits)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    model: str | None = Field(None, description="One of the names at /models. The first is the default.")
    top: int = Field(3, ge=1, le=TOP, strict=False, description="Senses listed per verb, the answer included.")


class _TagRequest(_Request):
    min_confidence: float = Field(0.0, ge=0, le=1, description="Abstain below this probability.")


class TagText(_TagRequest):
    text: Annotated[Text, BeforeValidator(_within_limits)] = Field(
        examples=["They called the meeting off."], json_schema_extra={"maxLength": CHARACTERS}
    )


class TagBatch(_TagRequest):
    texts: Batch = Field(examples=[["She runs a cafe.", "He ran home."]])


class Predict(_Request):
    sentences: Batch = Field(description="Each with its verb in [brackets].", examples=[["She [runs] a cafe."]])


class Verb(BaseModel):
    """A verb of the text. Offsets count Unicode code points from 0, and the end is not included."""

    model_config = ConfigDict(extra="allow")

    document: str = Field(description="The text's place in the batch, from 0.")
    sentence: int = Field(description="From 0 in each text.")
    start: int
    end: int
    word: str
    lemma: str = Field(description="The entry: the whole phrasal verb, where the sense is one's.")
    sense: str | None = Field(description="Null where there is no answer.")
    synset: str | None
    gloss: str
    probability: float
    fit: float | None = Field(description="From 0 to 1: how well the best sense fits at all.")
    source: str
    coarse: str | None
    ids: dict[str, str] = Field(description="The same sense in other inventories.")
    parts: list[tuple[int, int]] = Field(description="The other words of a phrasal verb.")
    runners_up: list[tuple[str, float]] = Field(description="The next senses, each with its probability.")


class TaggedText(BaseModel):
    model: str
    verbs: list[Verb]


class TaggedBatch(BaseModel):
    model: str
    results: list[list[Verb]] = Field(description="The verbs of each text, in the order given.")


class Answer(BaseModel):
    lemma: str
    sense: str | None
    gloss: str
    probability: float
    fit: float | None = Field(description="From 0 to 1: how well the best sense fits at all.")
    source: str
    runners_up: list[tuple[str, float]]


class Answers(BaseModel):
    model: str
    results: list[Answer] = Field(description="One for each sentence, in the order given.")


class Sense(BaseModel):
    entry: str
    sense: str
    name: str | None
    coarse: str | None
    gloss: str
    examples: list[str]
    ids: dict[str, str] = Field(description="The same sense in other inventories.")


class Senses(BaseModel):
    model: str
    senses: list[Sense]


class Models(BaseModel):
    models: list[str]


class Health(BaseModel):
    status: str


class Problem(BaseModel):
    detail: str = Field(description="The place and the cause.")
