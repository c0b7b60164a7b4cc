"""Does labelling what `suggest` picks beat labelling at random? A simulation on Senseval-2's training verbs.

A third of the instances is held out. From ten labelled instances per verb, each round adds ten more.
"""

import numpy as np

import verbwsd
from verbwsd.evaluation.subsets import rows_by_verb
from verbwsd.model.settings import choose_settings
from verbwsd.model.training import fit
from verbwsd.parallel import Runtime
from verbwsd.tagging.suggestion import doubt
from verbwsd.tagging.tagged import TaggedVerb

STEP, ROUNDS, SEEDS = 10, 4, 5
corpus = verbwsd.read_corpus("senseval2:train", marks=False)
settings, runtime = choose_settings(without="background", regularisation=10), Runtime(jobs=1)
table = settings.extractor().extract(corpus, Runtime())


def as_tagged(answer: verbwsd.Prediction) -> TaggedVerb:
    """The answer as `suggest` sees it. Its place in the text plays no part."""
    (sense, probability), *runners_up = answer.ranking or [(None, 0.0)]
    return TaggedVerb("", 0, 0, 0, "", answer.lemma, sense, probability=probability, runners_up=runners_up)


def simulate(seed: int, suggested: bool) -> list[float]:
    random = np.random.default_rng(seed)
    shuffled = [random.permutation(rows).tolist() for rows in rows_by_verb(corpus).values()]
    test = [row for rows in shuffled for row in rows[: len(rows) // 3]]
    pools = [rows[len(rows) // 3 :] for rows in shuffled]
    known, accuracies = [], []
    for _ in range(ROUNDS):
        known += [row for pool in pools for row in pool[:STEP]]
        model = fit([corpus[row] for row in known], table.take(known), settings, runtime)
        answers = model.answer_instances(corpus, table)
        accuracies.append(np.mean([answers[row].sense in corpus[row].senses for row in test]))
        doubts = [suggested * doubt(as_tagged(answer)) for answer in answers]
        pools = [sorted(pool[STEP:], key=doubts.__getitem__, reverse=True) for pool in pools]
    return accuracies


at_random, by_doubt = (
    100 * np.array([simulate(seed, suggested) for seed in range(SEEDS)]) for suggested in (False, True)
)
for at in range(ROUNDS):
    gains = by_doubt[:, at] - at_random[:, at]
    error = gains.std(ddof=1) / SEEDS**0.5
    means = f"random {at_random[:, at].mean():.1f}, suggested {by_doubt[:, at].mean():.1f}"
    print(f"{STEP * (at + 1)} per verb: {means} (gain {gains.mean():+.1f}, s.e. {error:.1f})")
