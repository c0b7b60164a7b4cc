"""WordNet's example sentences as instances."""

import re

from verbwsd.instances import Instance, head_word
from verbwsd.lexicon import wordnet
from verbwsd.lexicon.morphology import base_forms


def _key(lemma: str, synset_id: str) -> str:
    return next(sense.key for sense in wordnet.senses(lemma) if sense.synset == synset_id)


def example_instances() -> list[Instance]:
    """Each example sentence, with the word of its synset that it uses as the target."""
    instances = []
    for synset in map(wordnet.synset, wordnet.synset_ids("v")):
        for number, text in enumerate(synset.examples):
            uses = [
                (lemma, word)
                for word in re.finditer(r"[A-Za-z]+", text)
                for lemma in synset.lemmas
                if head_word(lemma) in base_forms(word[0])
            ]
            if uses:
                lemma, word = max(uses, key=lambda use: sum(2 * (part in text) - 1 for part in use[0].split("_")[1:]))
                key = _key(lemma, synset.id)
                instances.append(Instance(f"{synset.id}.{number}", text, *word.span(), lemma, (key,), lemma))
    return instances
