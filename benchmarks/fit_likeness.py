"""Fit the models behind `refine=auto`, and write seedbed/methods/refining/likeness.json.

    python benchmarks/fit_likeness.py WORKSPACE CORPUS=GOLD_FILE...

advice.py, given the same arguments, measures them cross-validated by list.
"""

import argparse
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from labelled_queries import Category, categories

from seedbed.methods.arrays import Bools, Floats, Ints
from seedbed.methods.ranking.network import chances
from seedbed.methods.refining import likeness
from seedbed.methods.refining.likeness import LikenessModel, pair_cues, seed_cues

# How many members, and how many terms from other lists. Without members, the seeds are unrelated.
_SHAPES = ((3, 0), (3, 0), (5, 0), (10, 0), (2, 1), (4, 1), (5, 2), (5, 2), (8, 2), (0, 3), (0, 5))
_REPEATS = 3
_RIDGE = 0.01


@dataclass(frozen=True)
class Sample:
    """One seed set, drawn for one list."""

    list_name: str
    cues: Floats
    belongs: Bools


def draw_seeds(
    category: Category,
    rivals: list[Category],
    members: int,
    intruders: int,
    chance: np.random.Generator,
) -> Ints:
    """Term ids, the members first. Half of the sets favour frequent terms, as editors do."""
    counts, bias = category.corpus.index.terms.counts, chance.choice([0, 0.5])

    def draw(source: Category, size: int) -> list[int]:
        odds = counts[source.members] ** bias
        return chance.choice(source.members, size, replace=False, p=odds / odds.sum()).tolist()

    ids = draw(category, members)
    for place in chance.permutation(len(rivals)):
        (other,) = draw(rivals[place], 1)
        if len(ids) < members + intruders and other not in {*ids, *category.members}:
            ids.append(other)
    return np.array(ids)


def rivals_of(category: Category, lists: list[Category]) -> list[Category]:
    same = [each for each in lists if each.corpus.name == category.corpus.name]
    return [each for each in same if each is not category]


def samples(lists: list[Category]) -> Iterator[Sample]:
    for category in lists:
        chance = np.random.default_rng(zlib.crc32(category.gold.name.encode()))
        for members, intruders in _SHAPES * _REPEATS:
            ids = draw_seeds(category, rivals_of(category, lists), members, intruders, chance)
            if len(ids) > 1:
                places = np.arange(len(ids))
                cues = pair_cues(category.corpus.index.space.examples(ids), places)
                yield Sample(category.gold.name, cues, places < members)


def logistic(cues: Floats, right: Bools) -> Floats:
    """A weight for each column and then the intercept, by Newton's method."""
    table = np.column_stack([cues, np.ones(len(cues))])
    weights, ridge = np.zeros(table.shape[1]), _RIDGE * np.eye(table.shape[1])
    for _ in range(25):
        odds = chances(table @ weights)
        slope = table.T @ (odds - right) + ridge @ weights
        weights -= np.linalg.solve((table.T * odds * (1 - odds)) @ table + ridge, slope)
    return weights.round(3)


def fit_model(drawn: list[Sample]) -> LikenessModel:
    pairs = [np.triu_indices(len(each.belongs), 1) for each in drawn]
    pair = logistic(
        np.concatenate([each.cues[at] for each, at in zip(drawn, pairs, strict=True)]),
        # Members come first, so two seeds are of one list if the later one is a member.
        np.concatenate([each.belongs[at[1]] for each, at in zip(drawn, pairs, strict=True)]),
    )
    cues = [
        seed_cues(each.cues @ pair[:-1] + pair[-1], np.arange(len(each.belongs))) for each in drawn
    ]
    belongs = np.concatenate([each.belongs for each in drawn])
    return LikenessModel(pair, logistic(np.concatenate(cues), belongs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workspace")
    parser.add_argument("sources", nargs="+", metavar="CORPUS=GOLD_FILE")
    arguments = parser.parse_args()
    model = fit_model(list(samples(categories(arguments.workspace, arguments.sources))))
    text = json.dumps({name: weights.tolist() for name, weights in vars(model).items()})
    Path(likeness.__file__).with_suffix(".json").write_text(text + "\n", encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
