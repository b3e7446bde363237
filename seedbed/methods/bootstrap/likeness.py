"""One measure of how like a category a term is, which can be compared across categories."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from seedbed.methods.arrays import Floats
from seedbed.methods.ranking.space import Examples

LEAST = 1e-4
"""The likeness of things that share nothing. It keeps ratios finite."""


def joined_rows(terms: Examples) -> csr_array:
    """A row for each term: all its views side by side, each with the same weight."""
    joined: csr_array = hstack(list(terms.rows.values()), "csr")
    joined.data /= np.sqrt(len(terms.rows))
    return joined


def centre(rows: csr_array) -> csr_array:
    """The rows' sum, as one row of unit length."""
    total = csr_array((rows.data.copy(), rows.indices.copy(), [0, rows.nnz]), (1, rows.shape[1]))
    total.sum_duplicates()
    total.data /= np.sqrt(np.sum(total.data**2))
    return total


class Centres:
    """Some centres, laid out once for many products."""

    def __init__(self, centres: Sequence[csr_array]) -> None:
        self._feature_centres = vstack(centres, "csr").T.tocsr()

    def likeness(self, rows: csr_array) -> Floats:
        """A row for each of `rows`, and a column for each centre."""
        return np.asarray((rows @ self._feature_centres).toarray() + LEAST)
