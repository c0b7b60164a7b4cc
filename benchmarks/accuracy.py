"""Every supervised accuracy figure in docs/results.md.

python benchmarks/accuracy.py [--presets paper,default,neural] [--senseval3 EnglishLS.train]
"""

import argparse
from pathlib import Path

import numpy as np
from verbwsd.tagging.default_model import default_model

import verbwsd
from verbwsd.corpora.markup import elements
from verbwsd.corpora.running_text import join_tokens
from verbwsd.evaluation.statistics import calibration_error, interval
from verbwsd.parallel import Runtime
from verbwsd.reports.text_table import score
from verbwsd.resources.public_corpora import PUBLIC_CORPORA, public_file


def show(name: str, result: dict) -> None:
    grains = "  ".join(f"{grain} {score(result[grain], 'recall')}" for grain in ("fine", "coarse") if grain in result)
    notes = f"baseline {score(result['baseline']['fine'], 'recall')}  calibration {result['calibration_error']:.3f}"
    counts = f"right {result['fine']['correct']:.0f}  overlap {result['background_overlap']}"
    print(f"{name:42} {grains}  {notes}  {counts}", flush=True)


def tag_plain_text(model: verbwsd.Model) -> None:
    """Tag each document of ALL as raw text. A gold verb that `tag` does not find counts as wrong."""
    gold = {each.id: each.senses for each in verbwsd.read_corpus("allwords:ALL")}
    path = public_file(PUBLIC_CORPORA["allwords:all"].text)
    text, targets = "", {}
    for document in elements(path, path.read_text("utf-8"), "text"):
        for words in document:
            sentence, spans = join_tokens([word.text for word in words])
            targets |= {len(text) + start: word.get("id") for word, (start, _) in zip(words, spans, strict=True)}
            text += f"{sentence} "
        text += "\n\n"
    found = {targets.get(verb.start): verb for verb in verbwsd.tag(text, model)}
    right = np.array([id in found and found[id].sense in senses for id, senses in gold.items()], float)
    located = np.array([id in found for id in gold])
    error = calibration_error(np.array([found[id].probability for id in gold if id in found]), right[located])
    result = score({"micro": right.mean(), "interval": interval(right)})
    print(
        f"{'  tag on its plain text':42} fine {result}  found {located.mean():.1%}  calibration {error:.3f}", flush=True
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--presets", default="paper,default,neural")
    arguments.add_argument("--senseval3", type=Path)
    options = arguments.parse_args()
    for preset in options.presets.split(","):
        print(preset)
        for marks in (True, False):
            model = verbwsd.train("senseval2:train", preset=preset, marks=marks)
            show(
                f"  Senseval-2, {'with' if marks else 'without'} marks",
                verbwsd.evaluate(model, "senseval2:test", marks=marks),
            )
        if options.senseval3:
            sensemap = options.senseval3.with_suffix(".sensemap")
            show(
                "  Senseval-3 training verbs, 5 folds",
                verbwsd.crossval(options.senseval3, preset=preset, sensemap=sensemap),
            )
        if preset != "paper":
            model = default_model(preset, Runtime())
            everything = verbwsd.read_corpus("allwords:ALL")
            show("  ALL", verbwsd.evaluate(model, everything))
            unseen = [each for each in everything if each.metadata["dataset"] != "semeval2007"]
            show("  ALL without semeval2007", verbwsd.evaluate(model, unseen))
            tag_plain_text(model)


if __name__ == "__main__":
    main()
