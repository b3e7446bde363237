"""Score terms by the chosen method and kind of feedback."""

from dataclasses import replace

import numpy as np

from seedbed.methods.arrays import Bools
from seedbed.methods.ranking import feedback
from seedbed.methods.ranking.centroid import best_cosines, centroid, context_vectors, cosines
from seedbed.methods.ranking.fused import rank_fused
from seedbed.methods.ranking.space import Query, Scored, Space
from seedbed.options.ranking import Method, RankOptions


def score_terms(space: Space, query: Query, options: RankOptions, count: int) -> Scored:
    """The best `count` terms, or as many as the method has."""
    if options.feedback == "learn":
        return _rank(space, query, options.method, count)

    errors, query = query.rejected, _unjudged(space, query)
    if options.feedback == "remove" or not len(errors):
        return _rank(space, query, options.method, count)
    if options.feedback == "sim":
        dropped = feedback.resembles_errors(space, errors, feedback.SIM_THRESHOLD)
    else:
        query = replace(query, seeds=feedback.without_error_features(space, query.seeds, errors))
        modified = centroid(context_vectors(space, query.seeds), query.weights)
        dropped = cosines(space, modified) < feedback.FMM_THRESHOLD
    return _rank_without(space, query, options.method, count, dropped)


def _rank(space: Space, query: Query, method: Method, count: int) -> Scored:
    if method == "fused":
        return rank_fused(space, query, count)
    vector = feedback.rocchio(space, query, feedback.REJECTED_WEIGHT)
    return best_cosines(cosines(space, vector), count)


def _rank_without(space: Space, query: Query, method: Method, count: int, dropped: Bools) -> Scored:
    scored = _rank(space, query, method, count + int(dropped.sum()))
    rows = np.flatnonzero(~dropped[scored.ids])[:count]
    return Scored(scored.ids[rows], scored.scores[rows], scored.confidence[rows])


def _unjudged(space: Space, query: Query) -> Query:
    """The seeds alone. If all of them were rejected, the accepted terms take their place."""
    nothing = query.accepted[:0]
    if query.weights.any():
        return Query(query.seeds, query.weights, nothing, nothing)
    return Query(space.examples(query.accepted), np.ones(len(query.accepted)), nothing, nothing)
