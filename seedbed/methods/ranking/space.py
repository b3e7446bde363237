"""The terms of an index as the rankers see them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from seedbed.methods.arrays import Floats, Ints
from seedbed.methods.features.view import View
from seedbed.methods.features.weights import WEIGHT_STEP
from seedbed.methods.text.terms import Terms

# Under a plain cosine, a term seen three times in common contexts is a perfect match for anything.
# Damping counts each term as having this much more weight, in features that match nothing.
_DAMPING = {
    "words": 1000,
    "pairs": 1500,
    "frames": 1500,
    "neighbours": 2000,
    "siblings": 500,
    "enumerations": 300,
    "kinds": 400,
    "documents": 500,
    "compounds": 200,
    "form": 50,
}


@dataclass(frozen=True)
class Examples:
    """Some terms with their features: seeds, judged terms or candidates."""

    ids: Ints
    """Term ids. A phrase that was found in the text has -1."""
    counts: Ints
    traits: Floats
    rows: Mapping[str, csr_array]
    """For each view, one row of unit length for each term."""

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, places: Ints) -> "Examples":
        rows = {view: matrix[places] for view, matrix in self.rows.items()}
        return Examples(self.ids[places], self.counts[places], self.traits[places], rows)

    def join(self, other: "Examples") -> "Examples":
        if not len(other):
            return self
        return Examples(
            np.concatenate([self.ids, other.ids]),
            np.concatenate([self.counts, other.counts]),
            np.concatenate([self.traits, other.traits]),
            {view: vstack([rows, other.rows[view]], "csr") for view, rows in self.rows.items()},
        )


@dataclass(frozen=True)
class Space:
    terms: Terms
    views: Mapping[str, View]

    @cached_property
    def damped_scales(self) -> dict[str, Floats]:
        """For each view, 1 / sqrt(squared length of a term's row + the view's damping)."""
        return {
            name: view.scales / np.sqrt(1 + _DAMPING[name] / WEIGHT_STEP**2 * view.scales**2)
            for name, view in self.views.items()
        }

    def examples(self, ids: Ints) -> Examples:
        rows = {name: view.unit_rows(ids) for name, view in self.views.items()}
        return Examples(
            ids, self.terms.counts[ids], self.terms.traits[ids].astype(np.float32), rows
        )


@dataclass(frozen=True)
class Query:
    """What is known of a category."""

    seeds: Examples
    weights: Floats
    """The weight of each seed. One that was set aside has 0."""
    accepted: Ints
    rejected: Ints


@dataclass(frozen=True)
class Scored:
    """Terms, the best first. Seeds and judged terms may be among them."""

    ids: Ints
    scores: Floats
    confidence: Floats
    """The estimated chance that the term belongs. NaN from a method that has no estimate."""
