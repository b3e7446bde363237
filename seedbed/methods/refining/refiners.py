"""Weigh seeds by the chosen refiner."""

from dataclasses import dataclass

import numpy as np

from seedbed.methods.arrays import Floats
from seedbed.methods.ranking.space import Examples, Space
from seedbed.options.ranking import Refine


@dataclass(frozen=True)
class Refined:
    """One value for each seed."""

    prototypicality: Floats
    fit: Floats
    weights: Floats
    """0 sets a seed aside. At least one is positive."""
    reasons: list[str]


def refine_seeds(space: Space, seeds: Examples, refine: Refine) -> Refined:
    size = len(seeds)
    share = seeds.counts / seeds.counts.sum()
    return Refined(share, np.full(size, np.nan), np.ones(size), ["Every seed is kept."] * size)
