"""Count observations and weigh them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from seedbed.methods.arrays import Floats, Ints, Keys, run_lengths, run_starts
from seedbed.methods.features.keys import unpack

WEIGHT_STEP = 1 / 16
"""Weights are stored in one byte, as multiples of this."""


@dataclass(frozen=True)
class FeatureCounts:
    """The weighted pairs of a feature and a term, ordered by feature and then by term."""

    keys: Keys
    """The key of each feature, ascending. A feature's id is its place here."""
    totals: Ints
    """How often each feature was observed, with any term."""
    sizes: Ints
    """How many pairs each feature has."""
    terms: Ints
    counts: Ints
    weights: Ints
    """In units of WEIGHT_STEP."""


def discounted_pmi(joint: Ints, feature: Ints, term: Ints, total: int) -> Floats:
    """log(c N / (f t)) * c / (c + 1) * m / (m + 1), with m = min(f, t) (Pantel et al. 2009)."""
    c, f, t = (values.astype(np.float32) for values in (joint, feature, term))
    smaller = np.minimum(f, t)
    return np.asarray(np.log(c * total / (f * t)) * (c * smaller / ((c + 1) * (smaller + 1))))


def weigh(observations: Keys, term_totals: Ints, least_weight: float) -> FeatureCounts:
    """Count sorted observations that hold every occurrence of their features.

    Drops pairs below `least_weight`, and then features that fewer than two terms share.
    """
    pairs = run_starts(observations)
    counts = run_lengths(pairs, len(observations))
    keys, terms = unpack(observations[pairs])
    features = run_starts(keys)
    sizes = run_lengths(features, len(keys))
    totals = run_lengths(pairs[features], len(observations))

    weights = discounted_pmi(
        counts, np.repeat(totals, sizes), term_totals[terms], int(term_totals.sum())
    )
    kept = weights >= least_weight
    kept_sizes = np.add.reduceat(kept, features, dtype=np.int32)
    shared = kept_sizes >= 2
    rows = np.flatnonzero(kept & np.repeat(shared, sizes))
    return FeatureCounts(
        keys=keys[features[shared]],
        totals=totals[shared].astype(np.int32),
        sizes=kept_sizes[shared],
        terms=terms[rows],
        counts=counts[rows].astype(np.int32),
        weights=np.clip(np.rint(weights[rows] / WEIGHT_STEP), 1, 255).astype(np.uint8),
    )


def concatenate(parts: Iterable[FeatureCounts]) -> FeatureCounts:
    """Join the counts of ascending ranges of keys."""
    columns = zip(*(vars(part).values() for part in parts), strict=True)
    return FeatureCounts(*map(np.concatenate, columns))
