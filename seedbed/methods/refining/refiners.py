"""Weigh seeds by the chosen refiner, and give the reason for each weight."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from seedbed.errors import SeedbedError
from seedbed.methods.arrays import Floats, Ints
from seedbed.methods.ranking.centroid import context_vectors
from seedbed.methods.ranking.space import Examples, Space
from seedbed.methods.refining import published
from seedbed.methods.refining.auto import auto_weights, doubtful, seed_fit, unrelated
from seedbed.methods.refining.likeness import fitted_model
from seedbed.methods.refining.published import ContextCounts, scaled
from seedbed.options.ranking import Refine

MOST_PAIRED = 1000
"""The time that cluster and moc take grows with the square of the number of seeds."""

_REASONS = {
    "none": ("Every seed is kept.", ""),
    "prototype": ("It is one of the less frequent seeds.", "It is one of the most frequent seeds."),
    "cluster": ("It is in the tightest cluster.", "It is outside the tightest cluster."),
    "moc": ("It adds to what the seeds cover.", "Other seeds cover more of the category."),
}


@dataclass(frozen=True)
class Refined:
    """One value for each seed."""

    prototypicality: Floats
    fit: Floats
    weights: Floats
    """0 sets a seed aside. At least one is positive."""
    reasons: list[str]


def refine_seeds(
    space: Space, seeds: Examples, refine: Refine, count_contexts: Callable[[Ints], ContextCounts]
) -> Refined:
    """`count_contexts` is given term ids. It is slow, and only moc calls it."""
    fit = seed_fit(fitted_model(), seeds)
    if refine == "auto":
        weights = auto_weights(fit)
        reasons = _auto_reasons(fit, weights)
    else:
        weights = _published_weights(space, seeds, refine, count_contexts)
        reasons = [_REASONS[refine][not weight] for weight in weights]
    return Refined(published.prototypicality(seeds.counts), fit, weights, reasons)


def _published_weights(
    space: Space, seeds: Examples, refine: Refine, count_contexts: Callable[[Ints], ContextCounts]
) -> Floats:
    size = len(seeds)
    if refine in ("cluster", "moc") and size > MOST_PAIRED:
        raise SeedbedError(
            f"The refiner {refine} takes at most {MOST_PAIRED:,} seeds, not {size:,}. "
            "Use --refine auto, or a sample of the seeds."
        )
    kept = np.ones(size, bool)
    if refine == "prototype":
        kept = published.without_prototypes(seeds.counts, scaled(published.REMOVED, size))
    elif refine == "cluster":
        kept = published.tightest_cluster(context_vectors(space, seeds), published.CLUSTERS)
    elif refine == "moc":
        picked = published.minimum_overlap(count_contexts(seeds.ids), scaled(published.KEPT, size))
        kept = np.isin(np.arange(size), picked)
    return kept.astype(float)


def _auto_reasons(fit: Floats, weights: Floats) -> list[str]:
    if len(weights) == 1:
        return ["It is the only seed."]
    if len(weights) == 2:
        return ["Of two seeds, neither can outvote the other."] * 2
    reasons = {
        "It is used unlike the other seeds.": weights == 0,
        "It is only partly used like the other seeds.": doubtful(fit),
        "The seeds have little in common.": np.full(len(fit), unrelated(fit)),
    }
    chosen = np.select(list(reasons.values()), list(reasons), "It is used like the other seeds.")
    return [str(reason) for reason in chosen]
