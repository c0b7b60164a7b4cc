"""The dictionaries' own examples as labelled sentences, and new ones made from them."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from recipes.network.inflection import form_of, inflected
from recipes.network.labelled import OTHER, Draft, rows
from recipes.network.meanings import PROPBANK, WORDNET, Meanings
from verbwsd import overlap
from verbwsd.encoders.phrases import phrases_after
from verbwsd.encoders.words import split_words
from verbwsd.instances import head_word
from verbwsd.lexicon import wordnet
from verbwsd.lexicon.morphology import is_form_of, verb_lemma

_AUXILIARIES = frozenset("is are was were be been being am has have had get got 's 're 've not n't".split())
_PRONOUNS = frozenset("i you he she it we they".split())
_BORROWED = 2  # examples that a sense takes from its synonyms
_NOUN_PHRASES = 3000


def dictionaries(meanings: Meanings, data: Path) -> list[Draft]:
    """The gloss corpus, then whatever the inventories' examples add to it."""
    drafts: dict[tuple[str, str], Draft] = {}

    def add(source: str, inventory: int, text: str, start: int, lemma: str, ids: list[str]) -> None:
        if (key := (source, overlap.letters(text))) not in drafts:
            drafts[key] = Draft(meanings, source, "", text)
        draft = drafts[key]
        letters_before = len(overlap.letters(text[:start]))  # The same text may be spaced otherwise.
        starts = (at for at, _ in draft.spans if len(overlap.letters(draft.text[:at])) == letters_before)
        if start := max(starts, default=-1) + 1:
            draft.verb(start - 1, lemma)
            draft.ask(inventory, start - 1, lemma, ids)

    for row in rows(data / "gloss_corpus/verbs.jsonl.gz"):
        add("glosses", WORDNET, row["text"], row["start"], row["lemma"], row["senses"])
    for (number, sense), description in zip(meanings.senses, meanings.descriptions, strict=True):
        borrowed = 0
        for text, start, end in description.examples:
            if number == PROPBANK:
                add("frames", number, text, start, verb_lemma(text[start:end]), [sense.id])
            elif _uses(text, start, end, sense.entry):
                add("glosses" if number == WORDNET else "classes", number, text, start, sense.entry, [sense.id])
                if number == WORDNET and (headline := _headline(text, start, end, sense.entry)):
                    add("made", number, headline, start, sense.entry, [sense.id])
            elif number == WORDNET and borrowed < _BORROWED:
                used = [name.replace(" ", "_") for name in description.synonyms]
                used = [entry for entry in used if _uses(text, start, end, entry)]
                if used and "_" not in "".join(used) and "one's" not in sense.entry:
                    add(
                        "made", number, _swapped(text, start, end, used[0], sense.entry), start, sense.entry, [sense.id]
                    )
                    borrowed += 1
    return list(drafts.values())


def _uses(text: str, start: int, end: int, entry: str) -> bool:
    if not is_form_of(text[start:end], head_word(entry)):
        return False
    return "_" not in entry or bool(phrases_after(split_words(text[start:])[0], 0, [entry]))


def _follows_auxiliary(text: str, start: int) -> bool:
    return not _AUXILIARIES.isdisjoint(split_words(text[:start])[0][-2:])


def _swapped(text: str, start: int, end: int, used: str, entry: str) -> str:
    verb, *further = entry.split("_")
    word = inflected(verb, form_of(text[start:end], used), _follows_auxiliary(text, start))
    return text[:start] + " ".join([word.capitalize() if text[start].isupper() else word, *further]) + text[end:]


def _headline(text: str, start: int, end: int, entry: str) -> str | None:
    """A past tense after a noun as a present, which is what makes a headline's verb look like a noun."""
    verb, subject = head_word(entry), split_words(text[:start])[0]
    is_past = form_of(text[start:end], verb) == "ed" and not _follows_auxiliary(text, start)
    if not (is_past and 1 < len(subject) < 5 and _PRONOUNS.isdisjoint(subject)):
        return None
    return text[:start] + inflected(verb, "" if re.search("[^sui]s$", subject[-1]) else "s") + text[end:]


def noun_phrases(meanings: Meanings) -> Iterator[Draft]:
    """Titles and list items have no verb, but every sentence of the web treebank's labelled part has one."""
    names = sorted({name for id in wordnet.synset_ids("n") for name in wordnet.synset(id).lemmas if "_" in name})
    names = [name for name in names if any(wordnet.senses(part) for part in name.split("_"))]
    for name in random.Random(0).sample(names, _NOUN_PHRASES):
        yield Draft(meanings, "nouns", "", name.replace("_", " ").capitalize(), OTHER)
