"""Intervals and tests that resample clusters of instances, such as documents, since those are not independent."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import stdtr, stdtrit

from verbwsd.storage import Array

RESAMPLES = 10_000
_BLOCKS = 10  # Resamples are drawn a block at a time, to bound the memory.
_NORMAL_95 = 1.959964
_LEAST_FREEDOM = 0.25  # With fewer degrees of freedom, nothing can be said.
_BINS = 10


def cluster_totals(values: Array, clusters: Array | None) -> Array:
    """The sum of `values` in each cluster. Without clusters, every instance is one."""
    return np.asarray(values, float) if clusters is None else np.bincount(clusters, values)


def _effective_number(sizes: Array) -> float:
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def ratio_interval(totals: Array, sizes: Array, seed: int, *, lowest: float = -1.0, means: int = 1) -> list[float]:
    """The 95% interval of `sum(totals) / sum(sizes)`, by a percentile bootstrap of the clusters.

    That bootstrap is too narrow where clusters are few, or one outweighs the rest, so it is widened as Student's t
    widens the normal, for Kish's effective number of clusters. Each of the `means` that the figure is made of costs
    a degree of freedom.
    """
    totals, sizes = totals[sizes > 0], sizes[sizes > 0]
    freedom = _effective_number(sizes) - means
    if freedom < _LEAST_FREEDOM:
        return [lowest, 1.0]
    # Clusters take few distinct values, so drawing how many there are of each is quicker than drawing clusters.
    kinds, counts = np.unique(totals + 1j * sizes, return_counts=True)
    random, columns = np.random.default_rng(seed), np.column_stack([kinds.real, kinds.imag])
    blocks = (random.multinomial(len(sizes), counts / len(sizes), RESAMPLES // _BLOCKS) for _ in range(_BLOCKS))
    sums = np.concatenate([block @ columns for block in blocks])
    estimate = totals.sum() / sizes.sum()
    widening = stdtrit(freedom, 0.975) / _NORMAL_95 * math.sqrt(1 + means / freedom)
    ratios, sides = sums[:, 0] / sums[:, 1], np.array([-1, 1])
    # The percentiles of a handful of clusters stop at the extreme ones, short of what their spread implies.
    reach = sides * np.maximum(sides * (np.quantile(ratios, [0.025, 0.975]) - estimate), _NORMAL_95 * ratios.std())
    return [float(bound) for bound in np.clip(estimate + widening * reach, lowest, 1.0)]


def difference_interval(differences: Array, clusters: Array | None = None, seed: int = 0) -> list[float]:
    """The 95% interval of the mean of paired differences."""
    sizes = cluster_totals(np.ones(len(differences)), clusters)
    return ratio_interval(cluster_totals(differences, clusters), sizes, seed)


def interval(credit: Array, clusters: Array | None = None, seed: int = 0) -> list[float]:
    """The 95% interval of an accuracy: never narrower than Wilson's, since ten right of ten resample as 100%."""
    low, high = difference_interval(credit, clusters, seed)
    share, spread = float(np.mean(credit)), _NORMAL_95**2 / len(credit)
    reach = math.sqrt(max(spread * share * (1 - share) + spread**2 / 4, 0))
    wilson_low, wilson_high = ((share + spread / 2 + side * reach) / (1 + spread) for side in (-1, 1))
    return [max(0.0, min(low, wilson_low)), min(1.0, max(high, wilson_high))]


def paired_test(differences: Array, clusters: Array | None = None, seed: int = 0) -> float:
    """The two-sided p-value of a permutation test: the sign of each cluster's total is flipped at random."""
    totals = cluster_totals(differences, clusters).round(9)
    sizes, counts = np.unique(np.abs(totals[totals != 0]), return_counts=True)
    random, shape = np.random.default_rng(seed), (RESAMPLES // _BLOCKS, len(counts))
    flipped = np.concatenate([(2 * random.binomial(counts, 0.5, shape) - counts) @ sizes for _ in range(_BLOCKS)])
    return (1 + int((np.abs(flipped) >= abs(totals.sum()) - 1e-6).sum())) / (RESAMPLES + 1)


def gap(
    credit: Array, is_easy: Array, strata: Array, clusters: Array | None = None, seed: int = 0
) -> tuple[float, list[float], float] | None:
    """Easy minus hard within strata, with its interval and p-value; None if no stratum has both sides.

    It is the slope of the credit on the side, which gives the strata their Mantel-Haenszel weights.
    """

    def centred(values: Array) -> Array:
        return np.asarray(values - (np.bincount(strata, values) / np.maximum(np.bincount(strata), 1))[strata])

    side = centred(is_easy.astype(float))
    if not side.any():
        return None
    products = side * centred(credit)
    totals, sizes = (cluster_totals(values, clusters).round(9) for values in (products, side**2))
    difference = math.fsum(products) / math.fsum(side**2)
    # Unlike paired differences, these totals are not quite symmetric, so a t-test must agree before p is small.
    freedom, p = _effective_number(sizes) - 2, 1.0
    if freedom >= _LEAST_FREEDOM:
        error = math.sqrt(((totals - difference * sizes) ** 2).sum() * (1 + 2 / freedom)) / sizes.sum()
        p = max(paired_test(totals, seed=seed), float(2 * stdtr(freedom, -abs(difference) / max(error, 1e-12))))
    return difference, ratio_interval(totals, sizes, seed, means=2), p


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for multiple comparisons.

    >>> holm([0.04, 0.01, 0.5])
    [0.08, 0.03, 0.5]
    """
    corrected, highest = [0.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[at] = highest = min(1.0, max(highest, (len(p_values) - rank) * p_values[at]))
    return corrected


def calibration_error(confidences: Array, correct: Array) -> float:
    """Expected calibration error, over ten bins of equal width."""
    bins = np.minimum((confidences * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, confidences - correct)).sum() / max(len(confidences), 1))


def sense_perplexity(senses: Iterable[str]) -> float:
    """Chen & Palmer's footnote 5: the entropy of the senses over the largest entropy that so many allow.

    >>> sense_perplexity("aabb"), sense_perplexity("aaaa")
    (1.0, 0.0)
    """
    counts = Counter(senses)
    if len(counts) < 2:
        return 0.0
    entropy = -sum(count / counts.total() * math.log2(count / counts.total()) for count in counts.values())
    return entropy / math.log2(len(counts))
