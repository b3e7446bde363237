"""One category as rivals sees it: its ranking and its centre, given the terms admitted so far."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from seedbed.methods.arrays import Floats, Ints
from seedbed.methods.bootstrap.likeness import centre, vectors
from seedbed.methods.bootstrap.state import Lexicon
from seedbed.methods.ranking.fused import CANDIDATES, rank_fused
from seedbed.methods.ranking.repeats import is_new
from seedbed.methods.ranking.space import Query, Scored, Space

CORE = 150
"""How many admitted terms describe a category."""
_ADMITTED_WEIGHT = 15
"""All the admitted terms together count as this many seeds."""
_ANCHOR = 0.4
"""The share of a score that comes from the seeds and judgments alone."""


def seeded(space: Space, seeds: Ints) -> Query:
    return Query(space.examples(seeds), np.ones(len(seeds)), seeds[:0], seeds[:0])


class Contender:
    def __init__(self, space: Space, query: Query) -> None:
        self._space, self._query = space, query
        self._centres: dict[tuple[int, ...], csr_array] = {}

    def centre(self, lexicon: Lexicon, admitted: int = CORE) -> csr_array:
        """The centre of the seeds in use, the accepted terms and the first admitted ones."""
        terms = tuple(each.term for each in lexicon.admitted[:admitted])
        if terms not in self._centres:
            seeds = self._query.seeds.take(np.flatnonzero(self._query.weights))
            others = np.concatenate([self._query.accepted, np.array(terms, int)])
            self._centres[terms] = centre(vectors(seeds.join(self._space.examples(others))))
        return self._centres[terms]

    def candidates(self, lexicon: Lexicon) -> tuple[Ints, Floats]:
        """The terms that it has not settled yet, the best first, and the log odds of each.

        A ranking that learns from its own output grows sure of its mistakes. So the odds are
        mixed with those of the first round.
        """
        ids, odds = self._first.ids, self._first.scores
        if lexicon.admitted:
            latest = self._rank(np.array([each.term for each in lexicon.admitted]))
            least = np.quantile(odds, 0.05)  # For terms that the first round did not reach.
            anchor = np.full(len(self._space.terms.counts), least, np.float32)
            anchor[ids] = np.maximum(odds, least)
            odds = (1 - _ANCHOR) * latest.scores + _ANCHOR * anchor[latest.ids]
            order = np.argsort(-odds, kind="stable")
            ids, odds = latest.ids[order], odds[order]
        settled = [*lexicon.terms, *lexicon.barred, *(each.term for each in lexicon.drifted)]
        new = is_new(self._space.terms, ids, np.array(settled, int))
        return ids[new], odds[new]

    @cached_property
    def _first(self) -> Scored:
        return rank_fused(self._space, self._query, CANDIDATES)

    def _rank(self, admitted: Ints) -> Scored:
        """Learn from the earliest terms and an even sample of the rest."""
        shown = np.concatenate([admitted[:100], admitted[100 :: max(1, len(admitted) // 50)]])
        weights = np.full(len(shown), min(1, _ADMITTED_WEIGHT / len(shown)))
        query = replace(
            self._query,
            seeds=self._query.seeds.join(self._space.examples(shown)),
            weights=np.concatenate([self._query.weights, weights]),
        )
        return rank_fused(self._space, query, CANDIDATES + len(admitted))
