"""Time verbwsd beside what a user would run instead, each as a whole process, in one run.

python benchmarks/speed.py PLAIN_PIPELINE.py [--only paper,neural,tag,semcor,scaling,small,knowledge]

PLAIN_PIPELINE.py is the baseline script; the corpora are in ../data beside it.
"""

import argparse
import contextlib
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import psutil

import verbwsd
from verbwsd.corpora.running_text import join_tokens
from verbwsd.corpora.targets import mark
from verbwsd.encoders import pretrained as encoder
from verbwsd.features.target import sites_of
from verbwsd.lexicon import wordnet
from verbwsd.reports.records import sheet
from verbwsd.resources.installing import resource_folder
from verbwsd.resources.nltk_data import nltk_corpus
from verbwsd.resources.spacy_models import DEFAULT, spacy_pipeline

STOCK = """import sys, spacy
lines = open(sys.argv[2], encoding="utf-8").read().split("\\n\\n")
for doc in spacy.load(sys.argv[1]).pipe(lines, n_process=int(sys.argv[3]), batch_size=64): pass"""
LESK = """import json, sys
if sys.argv[1] == "pywsd":
    from pywsd.lesk import adapted_lesk
    choose = lambda sentence, lemma: adapted_lesk(sentence, lemma, pos="v")
else:
    from nltk.wsd import lesk
    choose = lambda sentence, lemma: lesk(sentence.split(), lemma, "v")
cases = json.load(open("cases.json"))
right = sum(bool(answer := choose(sentence, lemma)) and answer.offset() in gold for sentence, lemma, gold in cases)
print(f"  {sys.argv[1]}: {right / len(cases):.1%}", file=sys.stderr)"""
NEURAL_VERBS = ("begin", "call", "carry", "develop", "draw", "dress", "drive", "face")  # The baseline is slow.


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # the peak of all its processes together


def timed(*commands: list, **environment: str) -> Timing:
    started, peak = time.perf_counter(), 0
    for command in commands:
        process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=os.environ | environment)
        while True:
            try:
                status = process.wait(0.2)
                break
            except psutil.TimeoutExpired:
                with contextlib.suppress(psutil.Error):
                    peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
        if status:
            sys.exit(f"failed: {command}")
    return Timing(time.perf_counter() - started, peak / 2**20)


def cli(*arguments: object) -> list:
    return [sys.executable, "-m", "verbwsd", *arguments]


def python(code: str, *arguments: object) -> list:
    return [sys.executable, "-c", code, *arguments]


def show(name: str, ours: Timing, baseline: Timing | None = None) -> None:
    ratio = (
        f"  baseline {baseline.seconds:6.1f} s  {baseline.seconds / ours.seconds:5.1f} times as fast"
        if baseline
        else ""
    )
    print(f"{name:44} {ours.seconds:6.1f} s {ours.megabytes:6.0f} MB{ratio}", flush=True)


def stock(text: str, processes: int) -> Timing:
    return timed(python(STOCK, spacy_pipeline(DEFAULT), text, processes))


def brown_text(name: str, words: int) -> str:
    """Paragraphs of the Brown corpus: text that does not repeat."""
    paragraphs, count = [], 0
    for path in sorted(nltk_corpus("brown").glob("c[a-r][0-9][0-9]")):
        for block in re.split(r"\n\s*\n\t", path.read_text("latin-1")):
            if count < words and (tokens := [token.rpartition("/")[0] or token for token in block.split()]):
                paragraphs.append(join_tokens(tokens)[0])
                count += len(paragraphs[-1].split())
    Path(name).write_text("\n\n".join(paragraphs), "utf-8")
    return name


def train_and_evaluate(preset: str, *options: str) -> Timing:
    shared = ["--no-cache", *options]
    return timed(
        cli("train", "senseval2:train", "-o", preset, "--preset", preset, *shared),
        cli("evaluate", preset, "senseval2:test", *shared),
    )


def paper(script: Path) -> None:
    baseline = timed([sys.executable, script, "linguistic", spacy_pipeline(DEFAULT)])
    show("train and evaluate, paper", train_and_evaluate("paper"), baseline)
    code = "import verbwsd as v; model = v.train('senseval2:train', preset='paper', cache=False)"
    code += "; v.evaluate(model, 'senseval2:test', cache=False)"
    show("  the same from Python", timed(python(code)), baseline)
    ablation = cli("ablate", "senseval2:train", "senseval2:test", "--preset", "paper", "--mode", "table1")
    timed(ablation)
    show("Table 1 ablation, analyses cached", timed(ablation), baseline)


def neural(script: Path) -> None:
    source, copy = script.parent.parent / "data" / "senseval2", Path("data/senseval2")
    copy.mkdir(parents=True)
    Path("baselines").mkdir()
    shutil.copyfile(source / "key", copy / "key")
    for name, codec in (("eng-lex-sample.training.xml.gz", gzip.open), ("eng-lex-samp.evaluation.xml", open)):
        with codec(source / name, "rb") as whole, codec(copy / name, "wb") as part:
            part.writelines(
                re.findall(rf'(?s)<lexelt item="(?:{"|".join(NEURAL_VERBS)})\.v">.*?</lexelt>'.encode(), whole.read())
            )
    verbwsd.train("senseval2:train", preset="neural", verbs=NEURAL_VERBS)  # builds the shared model if need be
    baseline = timed([sys.executable, shutil.copyfile(script, "baselines/plain.py"), "neural", encoder.DEFAULT])
    show(
        f"train and evaluate, neural, {len(NEURAL_VERBS)} verbs",
        train_and_evaluate("neural", "--verbs", ",".join(NEURAL_VERBS)),
        baseline,
    )


def tag(_: Path) -> None:
    verbwsd.tag("It is built.")
    large, tenth = brown_text("large.txt", 1_000_000), brown_text("tenth.txt", 100_000)
    show("tag, 1,000,000 words", timed(cli("tag", large, "-o", "out.jsonl")), stock(large, 2))
    show("tag, 100,000 words", timed(cli("tag", tenth, "-o", "out.jsonl")), stock(tenth, 2))
    show("  the same from Python", timed(python("import verbwsd, pathlib; verbwsd.tag(pathlib.Path('tenth.txt'))")))
    Path("one.txt").write_text("He kept his face expressionless.")
    show("tag, one sentence", timed(cli("tag", "one.txt")), stock("one.txt", 1))


def semcor(_: Path) -> None:
    sentences = {site.sentence for site in sites_of(verbwsd.read_corpus("semcor", pos=None))}
    Path("semcor.txt").write_text("\n\n".join(sentences), "utf-8")
    Path("empty").mkdir()
    Path("empty/resources").symlink_to(resource_folder())
    ours = timed(cli("train", "semcor", "-o", "all"), VERBWSD_HOME="empty")
    show("train semcor, nothing cached or built", ours, stock("semcor.txt", 2))
    print(f"  model: {sum(path.stat().st_size for path in Path('all').iterdir()) / 2**20:.0f} MB")


def scaling(_: Path) -> None:
    """One verb with ten times the instances: the hardest case for training."""
    corpus = verbwsd.read_corpus("serve")
    for count in (400, 4000):
        rows = [
            {"text": mark(each.text, each.start, each.end), "lemma": "serve", "sense": each.senses[0]}
            for each in corpus
        ]
        Path("serve.csv").write_bytes(sheet(rows[:4000][:: 4000 // count], "csv"))
        show(
            f"train, {count} instances of one verb", timed(cli("train", "serve.csv", "-o", "serve.model", "--no-cache"))
        )
        show(f"predict, {count} instances", timed(cli("predict", "serve.model", "serve.csv", "--no-cache")))


def small(_: Path) -> None:
    """Every other command and function, on the example files, with analyses cached."""
    shutil.copytree(Path(__file__).parent.parent / "data" / "examples", ".", dirs_exist_ok=True)
    timed(cli("train", "verbs.csv", "-o", "own"), cli("predict", "own", "verbs.csv", "-o", "key"))
    show("--help", timed(cli("--help")))
    corpus, sentence = "verbs.csv", "She [runs] a cafe."
    calls = {
        "score": ["key", "key"], "compare": ["key", "key", "key"], "inspect": [corpus], "evaluate": ["own", corpus],
        "predict": ["own", corpus], "explain": ["own", sentence], "crossval": [corpus], "ablate": [corpus],
        "robustness": [corpus, corpus], "suggest": ["own", "story.txt"],
    }  # fmt: skip
    for name, arguments in calls.items():
        function = python(f"import verbwsd; verbwsd.{name}(*{arguments})")
        print(
            f"{name:44} {timed(cli(name, *arguments)).seconds:6.1f} s, from Python {timed(function).seconds:.1f} s",
            flush=True,
        )


def knowledge(script: Path) -> None:
    """Needs pywsd and the NLTK data that it loads; PYWSD_PYTHON may name another Python that has them."""
    folder = script.parent.parent / "data" / "koeling"
    koeling = ["knowledge", folder / "bnc.sentences.txt", "--key", folder / "bnc.gold.txt"]
    corpus = verbwsd.read_corpus(koeling[1], key=koeling[3], pos=None)
    verbwsd.knowledge(corpus[:5], method="paper")  # builds the gloss vectors if need be
    Path("koeling.txt").write_text("\n\n".join(each.text for each in corpus), "utf-8")
    parsing = stock("koeling.txt", 2)
    show("knowledge, Koeling", timed(cli(*koeling, "--no-cache")), parsing)
    show("  the paper's method", timed(cli(*koeling, "--no-cache", "--method", "paper")), parsing)
    ours = timed(cli("knowledge", "allwords:ALL", "--pos", "verb", "--no-cache"))
    result = verbwsd.knowledge("allwords:ALL", pos="verb")
    print(
        f"  verbwsd: {result['fine']['recall']:.1%}; first sense: {result['baseline']['fine']['recall']:.1%}",
        flush=True,
    )
    verbs = verbwsd.read_corpus("allwords:ALL")
    golds = ([int(wordnet.synset_of(key).id[1:]) for key in each.senses] for each in verbs)
    cases = [(site.sentence, site.lemma, gold) for site, gold in zip(sites_of(verbs), golds, strict=True)]
    Path("cases.json").write_text(json.dumps(cases))
    answering = timed(python("import verbwsd; verbwsd.disambiguate('allwords:ALL', pos='verb')"))
    for rival in ("nltk", "pywsd"):
        interpreter = os.environ.get("PYWSD_PYTHON", sys.executable)
        baseline = timed([interpreter, "-c", LESK, rival])
        show(f"knowledge, ALL verbs, beside {rival}", ours, baseline)
        show("  the answers alone, from Python", answering, baseline)


SUITES: dict[str, Callable[[Path], None]] = {
    each.__name__: each for each in (paper, neural, tag, semcor, scaling, small, knowledge)
}

if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("baseline", type=lambda name: Path(name).resolve())
    arguments.add_argument("--only", default=",".join(SUITES))
    options = arguments.parse_args()
    os.environ["NLTK_DATA"] = os.pathsep.join(
        [str(nltk_corpus("wordnet").parent.parent), os.environ.get("NLTK_DATA", "")]
    )
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in options.only.split(","):
            SUITES[name](options.baseline)
