"""The default bootstrap: categories grow on the fused scorer, and compete for terms."""

from itertools import chain, islice, zip_longest

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit

from seedbed.methods.arrays import Floats, Ints
from seedbed.methods.bootstrap.contender import Contender, seeded
from seedbed.methods.bootstrap.likeness import LEAST, Centres, centre, vectors
from seedbed.methods.bootstrap.scouting import Scout
from seedbed.methods.bootstrap.state import Admitted, Category, Drifted, Lexicon, Lost, Progress
from seedbed.methods.ranking.network import chances
from seedbed.methods.ranking.space import Space
from seedbed.options.bootstrap import BootstrapOptions

DRIFT_THRESHOLD = 0.5
_ENDS = 10
"""How many terms count as a category's first, and as its last."""
_GROWTH = 0.7
_ROUND_LIMITS = (10, 200)
_NEGATIVE_ROUND, _NEGATIVE_SIZE = 25, 50
_SAFE_LEAD, _RIVALRY = 0.7, 3
"""A term that is under e^0.7 times as like its category as like a rival loses log odds."""
_LEAST_ODDS = -3.5
_CLIFF, _CLIFF_ODDS = 2.0, -1.0
_SCOUTING_ROUND = 6
"""By now each category has its core, so a part of it is not taken for a rival."""
_SCOUTED = 700


class Rivals:
    def __init__(self, space: Space, categories: list[Category], options: BootstrapOptions) -> None:
        self._space, self._options = space, options
        self._contenders = [Contender(space, category.query) for category in categories]

    def grow(self, progress: Progress, places: list[int]) -> None:
        centres = self._centres(progress)
        for place in places:
            lexicon, size = progress.lexicons[place], self._options.size
            quota = int(np.clip(_GROWTH * len(lexicon.admitted), *_ROUND_LIMITS))
            if lexicon.origin:
                quota, size = _NEGATIVE_ROUND, min(size, _NEGATIVE_SIZE)
            target = min(size, len(lexicon.admitted) + quota)
            if len(lexicon.admitted) < target:
                self._take(progress, place, centres, target - len(lexicon.admitted))
                lexicon.exhausted = len(lexicon.admitted) < target

    def discover(self, progress: Progress, room: int) -> list[Lexicon]:
        """Scout once: in a set round, or in the last one of a short run."""
        results = {at: each for at, each in enumerate(progress.lexicons) if not each.negative}
        growing = any(each.grows(self._options.size) for each in results.values())
        if progress.round > _SCOUTING_ROUND or (growing and progress.round < _SCOUTING_ROUND):
            return []
        scout, searches = Scout(self._space, progress, self._centres(progress)), []
        for place, lexicon in results.items():
            admitted = np.array([each.term for each in lexicon.admitted], int)
            ahead, _ = self._contenders[place].candidates(lexicon)
            searches.append(scout.search(place, np.concatenate([admitted, ahead])[:_SCOUTED]))
        in_turn = chain.from_iterable(zip_longest(*searches))
        return list(islice(filter(None, in_turn), room))

    def _centres(self, progress: Progress) -> Centres:
        self._contenders += [
            Contender(self._space, seeded(self._space, np.array(lexicon.seeds)))
            for lexicon in progress.lexicons[len(self._contenders) :]
        ]
        pairs = zip(self._contenders, progress.lexicons, strict=True)
        return Centres([contender.centre(lexicon) for contender, lexicon in pairs])

    def _take(self, progress: Progress, place: int, centres: Centres, quota: int) -> None:
        """Admit the best terms that no rival claims and that have not drifted."""
        lexicon = progress.lexicons[place]
        ids, odds = self._contenders[place].candidates(lexicon)
        owners = progress.owners(self._space.terms.families)[ids]
        examined = np.cumsum(owners < 0) <= 4 * quota + 100
        ids, odds, owners = ids[examined], odds[examined], owners[examined]
        if not len(ids):
            return
        rows = vectors(self._space.examples(ids))
        claims = centres.likeness(rows)
        own, claims[:, place] = claims[:, place].copy(), LEAST
        for other, rival in enumerate(progress.lexicons):
            claims[np.isin(ids, rival.barred), other] = LEAST
        lead = np.log(own / claims.max(axis=1))
        rivals = np.where(owners >= 0, owners, claims.argmax(axis=1))
        lost, drifts = (owners >= 0) | (lead < 0), self._drifts(place, lexicon, rows)
        drifted = ~lost & (drifts < DRIFT_THRESHOLD)

        free = np.flatnonzero(~lost & ~drifted)
        free = free[: _before_the_end(lexicon, odds[free])]
        scores = odds + _RIVALRY * np.minimum(lead - _SAFE_LEAD, 0)
        taken = free[np.argsort(-scores[free], kind="stable")[:quota]]
        now, lost_before = progress.round, {each.term for each in lexicon.lost}
        for row in taken:
            drift = None if np.isnan(drifts[row]) else float(drifts[row])
            confidence = float(chances(odds[row]))
            lexicon.admitted.append(
                Admitted(int(ids[row]), now, float(scores[row]), drift, confidence)
            )
        # Only what the category would have taken counts as drifted or lost.
        for row in np.flatnonzero(
            odds >= odds[taken].min(initial=_CLIFF_ODDS if len(taken) < quota else np.inf)
        ):
            if drifted[row]:
                lexicon.drifted.append(
                    Drifted(int(ids[row]), now, float(drifts[row]), float(own[row]))
                )
            elif lost[row] and ids[row] not in lost_before:
                lexicon.lost.append(Lost(int(ids[row]), now, int(rivals[row])))

    def _drifts(self, place: int, lexicon: Lexicon, rows: csr_array) -> Floats:
        """Each row's likeness to the first terms over that to the last. NaN while they overlap."""
        if len(lexicon.admitted) < 2 * _ENDS:
            return np.full(rows.shape[0], np.nan)
        last = vectors(self._space.examples(np.array(lexicon.terms[-_ENDS:])))
        ends = Centres([self._contenders[place].centre(lexicon, _ENDS), centre(last)]).likeness(
            rows
        )
        return ends[:, 0] / ends[:, 1]


def _before_the_end(lexicon: Lexicon, odds: Floats) -> int:
    """How many of the next terms, with these log odds, come before the category runs out.

    In a large category the odds sink slowly. Where a small one ends they fall off a cliff: they are
    low, and far lower than those of the term halfway up the list.
    """
    earlier = logit([each.confidence for each in lexicon.admitted])
    halfway = np.concatenate([earlier, odds])[(len(earlier) + np.arange(len(odds))) // 2]
    ended = (odds < _LEAST_ODDS) | (odds < np.minimum(halfway - _CLIFF, _CLIFF_ODDS))
    return int(np.argmax(np.append(ended, True)))
