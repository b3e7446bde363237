"""The default bootstrap: categories compete for terms on the fused scorer."""

import numpy as np

from seedbed.methods.bootstrap.state import Admitted, Category, Lexicon, Lost, Progress
from seedbed.methods.ranking.fused import rank_fused
from seedbed.methods.ranking.repeats import is_new
from seedbed.methods.ranking.space import Space
from seedbed.options.bootstrap import BootstrapOptions


class Rivals:
    def __init__(self, space: Space, categories: list[Category], options: BootstrapOptions) -> None:
        self._space, self._categories, self._options = space, categories, options

    def grow(self, progress: Progress, places: list[int]) -> None:
        terms, size = self._space.terms, self._options.size
        scored = [rank_fused(self._space, each.query, 10 * size) for each in self._categories]
        scores = np.full((len(scored), len(terms.counts)), -np.inf, np.float32)
        for row, each, category in zip(scores, scored, self._categories, strict=True):
            row[each.ids] = each.scores
            row[category.barred] = -np.inf
        owners = progress.owners(terms.families)
        winners = np.where(owners >= 0, owners, scores.argmax(axis=0))
        for place in places:
            lexicon, each = progress.lexicons[place], scored[place]
            known = np.array(lexicon.terms + lexicon.barred, int)
            for row in np.flatnonzero(is_new(terms, each.ids, known)):
                term = int(each.ids[row])
                if len(lexicon.admitted) == size:
                    break
                if winners[term] == place:
                    score, confidence = float(each.scores[row]), float(each.confidence[row])
                    lexicon.admitted.append(Admitted(term, progress.round, score, None, confidence))
                else:
                    lexicon.lost.append(Lost(term, progress.round, int(winners[term])))
            lexicon.exhausted = len(lexicon.admitted) < size

    def discover(self, progress: Progress, room: int) -> list[Lexicon]:
        return []
