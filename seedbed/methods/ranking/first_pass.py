"""Score every term against a set of examples, view by view, and fuse the views."""

import numpy as np
from scipy.sparse import csr_array

from seedbed.methods.arrays import Floats, Ints, run_starts, top_indices
from seedbed.methods.ranking.space import Examples, Space

VIEW_WEIGHTS = {
    "pairs": 0.5,
    "frames": 0.5,
    "neighbours": 1.0,
    "siblings": 0.7,
    "enumerations": 0.3,
    "documents": 0.3,
    "kinds": 0.2,
    "compounds": 0.1,
    "form": 0.1,
}
_FEATURES = 600


def profile(rows: csr_array, weights: Floats, limit: int = _FEATURES) -> tuple[Ints, Floats]:
    """The `limit` features that best describe weighted rows, with their weights.

    A feature's mean weight is multiplied by the share of the rows that have it, as in Category
    Builder (Mahabal et al. 2018). That picks the sense that the rows have in common.
    """
    order = np.argsort(rows.indices, kind="stable")
    features = rows.indices[order]
    shares = np.repeat(weights / weights.sum(), np.diff(rows.indptr))[order]
    starts = run_starts(features)
    strength = np.add.reduceat(rows.data[order] * shares, starts) * np.add.reduceat(shares, starts)
    best = top_indices(strength, limit)
    return features[starts[best]], strength[best]


def first_pass(space: Space, examples: Examples, weights: Floats) -> Floats:
    """A score for every term: the weighted sum over views of log(1 + 10 * scaled cosine)."""
    fused = np.zeros(len(space.terms.counts), np.float32)
    for name, weight in VIEW_WEIGHTS.items():
        cosines = space.views[name].cosines(*profile(examples.rows[name], weights))
        cosines[examples.ids[examples.ids >= 0]] = 0
        scale = cosines[top_indices(cosines, 30)].mean()
        if scale > 0:
            fused += weight * np.log1p(cosines * (10 / scale))
    return fused
