"""Feedback on context vectors: SIM and FMM (Vyas and Pantel, NAACL 2009), and Rocchio."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from seedbed.methods.arrays import Bools, Floats, Ints
from seedbed.methods.ranking.centroid import CONTEXT_VIEWS, centroid, context_vectors
from seedbed.methods.ranking.space import Examples, Query, Space

# `benchmarks/papers.py thresholds` prints what other values give.
SIM_THRESHOLD = 0.4
FMM_THRESHOLD = 0.01
REJECTED_WEIGHT = 0.5


def resembles_errors(space: Space, errors: Ints, threshold: float) -> Bools:
    """SIM: the terms whose cosine with any error, over one word a side, is above `threshold`."""
    view = space.views["words"]
    similar = np.zeros(len(view.scales), bool)
    for error in errors:
        row = view.unit_rows(np.array([error]))
        similar |= view.products(row.indices, row.data) * view.scales > threshold
    return similar


def without_error_features(space: Space, seeds: Examples, errors: Ints) -> Examples:
    """FMM: the seeds, less every context that any error has. The rows are not scaled again."""
    rows = dict(seeds.rows)
    for name in CONTEXT_VIEWS:
        kept = csr_array(rows[name], copy=True)
        kept.data[np.isin(kept.indices, space.views[name].unit_rows(errors).indices)] = 0
        kept.eliminate_zeros()
        rows[name] = kept
    return replace(seeds, rows=rows)


def rocchio(space: Space, query: Query, rejected_weight: float) -> Floats:
    """The centroid of seeds and accepted terms, moved away from that of the rejected terms.

    Both are taken at unit length, and a feature that would fall below 0 is dropped.
    """
    known = query.seeds.join(space.examples(query.accepted))
    weights = np.concatenate([query.weights, np.ones(len(query.accepted))])
    right = centroid(context_vectors(space, known), weights)
    if not len(query.rejected):
        return right
    errors = space.examples(query.rejected)
    wrong = centroid(context_vectors(space, errors), np.ones(len(errors)))
    scale = rejected_weight * np.linalg.norm(right) / (np.linalg.norm(wrong) or 1)
    return np.asarray(np.maximum(right - scale * wrong, 0))
