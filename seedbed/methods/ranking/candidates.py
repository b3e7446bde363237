"""The terms that the second pass compares closely, and their likeness in each view."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from seedbed.methods.arrays import Floats, Ints
from seedbed.methods.features.view import View
from seedbed.methods.ranking.first_pass import summarise
from seedbed.methods.ranking.space import Examples, Space

# The view documents helps to find candidates, but adds nothing in ordering them.
_VIEWS = (
    "words",
    "pairs",
    "frames",
    "neighbours",
    "siblings",
    "enumerations",
    "kinds",
    "compounds",
    "form",
)


@dataclass(frozen=True)
class CandidateView:
    """One view of the candidates and the examples, with rare features weighted up."""

    view: View
    rows: csr_array
    examples: csr_array
    weights: Floats
    """The weight of each example."""

    @cached_property
    def profile(self) -> tuple[Ints, Floats, Floats]:
        """The examples' features, with the mean of each and the share of examples that have it."""
        return summarise(self.examples, self.weights)

    @cached_property
    def crowding(self) -> Floats:
        """Each candidate's summed likeness to all the others and to the examples."""
        return self.support(np.ones(self.rows.shape[0], np.float32))

    def match(self, strength: Floats) -> Floats:
        """Each candidate's product with a vector over the features of `profile`."""
        vector = np.zeros(self.rows.shape[1], np.float32)
        vector[self.profile[0]] = strength
        return np.asarray(self.rows @ vector)

    def match_groups(self, count: int) -> Floats:
        """Each candidate's summed likeness to each of `count` interleaved groups of examples."""
        sizes = np.diff(self.examples.indptr)
        groups = np.repeat(np.arange(len(sizes)) % count, sizes)
        values = self.examples.data * np.repeat(self.weights.astype(np.float32), sizes)
        vectors = np.zeros((count, self.rows.shape[1]), np.float32)
        np.add.at(vectors.ravel(), groups * vectors.shape[1] + self.examples.indices, values)
        return np.array([self.rows @ vector for vector in vectors])

    def support(self, votes: Floats) -> Floats:
        """Each candidate's likeness to the examples and the other candidates, times their votes."""
        vector = self._columns @ votes
        features, means, _ = self.profile
        vector[features] += means * self.weights.sum()
        return np.maximum(self.rows @ vector - votes * self._squares, 0)

    @cached_property
    def _columns(self) -> csr_array:
        return self.rows.T  # type: ignore[return-value]

    @cached_property
    def _squares(self) -> Floats:
        """Each candidate's likeness to itself."""
        return row_sums(self.rows, np.square(self.rows.data))


@dataclass(frozen=True)
class Candidates:
    space: Space
    ids: Ints
    examples: Examples
    weights: Floats
    views: dict[str, CandidateView]

    def places(self, ids: Ints) -> Ints:
        """The place of each term among the candidates and then the examples, or else -1."""
        return self._places[ids]

    @cached_property
    def _places(self) -> Ints:
        places = np.full(len(self.space.terms.counts) + 1, -1, np.int16)
        everyone = np.concatenate([self.ids, self.examples.ids])
        places[everyone] = np.arange(len(everyone))
        places[-1] = -1
        return places


def gather_candidates(space: Space, ids: Ints, examples: Examples, weights: Floats) -> Candidates:
    """Fetch the rows of these terms."""
    views = {}
    for name in _VIEWS:
        view = space.views[name]
        rows = view.rows(ids, space.damped_scales[name][ids])
        rows.data *= view.rarity.take(rows.indices)
        views[name] = CandidateView(view, rows, by_rarity(view, examples.rows[name]), weights)
    return Candidates(space, ids, examples, weights, views)


def by_rarity(view: View, rows: csr_array) -> csr_array:
    """The rows with rare features weighted up."""
    weighted = rows.data.astype(np.float32) * view.rarity.take(rows.indices)
    return csr_array((weighted, rows.indices, rows.indptr), rows.shape)


def row_sums(rows: csr_array, values: Floats) -> Floats:
    """For each row, the sum of `values`, which has one number for each stored entry."""
    filled = np.flatnonzero(np.diff(rows.indptr))
    sums = np.zeros(rows.shape[0], np.float32)
    sums[filled] = np.add.reduceat(values, rows.indptr[filled])
    return sums
