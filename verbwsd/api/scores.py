"""Score answer files. This needs no parser and no model, and loads none."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from verbwsd.corpora.answers import read_sensemap
from verbwsd.evaluation import answer_files
from verbwsd.evaluation.scorecard import Scorecard
from verbwsd.evaluation.scoring import Marks
from verbwsd.results.scores import Comparison, Scoring

FilePath = str | os.PathLike[str]


def score(
    answers: FilePath,
    key: FilePath,
    *,
    sensemap: FilePath | None = None,
    verbs: str | Iterable[str] | None = None,
    by: str | None = None,
    metadata: FilePath | None = None,
    resample: str = "documents",
    seed: int = 0,
) -> Scoring:
    """Score an answer file by Senseval's rules.

    Args:
        answers: A system's answers: lines of ids and senses, or a table.
        key: The gold answers, in either form.
        sensemap: Groups of senses, for coarse scores.
        verbs: Only these lemmas, or "all" for every verb of a WordNet key.
        by: Also score each value of this column: "verb", "sense", "document", "dataset", or one of the key's table
            or of `metadata`.
        metadata: A table with an `id` column. A `document` column there says what to resample.
        resample: What intervals resample: "documents", "verbs" or "instances".
        seed: The seed of the resampling.

    Example:
        result = verbwsd.score("answers.key", "gold.key", by="verb")
        print(result.fine.f1, result.to_frame("senses"))
    """
    card, (marks,) = _marked([answers], key, sensemap, verbs, metadata, resample, seed)
    provenance = {"answers": str(answers), "key": str(key), "seed": seed}
    return Scoring({"kind": "score", **answer_files.score(card, marks, by), "provenance": provenance})


def compare(
    first: FilePath,
    second: FilePath,
    key: FilePath,
    *,
    sensemap: FilePath | None = None,
    verbs: str | Iterable[str] | None = None,
    by: str | None = None,
    metadata: FilePath | None = None,
    resample: str = "documents",
    seed: int = 0,
) -> Comparison:
    """Test the first system minus the second: on the whole key, and on the instances that both answered.

    Args:
        first, second: The systems' answer files.
        key, sensemap, verbs, by, metadata, resample, seed: As for `score`.

    Example:
        result = verbwsd.compare("ours.key", "theirs.key", "gold.key")
        print(result.systems[1].coverage, result.both.difference.fine.p)
    """
    card, systems = _marked([first, second], key, sensemap, verbs, metadata, resample, seed)
    result = answer_files.compare(card, [str(first), str(second)], systems, by)
    return Comparison({"kind": "compare", **result, "provenance": {"key": str(key), "seed": seed}})


def _marked(
    files: Sequence[FilePath],
    key: FilePath,
    sensemap: FilePath | None,
    verbs: str | Iterable[str] | None,
    metadata: FilePath | None,
    resample: str,
    seed: int,
) -> tuple[Scorecard, list[Marks]]:
    lemmas = None if verbs is None else verbs.split(",") if isinstance(verbs, str) else list(verbs)
    gold = answer_files.Key(Path(key), lemmas, None if metadata is None else Path(metadata))
    card = Scorecard(gold.instances, None if sensemap is None else read_sensemap(Path(sensemap)), resample, seed)
    return card, [card.mark_answers(gold.answers_in(Path(file))) for file in files]
