"""Every accuracy figure in docs/results.md that a trained or a ready model gives.

python benchmarks/accuracy.py [--presets paper,default] [--only senseval2,allwords] [--data FOLDER]

FOLDER holds the corpora that have no name here, laid out as docs/results.md says; without it those suites are skipped.
"""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import verbwsd
from verbwsd import Instance
from verbwsd.corpora.dictionaries import read_dictionary
from verbwsd.corpora.markup import elements
from verbwsd.corpora.running_text import join_tokens
from verbwsd.evaluation.statistics import calibration_error, interval
from verbwsd.evaluation.subsets import clusters_of
from verbwsd.inventories.dictionary import Dictionary
from verbwsd.model.ready import FOR_PRESET
from verbwsd.model.settings import choose_settings
from verbwsd.model.training import fit
from verbwsd.parallel import Runtime
from verbwsd.reports.text_table import score
from verbwsd.resources.public_corpora import PUBLIC_CORPORA, public_file


def show(name: str, result: dict) -> None:
    grains = "  ".join(f"{grain} {score(result[grain], 'recall')}" for grain in ("fine", "coarse") if grain in result)
    notes = f"baseline {score(result['baseline']['fine'], 'recall')}  calibration {result['calibration_error']:.3f}"
    counts = f"scored {result['fine']['total']}  set aside {result['background_overlap']}"
    print(f"  {name:40} {grains}  {notes}  {counts}", flush=True)


def show_credit(name: str, instances: Sequence[Instance], right: Sequence[float], note: str = "") -> None:
    credit, clusters = np.array(right, float), clusters_of(instances, "documents")[1]
    figure = score({"micro": credit.mean(), "interval": interval(credit, clusters)})
    print(f"  {name:40} fine {figure}  of {len(credit)}  {note}", flush=True)


def credit_of(model: verbwsd.Model, instances: Sequence[Instance]) -> list[bool]:
    return [found.sense in gold.senses for found, gold in zip(model.predict(instances), instances, strict=True)]


def senseval2(preset: str, data: Path) -> None:
    for marks in (True, False):
        model = verbwsd.train("senseval2:train", preset=preset, marks=marks)
        result = verbwsd.evaluate(model, "senseval2:test", marks=marks)
        show(f"Senseval-2, {'with' if marks else 'without'} marks", result)


def senseval3(preset: str, data: Path) -> None:
    corpus = data / "senseval3/EnglishLS.train"
    show("Senseval-3, 5 folds", verbwsd.crossval(corpus, preset=preset, sensemap=corpus.with_suffix(".sensemap")))


def allwords(preset: str, data: Path) -> None:
    model, corpus = verbwsd.load(FOR_PRESET[preset]), verbwsd.read_corpus("allwords:ALL")
    show("ALL", verbwsd.evaluate(model, corpus))
    in_semcor = {sense for instance in verbwsd.read_corpus("semcor") for sense in instance.senses}
    parts: dict[str, Callable[[Instance], bool]] = {
        "without semeval2007": lambda verb: verb.metadata["dataset"] != "semeval2007",
        "senses that are not the first": lambda verb: model.usual_sense(verb.lemma) not in verb.senses,
        "senses that SemCor lacks": lambda verb: in_semcor.isdisjoint(verb.senses),
    }
    right = np.array(credit_of(model, corpus))
    for name, belongs in parts.items():
        show_credit(f"  {name}", list(filter(belongs, corpus)), right[list(map(belongs, corpus))])
    _tag_plain_text(model, corpus)


def _tag_plain_text(model: verbwsd.Model, corpus: Sequence[Instance]) -> None:
    """Tag each document of ALL as raw text. A gold verb that `tag` does not find counts as wrong."""
    path = public_file(PUBLIC_CORPORA["allwords:all"].text)
    text, targets = "", {}
    for document in elements(path, path.read_text("utf-8"), "text"):
        for words in document:
            sentence, spans = join_tokens([word.text for word in words])
            targets |= {len(text) + start: word.get("id") for word, (start, _) in zip(words, spans, strict=True)}
            text += f"{sentence} "
        text += "\n\n"
    tagged = {targets.get(verb.start): verb for verb in verbwsd.tag(text, model)}
    right = np.array([gold.id in tagged and tagged[gold.id].sense in gold.senses for gold in corpus], float)
    found = np.array([gold.id in tagged for gold in corpus])
    chances = np.array([tagged[gold.id].probability for gold in corpus if gold.id in tagged])
    note = f"found {found.mean():.1%}  calibration {calibration_error(chances, right[found]):.3f}"
    show_credit("  tag on its plain text", corpus, right, note)


def _rows(path: Path, wanted: Callable[[dict], bool], labels: str = "senses") -> list[Instance]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = list(filter(wanted, map(json.loads, lines)))
    return [
        Instance(str(at), row["text"], row["start"], row["end"], row["lemma"], tuple(row[labels]), document=document)
        for at, row in enumerate(rows)
        for document in [row["id"].partition(":")[0].rstrip("0123456789")]
    ]


def masc(preset: str, data: Path) -> None:
    """The verbs whose label maps to a single WordNet key, and that the weights did not see."""
    verbs = _rows(data / "masc_senses/verbs.jsonl.gz", lambda row: len(row["wordnet"]) == 1, "wordnet")
    model = verbwsd.load(FOR_PRESET[preset])
    held_out = [
        verb
        for verb, found in zip(verbs, verbwsd.predict("wordnet", verbs), strict=True)
        if not found.overlaps_background
    ]
    show("MASC, held out, one key", verbwsd.evaluate(model, [replace(verb, entry=verb.lemma) for verb in held_out]))


def inventories(preset: str, data: Path) -> None:
    rolesets = _rows(data / "propbank/ewt.test.jsonl.gz", lambda row: row["upos"] == "VERB")
    show("propbank, web treebank test", verbwsd.evaluate("propbank", rolesets))
    classes = _rows(data / "verbnet/ewt.jsonl.gz", lambda row: row["split"] == "test" and row["senses"] != ["None"])
    show("verbnet, web treebank test", verbwsd.evaluate("verbnet", classes))


def dictionary(preset: str, data: Path) -> None:
    corpus = verbwsd.read_corpus(data / "senseval3/EnglishLS.train")
    whole = read_dictionary(data / "senseval3/dictionary.csv")
    show("Senseval-3 from its dictionary alone", verbwsd.evaluate(verbwsd.train(glosses=whole, preset=preset), corpus))
    settings = choose_settings(preset)
    table = settings.extractor().extract(corpus, Runtime())

    def answers(inventory: Dictionary | None, taught: list[int], asked: Sequence[int]) -> list[verbwsd.Prediction]:
        lines = [corpus[row] for row in taught]
        model = fit(lines, table.take(taught), settings, Runtime(), inventory=inventory, estimate=False)
        return model.answer_instances([corpus[row] for row in asked], table.take(asked))

    _with_lines(answers, corpus, whole)
    _without_a_sense(answers, corpus, whole)


def _with_lines(answers: Callable, corpus: Sequence[Instance], whole: Dictionary, lines: int = 10) -> None:
    right = defaultdict(list)
    for seed in range(5):
        taught, asked, uses = [], [], Counter()
        for row in np.random.default_rng(seed).permutation(len(corpus)).tolist():
            uses[corpus[row].lemma] += 1
            (taught if uses[corpus[row].lemma] <= lines else asked).append(row)
        for name, inventory, rows in (("dictionary", whole, []), ("lines", None, taught), ("both", whole, taught)):
            found = answers(inventory, rows, asked)
            right[name] += [answer.sense in corpus[row].senses for answer, row in zip(found, asked, strict=True)]
    print(f"  with {lines} lines a verb: " + ", ".join(f"{name} {np.mean(found):.1%}" for name, found in right.items()))


def _without_a_sense(answers: Callable, corpus: Sequence[Instance], whole: Dictionary) -> None:
    """Remove one attested sense of each verb at random, and see whether `fit` is lower for its uses."""
    golds = [{whole.sense(label, verb.lemma) for label in verb.senses} - {None} for verb in corpus]
    asked, attested = [row for row, gold in enumerate(golds) if gold], set().union(*golds)
    listed = list(map(whole.senses, whole.entries()))
    choices = [[sense for sense in senses if sense in attested] for senses in listed]
    areas = []
    for seed in range(40):
        random = np.random.default_rng(seed)
        removed = {senses[random.integers(len(senses))] for senses in choices}
        kept = [(sense, whole.describe(sense)) for senses in listed for sense in senses if sense not in removed]
        fits = [answer.fit for answer in answers(Dictionary(kept), [], asked)]
        areas.append(roc_auc_score([bool(golds[row] - removed) for row in asked], fits))
    print(f"  fits no sense: AUC {np.mean(areas):.3f}, from {min(areas):.3f} to {max(areas):.3f}", flush=True)


# Each suite, the presets that it has a figure for, and whether it needs --data.
ALL_PRESETS, WITH_NETWORK = ("paper", "linguistic", "default", "neural"), ("default", "neural")
SUITES = [
    (senseval2, ALL_PRESETS, False),
    (senseval3, ALL_PRESETS, True),
    (allwords, WITH_NETWORK, False),
    (masc, WITH_NETWORK, True),
    (inventories, ("default",), True),
    (dictionary, WITH_NETWORK, True),
]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--presets", default=",".join(ALL_PRESETS))
    arguments.add_argument("--only", default=",".join(suite.__name__ for suite, _, _ in SUITES))
    arguments.add_argument("--data", type=Path)
    options = arguments.parse_args()
    for preset in options.presets.split(","):
        print(preset)
        for suite, presets, needs_data in SUITES:
            if suite.__name__ in options.only.split(",") and preset in presets and (options.data or not needs_data):
                suite(preset, options.data)


if __name__ == "__main__":
    main()
