"""Pick the reader for a file, a folder or a known name, and attach its key."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from verbwsd import plugins
from verbwsd.corpora import allwords, conllu, koeling, semcor, senseval, sentence_rows, ufsac
from verbwsd.corpora.answers import AnswerIndex, read_answers, read_sensemap
from verbwsd.corpora.grids import BINARY_TABLES, WORKBOOKS, from_dataframe, from_records
from verbwsd.corpora.labels import check_labels
from verbwsd.corpora.markup import refuse_entities
from verbwsd.corpora.options import ReadOptions, part_of_speech
from verbwsd.corpora.targets import marked_sentence
from verbwsd.errors import InputError, preview, unknown_name
from verbwsd.instances import Corpus, Instance, head_word, normal_lemma
from verbwsd.parallel import without_collector
from verbwsd.progress import log, track
from verbwsd.resources.nltk_data import nltk_corpus
from verbwsd.resources.public_corpora import PUBLIC_CORPORA, public_file
from verbwsd.storage import digest, note_input
from verbwsd.textfiles import files_under, read_text, suffix_of

Reader = Callable[[Path, str, ReadOptions], list[Instance]]
FilePath = str | os.PathLike[str]
# The first pattern found near the start of a file picks its reader; anything else is a table.
READERS: list[tuple[re.Pattern[str], Reader]] = [
    (re.compile(r"(?is)\A\s*<.*<lexelt\b|\A\s*<lexelt\b"), senseval.read),
    (re.compile(r"(?s)\A\s*<.*<(contextfile|s snum)\b"), semcor.read),
    (re.compile(r"(?s)\A\s*<.*\bsurface_form\s*="), ufsac.read),
    (re.compile(r"(?s)\A\s*<.*<sentence\b"), allwords.read),
    (re.compile(r"\A# ?global\.columns|\A(?:[ \t]*+(?:#.*+)?\n)*+[ \t]*1(?:-\d+)?(?:\t[^\t\n]*+){9}"), conllu.read),
    (re.compile(rf"\A{koeling.SENTENCE_LINE.pattern}"), koeling.read),
]
_SNIFFED_CHARACTERS = 50_000
_CORPUS_SUFFIXES = frozenset(
    [*WORKBOOKS, *".xml .csv .tsv .jsonl .ndjson .json .parquet .conllu .conllup .pos .train .test".split()]
)
_SEMCOR_NAMES = re.compile(r"br-[a-z]\d\d")
NAMES = ("semcor", "serve", *PUBLIC_CORPORA)


def read_corpus(
    source: Any,
    *,
    key: FilePath | None = None,
    sensemap: FilePath | None = None,
    verbs: str | Iterable[str] | None = None,
    pos: str | None = "v",
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    marks: bool = True,
) -> Corpus:
    """Read a file, a folder, a known name such as `semcor`, a DataFrame, or a list of instances.

    `pos` picks the part of speech (None for all) and `verbs` the lemmas. `columns` names the
    columns of a table whose headings are unusual, as in `{"text": "Beleg"}`. Without `marks`, the
    corpus's phrasal marks are dropped, as raw text has none.
    """
    if pos is not None and not part_of_speech(pos):
        raise unknown_name("part of speech", pos, ["verb", "noun", "adjective", "adverb"])
    names = verbs.split(",") if isinstance(verbs, str) else verbs
    lemmas = None if names is None else frozenset(filter(None, map(normal_lemma, names)))
    options = ReadOptions(pos and part_of_speech(pos), lemmas, columns or {}, sheet)
    if isinstance(source, str | os.PathLike):
        corpus = _read_named(os.fspath(source), options, has_key=key is not None)
    elif hasattr(source, "itertuples"):
        corpus = Corpus(sentence_rows.from_grid(from_dataframe(source), options), "DataFrame")
    else:
        corpus = _from_objects(source, options)
    if not corpus:
        which = f" of {preview(sorted(lemmas))}" if lemmas else " of verbs" if options.pos == "v" else ""
        raise InputError(f"{corpus.name}: no instances{which}")
    if absent := lemmas and lemmas - {
        name for instance in corpus for name in (instance.lemma, head_word(instance.lemma))
    }:
        log.warning("%s has no instances of %s", corpus.name, preview(sorted(absent)))
    if key is not None:
        corpus = _with_key(corpus, Path(key))
    if not marks:
        corpus = corpus.holding(replace(instance, lemma=head_word(instance.lemma), entry=None) for instance in corpus)
    if sensemap is not None:
        corpus.sensemap = read_sensemap(Path(sensemap))
        if not any(sense in corpus.sensemap for instance in corpus for sense in instance.senses) and corpus[0].senses:
            log.warning("%s groups none of the senses in %s", sensemap, corpus.name)
    return corpus


def _from_objects(source: Iterable[Any], options: ReadOptions) -> Corpus:
    """Instances, marked sentences, or dicts that are the rows of a table."""
    items = list(enumerate(source, 1))
    if items and all(isinstance(item, Mapping) for _, item in items):
        return Corpus(sentence_rows.from_grid(from_records("records", items, "record"), options), "records")
    if strange := [type(item).__name__ for _, item in items if not isinstance(item, str | Instance)]:
        raise InputError(f"a corpus holds marked sentences, dicts or Instances, not {strange[0]}")
    given = (marked_sentence(item, str(number)) if isinstance(item, str) else item for number, item in items)
    any_pos = replace(options, pos=None)
    wanted = (instance for instance in given if any_pos.wants(instance.lemma, instance.pos))
    return source.holding(wanted) if isinstance(source, Corpus) else Corpus(wanted)


def _read_named(name: str, options: ReadOptions, has_key: bool) -> Corpus:
    path, key, sensemap = Path(name), None, None
    # A known name wins over a folder of that name, which is often the model trained on it.
    known = name.lower() if name.lower() in NAMES and not path.is_file() else None
    if known == "semcor":
        path = nltk_corpus("semcor")
    elif known == "serve":
        path = nltk_corpus("senseval") / "serve.pos"
    elif known:
        public = PUBLIC_CORPORA[known]
        path = public_file(public.text)
        key = public_file(public.key) if public.key else None
        sensemap = read_sensemap(public_file(public.sensemap)) if public.sensemap else None
    elif not path.exists() and name != "-":
        raise InputError(f"{name}: no such file or folder. Corpora known by name: {', '.join(NAMES)}")
    corpus = Corpus(name=name, sensemap=sensemap)
    suffixes = _CORPUS_SUFFIXES | {f".{ending}" for ending in plugins.names(plugins.READERS)}
    for file in track(files_under(path, suffixes, _SEMCOR_NAMES), f"Reading {name}"):
        instances = Corpus(_read_file(file, options), str(file))
        own_key = None if has_key else key or allwords.key_beside(file)
        corpus += _with_key(instances, own_key) if own_key else instances
    return corpus


@without_collector()
def _read_file(path: Path, options: ReadOptions) -> list[Instance]:
    if (ending := suffix_of(path)[1:]) in plugins.names(plugins.READERS):
        note_input(path)
        found = plugins.load(plugins.READERS, ending)(path)
        return [instance for instance in found if options.wants(instance.lemma, instance.pos)]
    if suffix_of(path) in BINARY_TABLES:
        return sentence_rows.read(path, None, options)
    text = read_text(path)
    start = text[:_SNIFFED_CHARACTERS]
    if ".conllu" in path.name.lower() and text.strip():
        return conllu.read(path, text, options)
    for pattern, reader in READERS:
        if pattern.search(start) and "\t<<<" not in start[:2000]:  # CQPweb's rows may be as wide as CoNLL-U's
            return reader(path, text, options)
    if re.match(r"\s*<[?!]|\s*<corpus", start):
        refuse_entities(path, text)
        raise InputError(f"{path}: no instances; expected Senseval, SemCor, all-words or UFSAC XML")
    return sentence_rows.read(path, text, options)


def _with_key(corpus: Corpus, path: Path) -> Corpus:
    if (agreed := koeling.read_votes(path)) is not None:
        return corpus.holding(
            replace(instance, senses=agreed[instance.id]) for instance in corpus if instance.id in agreed
        )
    key = AnswerIndex(read_answers(path, gold=True))
    lines = [key.find(instance.lemma, instance.id) for instance in corpus]
    if missing := [
        instance.id for instance, line in zip(corpus, lines, strict=True) if not line and not instance.senses
    ]:
        raise InputError(f"{path}: no answer for {len(missing)} instances of {corpus.name}: {preview(missing)}")
    return corpus.holding(
        replace(instance, senses=line.senses) if line else instance
        for instance, line in zip(corpus, lines, strict=True)
    )


def describe_corpus(corpus: Corpus) -> dict[str, Any]:
    content = "\n".join(
        f"{instance.id} {instance.start} {instance.word} {instance.senses} {len(instance.text)}" for instance in corpus
    )
    return {"name": corpus.name, "instances": len(corpus), "digest": digest(content.encode())}


def labelled(corpus: Corpus) -> Corpus:
    """The instances that have a gold sense; the user is told how many are left out."""
    kept = corpus.holding(instance for instance in corpus if instance.senses)
    if not kept:
        raise InputError(
            f"{corpus.name}: no instance has a sense. Give the answers with --key, "
            "or name the label column with --column sense=NAME"
        )
    if len(kept) < len(corpus):
        log.warning(
            "%s: %d of %d instances have no sense and are left out", corpus.name, len(corpus) - len(kept), len(corpus)
        )
    check_labels(kept)
    return kept
