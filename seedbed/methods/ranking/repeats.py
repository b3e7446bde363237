"""Keep one row for each thing: no other casing, number or short name of a term above."""

import numpy as np

from seedbed.methods.arrays import Bools, Ints
from seedbed.methods.text.terms import Terms


def is_new(terms: Terms, ranked: Ints, known: Ints) -> Bools:
    """Which ranked terms repeat neither a known term nor one ranked higher."""
    ids = np.concatenate([known, ranked])
    new = np.zeros(len(ids), bool)
    new[np.unique(terms.families[ids], return_index=True)[1]] = True
    full = terms.full_names[ids]
    first = np.zeros(len(ids), bool)
    first[np.unique(np.where(full >= 0, full, ids), return_index=True)[1]] = True
    return (new & first)[len(known) :]
