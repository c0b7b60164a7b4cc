"""Knowledge-based disambiguation."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import Any

from verbwsd.corpora.reading import FilePath, describe_corpus, labelled, read_corpus
from verbwsd.errors import InputError
from verbwsd.evaluation import sweeps
from verbwsd.evaluation.scorecard import Scorecard
from verbwsd.instances import Prediction
from verbwsd.knowledge_based import disambiguation
from verbwsd.lexicon import wordnet
from verbwsd.parallel import Runtime
from verbwsd.parsing.parser import Parser, full_name
from verbwsd.results.experiments import Sweep
from verbwsd.results.scores import Evaluation


def disambiguate(
    corpus: Any,
    *,
    method: str = "combined",
    selector: str | None = None,
    parser: str | None = None,
    pos: str | None = None,
    key: FilePath | None = None,
    verbs: str | Iterable[str] | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    marks: bool = True,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> list[Prediction]:
    """Choose WordNet senses without any labelled data.

    Args:
        corpus: The instances, in any form that `read_corpus` takes.
        method: "combined", or "paper" for Lu, Huang & Zhu's own.
        selector: What picks the feature words: "window", "depend", "ptree" or "dtree". The paper's method takes
            "ptree" by default; the combined one goes by nearness.
        parser: The selectors' parser; "md" by default.
        pos: Only this part of speech; by default, all.
        key, verbs, columns, sheet, marks: How to read the corpus, as for `read_corpus`.
        jobs, cache, scheduler: Where the work runs, as for `train`.

    Example:
        (prediction,) = verbwsd.disambiguate(["The band [played] a waltz."])
        print(prediction.sense, prediction.probability)
    """
    instances = read_corpus(corpus, key=key, verbs=verbs, pos=pos, columns=columns, sheet=sheet, marks=marks)
    parsing = _parser(parser, cache, is_used=bool(selector) or method != "combined")
    return disambiguation.disambiguate(instances, method, selector, parsing, Runtime(jobs, cache, scheduler))


def knowledge(
    corpus: Any,
    *,
    method: str | None = None,
    selector: str | None = None,
    sweep: bool = False,
    parser: str | None = None,
    pos: str | None = None,
    resample: str = "documents",
    seed: int = 0,
    key: FilePath | None = None,
    sensemap: FilePath | None = None,
    verbs: str | Iterable[str] | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    marks: bool = True,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> Evaluation | Sweep:
    """Score `disambiguate` on a labelled corpus, beside WordNet's first sense.

    Args:
        corpus, method, selector, parser, pos: As for `disambiguate`.
        sweep: Compare the selectors and vary their parameters, with the paper's method. The result is a `Sweep`.
        resample: What intervals and tests resample: "documents", "verbs" or "instances".
        seed: The seed of the resampling.
        key, sensemap, verbs, columns, sheet, marks: How to read the corpus, as for `read_corpus`.
        jobs, cache, scheduler: Where the work runs, as for `train`.

    Example:
        result = verbwsd.knowledge("semcor", verbs="play")
        print(result.fine.recall, result.baseline.fine.recall)
    """
    method = method or ("paper" if sweep else "combined")
    if sweep and (selector or method != "paper"):
        raise InputError("a sweep tries every selector with the paper's method; leave out --method and --selector")
    parsing = _parser(parser, cache, is_used=bool(selector) or method != "combined")
    runtime = Runtime(jobs, cache, scheduler)
    instances = labelled(
        read_corpus(corpus, key=key, sensemap=sensemap, verbs=verbs, pos=pos, columns=columns, sheet=sheet, marks=marks)
    )
    instances = sweeps.with_wordnet_keys(instances)
    card = Scorecard(instances, instances.sensemap, resample, seed)
    provenance = {
        "data": describe_corpus(instances),
        "settings": {"method": method, "selector": selector, "seed": seed}
        | ({"parser": parsing.name} if selector or method != "combined" else {}),
        "versions": {"verbwsd": version("verbwsd"), "wordnet": wordnet.version()},
    }
    if sweep:
        return Sweep(sweeps.sweep(card, parsing, runtime) | {"provenance": provenance})
    predictions = disambiguation.disambiguate(instances, method, selector, parsing, runtime)
    return Evaluation(sweeps.knowledge_scores(card, predictions) | {"provenance": provenance})


def _parser(name: str | None, cache: bool, *, is_used: bool) -> Parser:
    if name and not is_used:
        raise InputError("the combined method parses only for a selector; name one, or leave out --parser")
    return Parser(full_name(name or "md"), cache=cache)
