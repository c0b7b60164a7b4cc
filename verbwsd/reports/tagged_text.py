"""Tagged sentences as coloured text, JSON Lines, CoNLL-U or HTML."""

import html
import json
from collections.abc import Callable, Iterable

from verbwsd.corpora import conllu
from verbwsd.corpora.answers import escape_label
from verbwsd.reports.html import render
from verbwsd.reports.text_formats import printable
from verbwsd.tagging.tagged import TaggedSentence, TaggedVerb

FORMATS = ("text", "jsonl", "conllu", "html")
_UNIVERSAL_TAGS = {
    "NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "WRB": "ADV", "PRP": "PRON",
    "WP": "PRON", "EX": "PRON", "DT": "DET", "PDT": "DET", "WDT": "DET", "IN": "ADP", "RP": "ADP", "CC": "CCONJ",
    "CD": "NUM", "TO": "PART", "POS": "PART", "UH": "INTJ", "$": "SYM", "SYM": "SYM",
}  # fmt: skip
_OUR_FIELDS = ("Sense=", "Synset=", "SenseProb=", "Coarse=")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def opening(kind: str) -> str:
    return render("page.html", title="Verb senses") if kind == "html" else ""


def format_sentences(kind: str, coarse: bool, colour: bool, sentences: Iterable[TaggedSentence]) -> str:
    def label(verb: TaggedVerb) -> str:
        return (verb.coarse if coarse else None) or verb.synset or verb.sense or "?"

    def as_text(verb: TaggedVerb) -> str:
        word, sense = printable(verb.word), printable(label(verb))
        return f"\x1b[1;36m{word}\x1b[0;33m[{sense}]\x1b[0m" if colour else f"{word}[{sense}]"

    def as_html(verb: TaggedVerb) -> str:
        title = html.escape(f"{verb.sense or verb.source} ({verb.probability:.0%}) {verb.gloss}")
        return f'<mark title="{title}">{html.escape(verb.word)}<sub>{html.escape(label(verb))}</sub></mark>'

    if kind == "text":
        return "".join(f"{_inline(each, printable, as_text)}\n" for each in sentences)
    if kind == "html":
        return "".join(f"<p>{_inline(each, html.escape, as_html)}</p>\n" for each in sentences)
    if kind == "conllu":
        return "".join(_conllu(each, coarse) for each in sentences)
    return "".join(
        _encode({"document": sentence.document, "sentence": sentence.number, **vars(verb)}) + "\n"
        for sentence, verbs, _ in sentences
        for verb in verbs
    )


def _inline(tagged: TaggedSentence, plain: Callable[[str], str], marked: Callable[[TaggedVerb], str]) -> str:
    sentence, pieces, at = tagged.sentence, [], 0
    for verb in tagged.verbs:
        pieces += [plain(sentence.text[at : verb.start - sentence.offset]), marked(verb)]
        at = verb.end - sentence.offset
    return " ".join("".join([*pieces, plain(sentence.text[at:])]).split())


def _conllu(tagged: TaggedSentence, coarse: bool) -> str:
    """CoNLL-U input comes back as it was, with the senses added."""
    sentence, verbs, analysis = tagged
    assert analysis is not None
    spans = analysis.spans(sentence.text)
    block = sentence.block or _block(tagged, spans)
    rows = {start + sentence.offset: row for (start, _), row in zip(spans, block.words, strict=True)}
    for verb in verbs:
        values = [verb.sense, verb.synset, str(verb.probability), verb.coarse if coarse else None]
        row = rows[verb.start]
        kept = [field for field in row[conllu.MISC].split("|") if field != "_" and not field.startswith(_OUR_FIELDS)]
        ours = [
            name + escape_label(value) for name, value in zip(_OUR_FIELDS, values, strict=True) if value and verb.sense
        ]
        row[conllu.MISC] = "|".join(kept + ours) or "_"
    return "\n".join([*block.comments, *map("\t".join, block.rows)]) + "\n\n"


def _block(tagged: TaggedSentence, spans: list[tuple[int, int]]) -> conllu.Block:
    sentence, _, analysis = tagged
    assert analysis is not None
    name = "_".join(sentence.document.split())
    block = conllu.Block(0, [f"# newdoc id = {name}"] if sentence.number == 0 else [])
    block.comments += [f"# sent_id = {name}-{sentence.number + 1}", f"# text = {' '.join(sentence.text.split())}"]
    root = next(token for token, head in enumerate(analysis.heads) if head == token)
    for token, (_, end) in enumerate(spans):
        tag, head, relation = analysis.tags[token], analysis.heads[token] + 1, analysis.relations[token]
        if head == token + 1:  # CoNLL-U allows one root.
            head, relation = (0, "root") if token == root else (root + 1, "parataxis")
        universal = (
            _UNIVERSAL_TAGS.get(tag[:3]) or _UNIVERSAL_TAGS.get(tag[:2]) or ("PUNCT" if relation == "punct" else "X")
        )
        universal = "AUX" if universal == "VERB" and relation.startswith("aux") else universal
        spacing = "SpaceAfter=No" if sentence.text[end : end + 1].strip() else "_"
        word, lemma = analysis.words[token], analysis.lemmas[token]
        block.rows.append([str(token + 1), word, lemma, universal, tag, "_", str(head), relation, "_", spacing])
    return block
