"""The seed report: how each seed matched, and what weight it gets."""

import warnings
from functools import partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from seedbed.api.finding import Finder
from seedbed.api.index import Index
from seedbed.errors import SeedbedError, SeedbedWarning
from seedbed.methods.arrays import Ints
from seedbed.methods.ranking.centroid import CONTEXT_VIEWS
from seedbed.methods.refining.auto import better_senses
from seedbed.methods.refining.likeness import fitted_model
from seedbed.methods.refining.published import ContextCounts
from seedbed.methods.refining.refiners import refine_seeds
from seedbed.methods.text.spelling import fold_all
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

    if options.refine == "auto" and (matched["match"] == "folded").any():
        matched = _with_fitting_senses(finder, matched)
    scores = _score(finder, matched, options)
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


def context_counts(index: Index, ids: Ints) -> ContextCounts:
    """The counts behind the terms' context vectors. A phrase with the id -1 has none."""
    from seedbed.storage.term_contexts import read_term_contexts

    pairs = read_term_contexts(index.folder, CONTEXT_VIEWS, ids.tolist())
    pairs = pairs.join(pl.DataFrame({"term_id": ids}).with_row_index("row"), "term_id")
    _, first, columns = np.unique(pairs["feature_id"].to_numpy(), True, True)
    places = (pairs["row"].to_numpy(), columns)
    joint = csr_array((pairs["count"].to_numpy(), places), (len(ids), len(first)))
    return ContextCounts(joint, pairs["total"].to_numpy()[first])


def fitting_senses(finder: Finder, terms: list[str], doubted: list[str]) -> dict[str, str]:
    """For terms in `doubted`, another casing that fits the rest of `terms` clearly better."""
    index = finder.index
    places, rows = index.variants.with_keys(fold_all(pl.Series(doubted, dtype=pl.String)))
    others = index.variants.rows["term"].to_numpy()[rows]
    differs = others != finder.ids(doubted)[places]
    if not differs.any():
        return {}
    places, others = np.unique([places[differs], others[differs]], axis=1)
    number = {term: place for place, term in enumerate(terms)}
    of = np.array([number[doubted[place]] for place in places])
    best = better_senses(fitted_model(), finder.examples(terms), index.space.examples(others), of)
    return {terms[i]: index.terms.texts[int(others[best[i]])] for i in np.flatnonzero(best >= 0)}


def _terms(matched: pl.DataFrame) -> list[str]:
    """Sorted, so that the order in which seeds are typed cannot change a result."""
    return matched["term"].drop_nulls().unique().sort().to_list()


def _with_fitting_senses(finder: Finder, matched: pl.DataFrame) -> pl.DataFrame:
    """TURKEY is the bird among birds, and the country among countries."""
    inexact = pl.col("match") == "folded"
    senses = fitting_senses(finder, _terms(matched), _terms(matched.filter(inexact)))
    if not senses:
        return matched
    counts = finder.index.terms.counts[finder.ids(list(senses.values()))].tolist()
    term = pl.col("term")
    count = term.replace_strict(list(senses), counts, default=pl.col("count"))
    return matched.with_columns(
        pl.when(inexact).then(term.replace(senses)).otherwise(term),
        count=pl.when(inexact).then(count).otherwise("count"),
    )


def _score(finder: Finder, matched: pl.DataFrame, options: RankOptions) -> pl.DataFrame:
    """term, prototypicality, fit, weight and reason, for each term that a seed matched."""
    index, terms = finder.index, _terms(matched)
    refined = refine_seeds(
        index.space, finder.examples(terms), options.refine, partial(context_counts, index)
    )
    return pl.DataFrame(
        {
            "term": terms,
            "prototypicality": np.asarray(refined.prototypicality, float),
            "fit": pl.Series(np.asarray(refined.fit, float), nan_to_null=True),
            "weight": np.asarray(refined.weights, float),
            "reason": refined.reasons,
        }
    )


def _describe_unknown(unknown: pl.DataFrame, corpus: str) -> str:
    named = [
        f"{seed!r} (nearest: {', '.join(nearest)})" if nearest else repr(seed)
        for seed, nearest in unknown.select("seed", "nearest").head(_MOST_NAMED).iter_rows()
    ]
    more = f" and {len(unknown) - len(named):,} more" if len(unknown) > len(named) else ""
    return f"Not in the corpus {corpus!r}: {'; '.join(named)}{more}."
