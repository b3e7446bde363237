"""Fit the ranker's networks, and report their quality cross-validated by list.

    python benchmarks/fit_ranker.py WORKSPACE CORPUS=GOLD_FILE...

Writes seedbed/methods/ranking/networks.json. Lists with one name share a fold on all corpora.
"""

import json
import sys
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

import numpy as np
from labelled_queries import Category, categories
from training import fit_network

from seedbed.methods import ranking
from seedbed.methods.arrays import Bools, Floats, Ints
from seedbed.methods.ranking.cutoff import suggest_cutoff
from seedbed.methods.ranking.fused import rank_fused, shortlist, stages
from seedbed.methods.ranking.network import Network, tabulate
from seedbed.methods.ranking.signals import seed_signals
from seedbed.methods.ranking.space import Query

FOLDS = 4
_QUERIES = 24
_ERRORS = (10, 1, 3, 25, 6, 2, 10)
_DECAYS = {"seeds": 1.5e-3, "crowd": 1.5e-3, "feedback": 1e-2}
"""A simulated editor also rejects the members that a gold list lacks, so it is trusted less."""
_OPEN_ENDED = 250
"""A gold list this long is never complete, so a term that it lacks is only half an error."""
_LONGEST = 800
_LENGTHS = (25, 50, 75, 100, 150, 200, 300)

Networks = dict[str, Network]


@dataclass(frozen=True)
class Trial:
    category: Category
    group: str
    query: Query

    @property
    def fold(self) -> int:
        return zlib.crc32(self.category.gold.name.encode()) % FOLDS

    @property
    def known(self) -> Ints:
        seeds = self.query.seeds.ids
        return np.concatenate([seeds[seeds >= 0], self.query.accepted])

    def ranked(self, networks: Networks) -> tuple[Floats, Bools]:
        """For the terms that count, their confidence and whether they are right."""
        scored = rank_fused(self.category.corpus.index.space, self.query, 4 * _LONGEST, networks)
        places, right = self.category.judge(self.known, scored.ids)
        return scored.confidence[places], right


def labelled_rows(
    trial: Trial, stage: str, networks: Networks
) -> tuple[list[str], Floats, Bools, Floats]:
    """The signals' names, and the signals, label and weight of a sample of the candidates."""
    space = trial.category.corpus.index.space
    candidates, ids, first = shortlist(space, trial.query, 0)
    found = stages(candidates, first, trial.query.rejected, networks)
    signals = next(signals for name, signals in found if name == stage)
    labels = trial.category.labels(trial.known, ids)
    # Far down, nearly all are wrong: a quarter of them, at four times the weight, will do.
    far = (np.arange(len(ids)) >= 200) & (labels == 0)
    kept = (labels >= 0) & (~far | (np.arange(len(ids)) % 4 == 0))
    size = trial.category.gold.size
    weights = np.where(far, 4, 1) / (size + 20) ** 0.9
    if size > _OPEN_ENDED:
        weights[labels == 0] /= 2
    table = tabulate(signals, list(signals), len(ids))
    return list(signals), table[kept], labels[kept] == 1, weights[kept]


def fit_stage(stage: str, trials: list[Trial], held_out: list[Networks]) -> Network:
    """Give each fold a network fitted on the other folds, and return one fitted on all.

    A trial's signals come from its fold's earlier networks, so they are as good as a user's.
    """
    names, tables, labels, weights = zip(
        *(labelled_rows(trial, stage, held_out[trial.fold]) for trial in trials), strict=True
    )
    folds = np.repeat([trial.fold for trial in trials], [len(each) for each in labels])
    table, right, weight = map(np.concatenate, (tables, labels, weights))
    table = np.ascontiguousarray(table)
    for fold, networks in enumerate(held_out):
        networks[stage] = fit_network(
            names[0], table, right, weight * (folds != fold), _DECAYS[stage]
        )
    return fit_network(names[0], table, right, weight, _DECAYS[stage])


def reviewed(trial: Trial, errors: int, networks: Networks) -> Trial | None:
    """The trial after an editor has judged its ranking down to this many errors."""
    candidates, ids, first = shortlist(trial.category.corpus.index.space, trial.query, 0)
    ids = ids[np.argsort(-networks["seeds"](seed_signals(candidates, first), len(ids)))]
    places, right = trial.category.judge(trial.known, ids)
    ids, wrong = ids[places], np.flatnonzero(~right)[:errors]
    if not len(wrong):
        return None
    accepted = ids[: wrong[-1]][right[: wrong[-1]]]
    query = replace(trial.query, accepted=np.sort(accepted), rejected=np.sort(ids[wrong]))
    return replace(trial, query=query)


def measures(trial: Trial, networks: Networks) -> dict[str, float]:
    """R-precision, and F1 at the suggested, the best and some fixed lengths."""
    confidence, right = trial.ranked(networks)
    wanted = trial.category.wanted(trial.known)
    f1 = np.append(0, 2 * np.cumsum(right) / (np.arange(1, len(right) + 1) + wanted))
    cutoff = suggest_cutoff(confidence[:_LONGEST])
    fixed = {f"F1@{length}": f1[min(length, len(right))] for length in _LENGTHS}
    return {"R-prec": right[:wanted].sum() / wanted, "F1": f1[cutoff], "best F1": f1.max(), **fixed}


def report(trials: list[Trial], held_out: list[Networks]) -> None:
    groups: dict[str, list[dict[str, float]]] = defaultdict(list)
    for trial in trials:
        groups[trial.group].append(measures(trial, held_out[trial.fold]))
    for group, rows in groups.items():
        means = (f"{name} {np.mean([row[name] for row in rows]):.3f}" for name in rows[0])
        print(f"{group:34}", *means, flush=True)


def main(workspace: str, *sources: str) -> None:
    trials, given = [], []
    for source in sources:
        label = f"{source.split('=')[0]} {Path(source).stem}"
        for category in categories(workspace, [source]):
            trials += [Trial(category, label, query) for query in category.queries(_QUERIES)]
            given += [Trial(category, f"{label} {name}", query) for name, query in category.given()]

    held_out: list[Networks] = [{} for _ in range(FOLDS)]
    final = {"seeds": fit_stage("seeds", trials, held_out)}
    # The first network plays the ranker that the editor reviews, so that the second is also
    # fitted on queries with many accepted terms.
    pairs = zip(trials[::3], cycle(_ERRORS))
    judged = [found for t, errors in pairs if (found := reviewed(t, errors, held_out[t.fold]))]
    final["crowd"] = fit_stage("crowd", trials + judged, held_out)
    final["feedback"] = fit_stage("feedback", judged, held_out)
    report(given + trials[::5], held_out)

    stored = {
        stage: {
            part: values if part == "signals" else values.astype(float).round(4).tolist()
            for part, values in vars(network).items()
        }
        for stage, network in final.items()
    }
    Path(ranking.__file__).with_name("networks.json").write_text(json.dumps(stored) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
