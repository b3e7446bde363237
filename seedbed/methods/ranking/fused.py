"""The default ranker."""

import numpy as np

from seedbed.methods.arrays import top_indices
from seedbed.methods.ranking.first_pass import first_pass
from seedbed.methods.ranking.space import Query, Scored, Space


def rank_fused(space: Space, query: Query, count: int) -> Scored:
    """The best `count` terms, or all that have any evidence."""
    known = query.seeds.join(space.examples(query.accepted))
    weights = np.concatenate([query.weights, np.ones(len(query.accepted))])
    scores = np.log(first_pass(space, known, weights))
    ids = top_indices(scores, min(count, np.count_nonzero(scores)))
    share = scores[ids] / 13
    return Scored(ids, scores[ids], 1 / (1 + np.exp(12 * (0.65 - share))))
