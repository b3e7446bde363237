"""Where a list should end."""

import numpy as np

from seedbed.methods.arrays import Floats

_RECALL = 0.8
"""About the share of a category that is ranked at all."""


def suggest_cutoff(confidence: Floats) -> int:
    """The length with the highest expected F1, if each confidence is the chance of belonging."""
    if not len(confidence):
        return 0
    found = np.cumsum(confidence)
    members = found[-1] / _RECALL
    return int(np.argmax(found / (np.arange(1, len(found) + 1) + members))) + 1
