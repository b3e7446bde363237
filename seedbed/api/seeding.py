"""The seed report: how each seed matched, and what weight it gets."""

import warnings

import numpy as np
import polars as pl

from seedbed.api.finding import Finder
from seedbed.errors import SeedbedError, SeedbedWarning
from seedbed.methods.refining.refiners import refine_seeds
from seedbed.options.ranking import MAX_SEEDS, RankOptions

_MOST_NAMED = 10


def report_seeds(finder: Finder, seeds: list[str], options: RankOptions) -> pl.DataFrame:
    """One row for each seed, in the order given. Warns about unknown seeds."""
    seeds = [seed for seed in seeds if seed.strip()]
    if not seeds:
        raise SeedbedError("There are no seeds. Give a few members of the category.")
    if len(seeds) > MAX_SEEDS:
        raise SeedbedError(
            f"{len(seeds):,} seeds are more than the limit of {MAX_SEEDS:,}. Use a sample of them."
        )
    matched = finder.match(seeds).rename({"text": "seed"})
    unknown = matched.filter(pl.col("term").is_null())
    if len(unknown):
        message = _describe_unknown(unknown, finder.index.summary.name)
        if len(unknown) == len(matched):
            raise SeedbedError(f"{message} Look for seeds with `seedbed terms`.")
        warnings.warn(f"{message} Going on with the other seeds.", SeedbedWarning, stacklevel=4)

    # Sorted, so that the order in which seeds are typed cannot change a result.
    terms = matched["term"].drop_nulls().unique().sort()
    refined = refine_seeds(finder.index.space, finder.examples(terms.to_list()), options.refine)
    scores = pl.DataFrame(
        {
            "term": terms,
            "prototypicality": np.asarray(refined.prototypicality, float),
            "fit": np.asarray(refined.fit, float),
            "weight": np.asarray(refined.weights, float),
            "reason": refined.reasons,
        }
    ).fill_nan(None)
    report = matched.join(scores, "term", "left", maintain_order="left")
    missing, repeat = pl.col("term").is_null(), ~pl.col("term").is_first_distinct()
    fate = pl.when(missing).then(pl.lit("unknown")).when(repeat).then(pl.lit("repeat"))
    reason = pl.when(missing).then(pl.lit("It does not occur in the corpus."))
    return report.select(
        pl.exclude("weight", "reason"),
        weight=pl.when(missing | repeat).then(0.0).otherwise("weight"),
        fate=fate.when(pl.col("weight") > 0).then(pl.lit("kept")).otherwise(pl.lit("set aside")),
        reason=reason.when(repeat).then(pl.lit("It repeats an earlier seed.")).otherwise("reason"),
    )


def _describe_unknown(unknown: pl.DataFrame, corpus: str) -> str:
    named = [
        f"{seed!r} (nearest: {', '.join(nearest)})" if nearest else repr(seed)
        for seed, nearest in unknown.select("seed", "nearest").head(_MOST_NAMED).iter_rows()
    ]
    more = f" and {len(unknown) - len(named):,} more" if len(unknown) > len(named) else ""
    return f"Not in the corpus {corpus!r}: {'; '.join(named)}{more}."
