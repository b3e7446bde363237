"""Score every term against a set of examples, view by view, and fuse the views."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from seedbed.methods.arrays import Floats, Ints, run_starts, top_indices
from seedbed.methods.ranking.space import Examples, Space

VIEW_WEIGHTS = {
    "pairs": 1.2,
    "neighbours": 1.0,
    "siblings": 1.2,
    "documents": 0.4,
    "kinds": 0.4,
    "form": 0.2,
}
_LEADER_VIEW_WEIGHTS = {"pairs": 0.8, "siblings": 1.0}
_LEADERS = 16
_FEATURES = 500
_POSTINGS = 150_000


def summarise(rows: csr_array, weights: Floats) -> tuple[Ints, Floats, Floats]:
    """The features of weighted rows, with the mean of each and the share of rows that have it."""
    # Sorting a feature and its place as one number is several times faster than argsort.
    packed = np.sort(rows.indices.astype(np.int64) << 32 | np.arange(rows.nnz))
    features, order = packed >> 32, packed & 0xFFFFFFFF
    shares = np.repeat(weights / weights.sum(), np.diff(rows.indptr))[order]
    starts = run_starts(features)
    means = np.add.reduceat(rows.data[order] * shares, starts)
    return features[starts], means, np.add.reduceat(shares, starts)


def profile(rows: csr_array, weights: Floats, limit: int = _FEATURES) -> tuple[Ints, Floats]:
    """The `limit` features that best describe weighted rows, the strongest first.

    A feature's mean weight is multiplied by the share of the rows that have it, as in Category
    Builder (Mahabal et al. 2018). That picks the sense that the rows have in common.
    """
    features, means, shares = summarise(rows, weights)
    strength = means * shares
    best = top_indices(strength, limit)
    return features[best], strength[best]


def relative(scores: Floats) -> Floats:
    """log(1 + 10 * score / the mean of the best 30), which makes views comparable."""
    best = np.partition(scores, -min(30, len(scores)))[-30:].mean()
    return np.log1p(scores * np.float32(10 / best)) if best > 0 else np.zeros_like(scores)


def first_pass(space: Space, examples: Examples, weights: Floats) -> Floats:
    """A score for every term: its likeness to the examples, and then to the terms that lead."""
    own = examples.ids[examples.ids >= 0]
    fused = _fuse(space, examples.rows, weights, own, VIEW_WEIGHTS)
    leaders = top_indices(fused, _LEADERS)
    if fused[leaders[0]] > 0:
        rows = {name: space.views[name].unit_rows(leaders) for name in _LEADER_VIEW_WEIGHTS}
        fused += _fuse(space, rows, fused[leaders] ** 4, own, _LEADER_VIEW_WEIGHTS)
    return fused


def _fuse(
    space: Space,
    rows: Mapping[str, csr_array],
    weights: Floats,
    own: Ints,
    view_weights: Mapping[str, float],
) -> Floats:
    fused = np.zeros(len(space.terms.counts), np.float32)
    for name, view_weight in view_weights.items():
        view = space.views[name]
        features, strength = profile(rows[name], weights)
        # The features that most terms share cost the most time and say the least.
        sizes = view.feature_starts[features + 1] - view.feature_starts[features]
        order = np.argsort(sizes / strength.clip(1e-9) ** 2, kind="stable")
        used = order[np.cumsum(sizes[order]) - sizes[order] < _POSTINGS]
        scores = view.products(features[used], strength[used]) * space.damped_scales[name]
        scores[own] = 0
        fused += view_weight * relative(scores)
    return fused
