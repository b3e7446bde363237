"""Learn what sets the rejected terms apart from the examples."""

import numpy as np
from scipy.sparse import vstack

from seedbed.methods.arrays import Floats, Ints
from seedbed.methods.ranking.candidates import Candidates, by_rarity
from seedbed.methods.ranking.network import Signals
from seedbed.methods.ranking.space import Examples

_FEATURE_RIDGE = 0.1
_TRAIT_RIDGE = 0.5


def feedback_signals(candidates: Candidates, rejected: Examples, logits: Floats) -> Signals:
    """Each candidate's side of the line between the examples and the rejected terms."""
    examples, terms = candidates.examples, candidates.space.terms
    targets = np.concatenate([np.ones(len(examples)), -np.ones(len(rejected))])
    judged = {
        name: vstack([view.examples, by_rarity(view.view, rejected.rows[name])], "csr")
        for name, view in candidates.views.items()
    }
    kernels = {name: (rows @ rows.T).toarray() for name, rows in judged.items()}
    units = {name: len(kernels) * k.diagonal().mean() or 1 for name, k in kernels.items()}
    kernel = np.sum([kernels[name] / units[name] for name in kernels], axis=0)
    duals = ridge(kernel, targets, _FEATURE_RIDGE).astype(np.float32)
    side = np.sum(
        [
            candidates.views[name].rows @ (rows.T @ duals) / units[name]
            for name, rows in judged.items()
        ],
        axis=0,
    )

    known = np.concatenate([_profile(each.traits, each.counts) for each in (examples, rejected)])
    centre = known.mean(axis=0)
    known -= centre
    slopes = known.T @ ridge(known @ known.T, targets, _TRAIT_RIDGE)
    own = _profile(terms.traits[candidates.ids], terms.counts[candidates.ids])
    return {
        "logit": logits,
        "examples": float(np.log(len(examples))),
        "rejected": float(np.log(len(rejected))),
        "side": side,
        "side_standardised": (side - side.mean()) / (side.std() + 1e-6),
        "side_by_traits": (own - centre) @ slopes,
    }


def ridge(kernel: Floats, targets: Floats, penalty: float) -> Floats:
    """The dual weights a of ridge regression with an intercept b: (K + pI) a + b = y, sum a = 0.

    The intercept makes features that all the judged terms share count for nothing.
    """
    size = len(targets)
    system = np.ones((size + 1, size + 1))
    system[:size, :size] = kernel + penalty * np.eye(size)
    system[size, size] = 0
    return np.linalg.solve(system, np.append(targets, 0))[:size]


def _profile(traits: Floats, counts: Ints) -> Floats:
    return np.column_stack([np.sqrt(traits, dtype=np.float32), np.log(counts) / 8])
