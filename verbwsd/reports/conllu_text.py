"""Tagged sentences as CoNLL-U."""

import re
import unicodedata
from dataclasses import replace

from verbwsd.corpora import conllu
from verbwsd.corpora.answers import escape_label
from verbwsd.parsing.analysis import Analysis
from verbwsd.reports.universal_dependencies import universal_tree
from verbwsd.tagging.sources import Sentence
from verbwsd.tagging.tagged import TaggedSentence, TaggedVerb
from verbwsd.tagging.verb_table import OTHER_IDS

_OUR_FIELDS = ("Sense=", "Synset=", "SenseProb=", "Coarse=", "PropBank=", "VerbNet=", "ILI=", "OEWN=")


def conllu_text(tagged: TaggedSentence, coarse: bool, ids: bool) -> str:
    """CoNLL-U input comes back as it was, with the senses added. Other input needs its analysis."""
    sentence, verbs, analysis = tagged
    if sentence.block:
        block = replace(sentence.block, rows=[list(row) for row in sentence.block.rows])
        spans = [token.span() for token in re.finditer(r"\S+", sentence.text)]
    else:
        assert analysis is not None
        block = _block(sentence, analysis, spans := analysis.spans(sentence.text))
    for verb in verbs:
        # The verb's word may be a part of the parser's token, or several of them.
        last = sentence.position(verb.end) - 1
        row = next(row for row, (_, end) in zip(block.words, spans, strict=True) if end > last)
        kept = [field for field in row[conllu.MISC].split("|") if field != "_" and not field.startswith(_OUR_FIELDS)]
        row[conllu.MISC] = "|".join(kept + _fields(verb, coarse, ids)) or "_"
        if not sentence.block and verb.sense and row[conllu.FORM] == verb.word:
            row[conllu.LEMMA] = verb.lemma.partition("_")[0]
    text = "\n".join([*block.comments, *map("\t".join, block.rows)]) + "\n\n"
    return text if sentence.block else unicodedata.normalize("NFC", text)


def _fields(verb: TaggedVerb, coarse: bool, ids: bool) -> list[str]:
    values = [verb.sense, verb.synset, str(verb.probability), verb.coarse if coarse else None]
    values += [verb.ids.get(name) if ids else None for name in OTHER_IDS]
    return [name + escape_label(value) for name, value in zip(_OUR_FIELDS, values, strict=True) if value and verb.sense]


def _block(sentence: Sentence, analysis: Analysis, spans: list[tuple[int, int]]) -> conllu.Block:
    name = re.sub(r"[\s/]+", "_", sentence.document)  # In an id, a slash would name a language.
    block = conllu.Block(0, [f"# newdoc id = {name}"] if sentence.number == 0 else [])
    block.comments += [f"# sent_id = {name}-{sentence.number + 1}", f"# text = {' '.join(sentence.text.split())}"]
    for token, (word, (start, end)) in enumerate(zip(universal_tree(analysis), spans, strict=True)):
        spacing = "SpaceAfter=No" if sentence.text[end : end + 1].strip() else "_"
        form, lemma, tag = sentence.text[start:end], analysis.lemmas[token] or "_", analysis.tags[token]
        block.rows.append(
            [str(token + 1), form, lemma, word.tag, tag, "_", str(word.head), word.relation, "_", spacing]
        )
    return block
