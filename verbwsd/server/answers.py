"""What a loaded tagger says, as plain JSON values. These run on worker threads."""

from collections.abc import Sequence
from typing import Any

from verbwsd.corpora.targets import marked_sentence
from verbwsd.errors import InputError
from verbwsd.instances import normal_lemma
from verbwsd.tagging.tagger import Tagger

Json = dict[str, Any]


def tagged(tagger: Tagger, texts: Sequence[str], top: int, min_confidence: float) -> list[list[Json]]:
    found = tagger.tag_texts(texts, top=top, min_confidence=min_confidence)
    return [[verb.to_dict() for verb in verbs] for verbs in found]


def predicted(tagger: Tagger, sentences: Sequence[str], top: int) -> list[Json]:
    instances = []
    for number, sentence in enumerate(sentences):
        try:
            instances.append(marked_sentence(sentence))
        except InputError as error:
            raise InputError(f"sentences[{number}]: {error}") from None
    # Clients' text is not kept, in the cache or anywhere else.
    predictions = tagger.model.predict(instances, jobs=1, cache=False) if instances else []
    return [
        {
            "lemma": prediction.lemma,
            "sense": prediction.sense,
            "gloss": tagger.model.gloss(prediction.lemma, prediction.sense) if prediction.sense else "",
            "probability": round(prediction.probability, 4),
            "fit": None if prediction.fit is None else round(prediction.fit, 4),
            "source": prediction.source,
            "runners_up": [(sense, round(chance, 4)) for sense, chance in prediction.ranking[1:top]],
        }
        for prediction in predictions
    ]


def senses(tagger: Tagger, entry: str, related: bool) -> list[Json]:
    """An entry's senses; if `related`, then also those of its verb and that verb's other phrasal entries."""
    inventory = tagger.model.inventory
    verb = inventory.verb_of(entry := normal_lemma(entry))
    entries = dict.fromkeys([entry, verb, *inventory.phrases(verb)] if related else [entry])
    return [
        {
            "entry": sense.entry,
            "sense": sense.id,
            "name": sense.name,
            "coarse": sense.group,
            "gloss": tagger.model.gloss(sense.entry, sense.id),
            "examples": [text for text, _, _ in inventory.describe(sense).examples],
            "ids": dict(inventory.other_ids(sense)),
        }
        for name in entries
        for sense in inventory.senses(name)
    ]
