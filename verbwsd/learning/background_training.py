"""Build the shared sense model from SemCor and WordNet, once, with cross-fitted heads."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from verbwsd.corpora.reading import read_corpus
from verbwsd.encoders import pretrained as encoder
from verbwsd.instances import Instance, head_word
from verbwsd.learning.background import Background, context_vectors
from verbwsd.learning.candidates import KINDS, Question
from verbwsd.learning.head_training import Lesson, Recipe, SenseSpace, train_head
from verbwsd.learning.sense_views import describe_senses
from verbwsd.learning.settings import Settings, choose_settings
from verbwsd.lexicon import wordnet
from verbwsd.lexicon.glosses import example_instances
from verbwsd.lexicon.lookup import sorted_hashes
from verbwsd.parallel import Runtime
from verbwsd.progress import log
from verbwsd.storage import Array, Bundle, built_once, digest

HEADS = 4
# Chosen on held-out SemCor documents, SemEval-2007 and Senseval-2's training set.
_STATIC = Recipe(64, 64, 3, 4e-3, 6e-3, 0.2, 1.5, 0.15, 0.65)
_NEURAL = Recipe(192, 384, 3, 5e-3, 2e-3, 0.1, 1.5, 0.25, 1.0)
_VERSION = 2  # Raise it when the features or the training change.


def semcor_background(settings: Settings, runtime: Runtime) -> Background:
    """The shared model that suits `settings`: it reads the encoder if they have one, else cheaper features."""
    neural = "encoder" in settings.groups
    standard = choose_settings(encoder=settings.encoder if neural else None)
    kind = digest(encoder.identity(settings.encoder).encode()) if neural else "static"

    def build() -> Bundle:
        log.info("Building the shared sense model from SemCor. This is done once%s.", " and can be resumed" * neural)
        return {}, build_background(read_corpus("semcor"), standard, replace(runtime, cache=True)).arrays()

    return Background(**built_once(f"background-{_VERSION}-{kind}", build)[1])


def build_background(
    corpus: Sequence[Instance], settings: Settings, runtime: Runtime, synsets: Sequence[str] | None = None
) -> Background:
    """Learn from a corpus with WordNet keys. `synsets` narrows the model to a part of WordNet."""
    synsets = synsets or wordnet.synset_ids("v")
    keys = sorted(
        {
            s.key
            for id in synsets
            for lemma in wordnet.synset(id).lemmas
            for s in wordnet.senses(lemma)
            if s.synset == id
        }
    )
    hashes, order = sorted_hashes(keys)
    rows = {keys[at]: row for row, at in enumerate(order)}
    examples = [each for each in example_instances() if each.senses[0] in rows]
    extractor = settings.only(settings.background_context).extractor(runtime.cache)
    table, example_table = extractor.extract(corpus, runtime), extractor.extract(examples, runtime)
    contexts = np.vstack([context_vectors(each, settings.background_context) for each in (table, example_table)])
    space = describe_senses(list(rows), synsets, examples, settings, runtime)
    lesson = _lesson([*corpus, *examples], table.multiwords + example_table.multiwords, contexts, rows, len(corpus))

    documents = {name: at % HEADS for at, name in enumerate(sorted({each.document or "" for each in corpus}))}
    parts = np.array([documents[each.document or ""] for each in corpus])
    recipe = _NEURAL if "encoder" in settings.groups else _STATIC
    train = partial(_train_without, lesson, space, recipe, table.fingerprints, parts)
    projections, vectors, biases, kinds = zip(
        *runtime.map(train, range(HEADS), "Training the shared model"), strict=True
    )
    fingerprints, first = np.unique(table.fingerprints, return_index=True)
    return Background(
        np.stack(projections, 1).astype(np.float16),
        np.stack(vectors, 1).astype(np.float16),
        hashes,
        space.sense_synsets,
        np.stack(biases, 1),
        np.stack(kinds, 1),
        fingerprints,
        parts[first // table.fingerprints.shape[1]].astype(np.int8),
    )


def _train_without(
    lesson: Lesson, space: SenseSpace, recipe: Recipe, fingerprints: Array, parts: Array, head: int
) -> tuple[Array, Array, Array, Array]:
    """Leave out the head's documents, and every repeat of their sentences elsewhere."""
    usable = ~np.isin(fingerprints, fingerprints[parts == head]).any(1)
    return train_head(lesson, space, recipe, np.flatnonzero(usable), seed=head)


def _lesson(
    instances: Sequence[Instance],
    matches: list[dict[str, str]],
    contexts: Array,
    rows: dict[str, int],
    from_corpus: int,
) -> Lesson:
    """Phrasal marks are left off, as in raw text, so the model also learns when a phrase is meant."""
    numbers: dict[Question, int] = {}
    questions = []
    for instance, found in zip(instances, matches, strict=True):
        verb = head_word(instance.lemma)
        mark = None if instance.lemma in (verb, *found) else instance.lemma  # kept where the phrase was not found
        questions.append(numbers.setdefault(Question.of(verb, mark, found), len(numbers)))
    candidates = [
        np.array(
            [(rows[key], KINDS.index(kind)) for key, kind in question.wordnet_senses().items() if key in rows], np.intp
        ).reshape(-1, 2)
        for question in numbers
    ]
    gold = np.array([rows.get(each.senses[0], -1) for each in instances])
    verbs = np.unique([head_word(each.lemma) for each in instances], return_inverse=True)[1]
    return Lesson(contexts, np.array(questions), candidates, gold, verbs, from_corpus)
