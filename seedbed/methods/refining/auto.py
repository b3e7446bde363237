"""The default refiner: weigh each seed by how well it fits the others, and set intruders aside."""

from dataclasses import dataclass

import numpy as np

from seedbed.methods.arrays import Floats, Ints
from seedbed.methods.ranking.space import Examples
from seedbed.methods.refining.likeness import (
    LEAST_COHESION,
    LikenessModel,
    choose_panel,
    cohesion,
    support,
)

LEAST_FIT = 0.5
_CLEARLY_BETTER = 1.0
"""In log-odds."""


@dataclass(frozen=True)
class Agreement:
    """How far the seeds are of one category."""

    fit: Floats
    """The chance that each seed belongs with the others. NaN for a single seed."""
    cohesion: float

    @property
    def cohesive(self) -> bool:
        return self.cohesion >= LEAST_COHESION

    @property
    def decides(self) -> bool:
        """Whether there is a majority for a seed to differ from."""
        return len(self.fit) > 2 and self.cohesive


def agreement(model: LikenessModel, seeds: Examples) -> Agreement:
    if len(seeds) < 2:
        return Agreement(np.full(len(seeds), np.nan), np.nan)
    panel = choose_panel(seeds.counts)
    supported = support(model.likeness(seeds, panel), panel)
    return Agreement(model.fit(supported), cohesion(supported))


def auto_weights(agreed: Agreement) -> Floats:
    """The fit relative to the best one, or 0 for an intruder. Most seeds are always kept."""
    if not agreed.decides:
        return np.ones(len(agreed.fit))
    intruder = agreed.fit < min(LEAST_FIT, np.sort(agreed.fit)[(len(agreed.fit) - 1) // 2])
    return np.where(intruder, 0, agreed.fit / agreed.fit.max())


def better_senses(model: LikenessModel, seeds: Examples, senses: Examples, of: Ints) -> Ints:
    """For each seed, the place of the sense that fits the other seeds clearly better, or -1.

    `senses` are other terms that some seeds could mean, and `of` gives the seed of each.
    """
    best = np.full(len(seeds), -1)
    if len(seeds) < 2:
        return best
    panel = choose_panel(seeds.counts)
    likeness = model.likeness(seeds.join(senses), panel)
    supported = support(likeness, panel, np.concatenate([np.arange(len(seeds)), of]))
    gains = supported[len(seeds) :] - supported[of]
    for sense in np.argsort(gains, kind="stable"):
        if gains[sense] > _CLEARLY_BETTER:
            best[of[sense]] = sense
    return best
