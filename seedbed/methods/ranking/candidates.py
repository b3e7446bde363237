"""The terms that the second pass compares closely, and their likeness in each view."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from seedbed.methods.arrays import Floats, Ints
from seedbed.methods.ranking.first_pass import summarise
from seedbed.methods.ranking.space import Examples, Space


@dataclass(frozen=True)
class CandidateView:
    """One view of the candidates and the examples, with rare features weighted up."""

    rows: csr_array
    examples: csr_array
    weights: Floats
    """The weight of each example."""
    rarity: Floats

    @cached_property
    def profile(self) -> tuple[Ints, Floats, Floats]:
        """The examples' features, with the mean of each and the share of examples that have it."""
        return summarise(self.examples, self.weights)

    @cached_property
    def squares(self) -> Floats:
        """Each candidate's likeness to itself."""
        sums = np.add.reduceat(np.append(self.rows.data**2, np.float32(0)), self.rows.indptr[:-1])
        return np.asarray(sums * (np.diff(self.rows.indptr) > 0))

    @cached_property
    def crowding(self) -> Floats:
        """Each candidate's summed likeness to all the others and to the examples."""
        return self.support(np.ones(self.rows.shape[0], np.float32))

    def match(self, strength: Floats) -> Floats:
        """Each candidate's product with a vector over the features of `profile`."""
        vector = np.zeros(self.rows.shape[1], np.float32)
        vector[self.profile[0]] = strength
        return np.asarray(self.rows @ vector)

    def support(self, votes: Floats) -> Floats:
        """Each candidate's likeness to the examples and the other candidates, times their votes."""
        vector = self.rows.T @ votes
        features, means, _ = self.profile
        vector[features] += means * self.weights.sum()
        return np.maximum(self.rows @ vector - votes * self.squares, 0)


@dataclass(frozen=True)
class Candidates:
    space: Space
    ids: Ints
    examples: Examples
    weights: Floats
    views: dict[str, CandidateView]


def gather_candidates(space: Space, ids: Ints, examples: Examples, weights: Floats) -> Candidates:
    """Fetch the rows of these terms."""
    views = {}
    for name, view in space.views.items():
        rows, own = view.rows(ids, space.damped_scales[name][ids]), examples.rows[name].copy()
        rows.data *= view.rarity.take(rows.indices)
        own.data *= view.rarity.take(own.indices)
        views[name] = CandidateView(rows, own, weights, view.rarity)
    return Candidates(space, ids, examples, weights, views)
