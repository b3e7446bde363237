"""Where a list should end."""

import numpy as np

from seedbed.methods.arrays import Floats


def suggest_cutoff(confidence: Floats) -> int:
    """The length with the highest expected F1, if each confidence is the chance of belonging."""
    if not len(confidence):
        return 0
    found = np.cumsum(confidence)
    return int(np.argmax(found / (np.arange(1, len(found) + 1) + found[-1]))) + 1
