"""Tell when a corpus says too little about a category for a ranking to be trusted."""

import numpy as np

from seedbed.methods.arrays import Ints
from seedbed.methods.ranking.space import Query, Space
from seedbed.methods.refining.auto import agreement
from seedbed.methods.refining.likeness import LEAST_COHESION, LikenessModel, choose_panel

ATTESTED = 5
"""The mentions it takes for a term's contexts to mean something."""
_ENOUGH_ATTESTED = 6
_LEAST_MENTIONS = 15
_COMPARED = 12


def thin_evidence(model: LikenessModel, space: Space, query: Query, counts: Ints) -> str | None:
    """Why the evidence is too thin, or None. `counts` has each seed's count, 0 if it is unknown."""
    what = "seeds and accepted terms" if len(query.accepted) else "seeds"
    counts = np.concatenate([counts, space.terms.counts[query.accepted]])
    attested = int(np.count_nonzero(counts >= ATTESTED))
    if counts.sum() < _LEAST_MENTIONS:
        times = "once" if counts.sum() == 1 else f"{counts.sum()} times"
        cause = f"the corpus mentions the {what} only {times} in all"
    elif attested < min(len(counts) / 2, _ENOUGH_ATTESTED):
        rare = len(counts) - attested
        cause = f"{rare:,} of the {len(counts):,} {what} occur fewer than {ATTESTED} times"
    elif _cohesion(model, space, query) < LEAST_COHESION:
        return (
            f"The evidence is too thin to trust this list: the {what} share hardly more contexts "
            "than unrelated terms do. Either they are not one category, or the corpus uses them "
            "in other senses. `seedbed seeds` shows how it uses each."
        )
    else:
        return None
    return (
        f"The evidence is too thin to trust this list: {cause}. Add text about the category, "
        "or use seeds that the corpus mentions more often."
    )


def _cohesion(model: LikenessModel, space: Space, query: Query) -> float:
    """Of a sample of the seeds in use and the accepted terms. NaN for a single one."""
    known, used = query.seeds, np.flatnonzero(query.weights)
    places = used[choose_panel(known.counts[used], _COMPARED)]
    if len(places) < len(known):
        known = known.take(places)
    if len(query.accepted):
        sample = choose_panel(space.terms.counts[query.accepted], _COMPARED)
        known = known.join(space.examples(query.accepted[sample]))
    return agreement(model, known).cohesion
