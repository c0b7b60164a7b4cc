"""Gather every source into one file, so that training needs no corpus, parser or WordNet."""

import hashlib
import zlib
from collections import Counter
from pathlib import Path

import numpy as np

from recipes.network import examples, exclusion, labelled, unlabelled
from recipes.network.inflection import form_of, inflected
from recipes.network.meanings import Meanings
from recipes.network.records import Prepared, Sentence
from verbwsd.encoders.weights import seen_gaps
from verbwsd.encoders.words import cased_words
from verbwsd.errors import ResourceError
from verbwsd.inventories import frame_texts
from verbwsd.lexicon import wordnet
from verbwsd.lexicon.morphology import base_forms, verb_lemma
from verbwsd.progress import log

SHA256 = {
    "gloss_corpus/verbs.jsonl.gz": "586a6f85eba1a5a15613fff3d8937bceb7b2ccd38c98cf8964fd134e793102b7",
    "masc_senses/verbs.jsonl.gz": "3b941f3b4c8e8fc9e4a387776ee70dc2052dd978be9c47ef653f4175e83c37fa",
    "propbank/ewt.train.jsonl.gz": "3f01cbbce907616ff248178799b08ce70446f7c9c0c3a78ed7e5add38c924940",
    "propbank/ewt.dev.jsonl.gz": "d5d3ae7c01da9c97ecf96c0ae2a96cf4ee4923423fd1c9a748fd8ce42a429b3c",
    "allwords/ALL.data.xml": "27a9da01b6d4a1e4dc7c76d15148a38eaa56cc0df371cae4416d04e541b6fe36",
}
_LONGEST_SENTENCE = 90
_MOST_SWAPS = 40


def prepare(data: Path, work: Path) -> Prepared:
    for name, checksum in SHA256.items():
        if not (data / name).is_file() or hashlib.sha256((data / name).read_bytes()).hexdigest() != checksum:
            raise ResourceError(f"{data / name}: is missing, or is not the pinned file")
    frame_texts.install_found(data)
    if not (work / "corpora").is_dir():
        unlabelled.fetch(work / "corpora")
    meanings, excluded = Meanings(), exclusion.test_sets(data)

    semcor, masc = list(labelled.semcor(meanings)), list(labelled.masc(meanings, data))
    held_out = sorted({draft.sentence.document for draft in semcor})[::10]
    dev = [draft for draft in semcor if draft.sentence.document in held_out]
    dev += [draft for draft in masc if zlib.crc32(draft.sentence.document.encode()) % 8 == 0]
    for draft in dev:
        excluded.add(draft.text)
    dev += labelled.all_words(meanings, data / "allwords/semeval2007")
    dev += labelled.web_treebank(meanings, data / "propbank/ewt.dev.jsonl.gz")

    drafts = [*semcor, *masc, *labelled.web_treebank(meanings, data / "propbank/ewt.train.jsonl.gz")]
    drafts += [*examples.dictionaries(meanings, data), *examples.noun_phrases(meanings)]
    kept = [draft for draft in drafts if not excluded.holds(draft.sentence.words, draft.fingerprints)]
    for name, part in (("read", drafts), ("train", kept), ("dev", dev)):
        log.info("Verbs, %s: %s", name, Counter(draft.sentence.source for draft in part for _ in draft.fingerprints))
    train = [draft.sentence for draft in kept if draft.sentence.words]

    plain = (cased_words(text)[0] for text in dict.fromkeys(unlabelled.texts(work / "corpora")))
    texts = [" ".join(words) for words in plain if 1 < len(words) <= _LONGEST_SENTENCE and not excluded.holds(words)]
    log.info("Unlabelled: %d sentences, %d words", len(texts), sum(text.count(" ") + 1 for text in texts))
    forms = {word for text in texts for word in text.lower().split()}
    forms |= {word.lower() for sentence in train for word in sentence.words} | set(wordnet.verbs())
    return Prepared(
        meanings.table(),
        train,
        [draft.sentence for draft in dev if draft.sentence.words],
        texts,
        {form: meanings.family(verbs) for form in sorted(forms) if "_" not in form and (verbs := base_forms(form))},
        _swaps(train),
        seen_gaps(np.array([row for draft in kept for row in draft.fingerprints], np.uint64)).tolist(),
        held_out,
    )


def _swaps(train: list[Sentence]) -> dict[str, list[str]]:
    """For each form that SemCor has mostly as a verb, its synonyms, hypernyms and troponyms in that form."""
    sentences = [sentence for sentence in train if sentence.source == "semcor"]
    uses = Counter(word for sentence in sentences for word in sentence.words)
    as_verb = Counter(
        sentence.words[token] for sentence in sentences for token in {asked.token for asked in sentence.questions}
    )
    swaps = {}
    for word, count in as_verb.items():
        if word.islower() and count > 0.6 * uses[word] and (verb := verb_lemma(word)) not in ("be", "have", "do"):
            own = [wordnet.synset(sense.synset) for sense in wordnet.senses(verb)[:6]]
            related = own + [wordnet.synset(id) for synset in own for id in synset.related("@", "~")]
            entries = dict.fromkeys(entry for synset in related for entry in synset.lemmas if entry != verb)
            # Verbs with many senses have the most to teach.
            chosen = sorted(entries, key=lambda entry: -min(len(wordnet.senses(entry)), 3))[:_MOST_SWAPS]
            parts = [entry.split("_") for entry in chosen if entry.partition("_")[0] not in ("be", "have")]
            if parts:
                swaps[word] = [" ".join([inflected(head, form_of(word, verb)), *rest]) for head, *rest in parts]
    return swaps
