"""Tag raw text, and pick sentences from it for labelling."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

from verbwsd.api.text_jobs import Job, ModelChoice
from verbwsd.tagging.tagged import TaggedSentence
from verbwsd.tagging.verb_table import TaggedVerbs

if TYPE_CHECKING:
    from verbwsd.results.summaries import Concordance


def tag(
    text: Any,
    model: ModelChoice = None,
    *,
    preset: str = "default",
    verbs: str | Iterable[str] | None = None,
    sensemap: str | PathLike[str] | None = None,
    min_confidence: float = 0.0,
    top: int = 3,
    input_format: str | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> TaggedVerbs:
    """Find every verb of some text, and give each its sense.

    Args:
        text: A string or an open file; a `Path`, or several; sentences as lists of tokens; or any iterable of strings
            or dicts, a Series or a DataFrame, where each item is a document named by its id, index or place from 0.
        model: A `Model`, its folder, or a ready model's name. By default, the ready model of `preset`.
        preset: `default` or `neural`, where no model is given.
        verbs: Only these lemmas.
        sensemap: A file that gives each sense's `coarse` group.
        min_confidence: Abstain below this probability.
        top: How many senses to give for each verb, the answer included.
        input_format: Such as `html`, `markdown` or `tokens`. By default a file's name decides, and a string is text.
        columns: The names of a table's columns or a record's fields, as in `{"text": "body", "id": "url"}`.
        sheet: The sheet of a workbook.
        jobs: The number of workers for a long text. By default, one for each core.
        cache: As elsewhere; but the analyses of raw text are never kept.
        scheduler: The address of a Dask cluster to run on.

    Returns:
        A list of `TaggedVerb`s, with `to_frame()`. A bad record is logged, listed in `skipped`, and costs no other.

    Example:
        >>> [(verb.document, verb.lemma) for verb in tag(["They have called the meeting off.", "She sang."])]
        [('0', 'call_off'), ('1', 'sing')]
    """
    job = Job.of(
        text, model, preset=preset, verbs=verbs, sensemap=sensemap, min_confidence=min_confidence, top=top,
        input_format=input_format, columns=columns, sheet=sheet, jobs=jobs, cache=cache, scheduler=scheduler,
    )  # fmt: skip
    return TaggedVerbs(job.sentences(), job.source)


def tag_sentences(
    text: Any,
    model: ModelChoice = None,
    *,
    preset: str = "default",
    verbs: str | Iterable[str] | None = None,
    sensemap: str | PathLike[str] | None = None,
    min_confidence: float = 0.0,
    top: int = 3,
    input_format: str | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> Iterator[TaggedSentence]:
    """Stream the sentences that have verbs, in flat memory. The parameters are those of `tag`.

    Example:
        >>> [(tagged.sentence.text, len(tagged.verbs)) for tagged in tag_sentences("A red door. She sang.")]
        [('She sang.', 1)]
    """
    return Job.of(
        text, model, preset=preset, verbs=verbs, sensemap=sensemap, min_confidence=min_confidence, top=top,
        input_format=input_format, columns=columns, sheet=sheet, jobs=jobs, cache=cache, scheduler=scheduler,
    ).sentences()  # fmt: skip


def concordance(
    text: Any,
    model: ModelChoice = None,
    *,
    verbs: str | Iterable[str] | None = None,
    lines: int = 5,
    preset: str = "default",
    sensemap: str | PathLike[str] | None = None,
    min_confidence: float = 0.0,
    input_format: str | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> "Concordance":
    """Each sense's share of some verbs' uses, with its best examples and its typical subjects and objects.

    Args:
        verbs: The lemmas to count. A concordance export needs none: its hits are counted.
        lines: How many examples to give for each sense.
        sensemap: A file of coarse groups, to count those in place of senses.

    The other parameters are those of `tag`.

    Example:
        >>> concordance("She sang a song. He sang too.", verbs="sing").verbs[0].instances
        2
    """
    return Job.of(
        text, model, preset=preset, verbs=verbs, sensemap=sensemap, min_confidence=min_confidence,
        input_format=input_format, columns=columns, sheet=sheet, jobs=jobs, cache=cache, scheduler=scheduler,
    ).concordance(lines)  # fmt: skip


def suggest(
    model: ModelChoice,
    text: Any,
    *,
    count: int = 50,
    verbs: str | Iterable[str] | None = None,
    input_format: str | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> list[dict[str, str]]:
    """The sentences most worth labelling next, as rows that `train` reads once `sense` is filled in.

    Args:
        count: How many sentences.
        verbs: Only these lemmas. By default, those that the model was trained on or that its dictionary has.

    The other parameters are those of `tag`.

    Example:
        >>> suggest("wordnet", "She sang a song.")[0]["sentence"]
        'She [sang] a song.'
    """
    job = Job.of(
        text, model, verbs=verbs, input_format=input_format, columns=columns, sheet=sheet, jobs=jobs,
        cache=cache, scheduler=scheduler,
    )  # fmt: skip
    return [suggestion.row() for suggestion in job.suggestions(count)]
