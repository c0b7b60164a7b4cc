"""CoNLL-U, with senses in the MISC column."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from verbwsd.corpora.answers import unescape_label
from verbwsd.corpora.labels import is_placeholder
from verbwsd.corpora.options import Problems, ReadOptions, part_of_speech
from verbwsd.corpora.running_text import AnnotatedSentence, document_instances
from verbwsd.instances import Instance, normal_lemma
from verbwsd.lexicon.keys import normal_label
from verbwsd.lexicon.morphology import verb_lemma
from verbwsd.textfiles import numbered_lines

_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
ID, FORM, LEMMA, UPOS, XPOS, MISC = 0, 1, 2, 3, 4, 9
_SENSE_FIELDS = ("sense", "sensekey", "sense_key", "wnsense", "wsd", "synset", "roleset")


@dataclass
class Block:
    """One sentence, with every line kept so that it can be written back."""

    line: int
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)

    @property
    def words(self) -> list[list[str]]:
        """The rows of real words, without ranges (1-2) and empty nodes (1.1)."""
        return [row for row in self.rows if row[ID].isdigit()]

    def comment(self, name: str) -> str | None:
        for comment in self.comments:
            key, _, value = comment.lstrip("# ").partition("=")
            if key.strip().lower() == name:
                return value.strip()
        return None

    @property
    def starts_document(self) -> bool:
        return self.comment("newdoc id") is not None or self.comment("newdoc") is not None


def blocks(lines: Iterable[str], problems: Problems, is_quiet: Callable[[], bool] = bool) -> Iterator[Block | None]:
    """The sentences, with None for each that is malformed. `is_quiet` says that no more lines are at hand."""
    block, is_broken = None, False
    columns: list[str] = []
    for number, line in enumerate(lines, 1):
        line = line.strip()
        row = [column.strip() for column in line.split("\t" if "\t" in line else None)]
        begins = line.startswith("#") or (line and row[ID].partition("-")[0] == "1")
        # A blank line alone ends a sentence only on a quiet pipe: editors add and drop such lines.
        if block and (block.words or is_broken) and (begins or (not line and is_quiet())):
            yield None if is_broken else block
            block, is_broken = None, False
        if not line:
            continue
        block = block or Block(number)
        if declared := re.match(r"#\s*global\.columns\s*=(.*)", line):
            columns = declared[1].upper().split()
        elif line.startswith("#"):
            block.comments.append(line)
        elif len(row) < (len(columns) or 10) or not row[ID][:1].isdigit() or not (row := _usual(row, columns))[FORM]:
            problems.add(f"line {number}", "not a CoNLL-U word line: it needs 10 columns, from ID to MISC")
            is_broken = True
        else:
            block.rows.append(row)
    if block and block.words and not is_broken:
        yield block


def _usual(row: list[str], columns: list[str]) -> list[str]:
    """A CoNLL-U Plus row in the usual ten columns, with its sense, if it has a column for one, in the eleventh."""
    if not columns:
        return row
    cells = dict(zip(columns, row, strict=False))
    senses = [cell for name, cell in cells.items() if name.lower().rpartition(":")[2] in (*_SENSE_FIELDS, "pred")]
    return [cells.get(name, "_") for name in _COLUMNS] + senses[:1]


def _senses(row: list[str]) -> list[str]:
    fields = {name.strip().lower(): value for name, _, value in (part.partition("=") for part in row[MISC].split("|"))}
    # Universal Propositions has its roleset after MISC or, in some languages, in MISC's place after a flag.
    roleset = row[MISC] if row[MISC - 1] == "Y" else row[MISC + 1] if len(row) > 10 else ""
    is_role = re.fullmatch(r"([CR]-)?(V|A(RG)?[0-9MA](-\w+)?)", roleset)
    labels = next((fields[name] for name in _SENSE_FIELDS if name in fields), "" if is_role else roleset)
    return [normal_label(unescape_label(label)) for label in re.split("[,;]", labels) if not is_placeholder(label)]


def read(path: Path, text: str, options: ReadOptions) -> list[Instance]:
    """The words with a sense; in a file with none, every verb."""
    problems = Problems(path)
    sentences = list(filter(None, blocks((line for _, line in numbered_lines(path, text)), problems)))
    labelled = any(_senses(row) for block in sentences for row in block.words)
    tagged: list[tuple[str | None, AnnotatedSentence]] = []
    document = None
    for number, block in enumerate(sentences, 1):
        if block.starts_document:
            document = block.comment("newdoc id") or f"{path.name}:{block.line}"
        tagged.append((document, sentence := AnnotatedSentence()))
        for row in block.words:
            sentence.add(row[FORM])
            senses = _senses(row)
            pos = part_of_speech(row[UPOS]) or part_of_speech(row[XPOS]) or (options.pos if senses else None)
            if pos and (senses if labelled else row[UPOS].upper() != "AUX"):
                lemma = verb_lemma(row[FORM]) if row[LEMMA] == "_" else normal_lemma(row[LEMMA])
                if options.wants(lemma, pos):
                    sentence.annotate_last(f"{block.comment('sent_id') or number}.{row[ID]}", lemma, pos, senses)
    instances: list[Instance] = []
    for document, group in groupby(tagged, lambda pair: pair[0]):
        with problems.at(f"document {document or 1}"):
            instances += document_instances([sentence for _, sentence in group], document, {})
    problems.raise_any()
    # LEMMA is one word's lemma, so it does not say whether the verb is phrasal.
    return [instance if "_" in instance.lemma else replace(instance, entry=None) for instance in instances]
