"""The default ranker: a first pass over all terms, then a close look at the best of them."""

from collections.abc import Iterator, Mapping

import numpy as np

from seedbed.methods.arrays import Floats, Ints
from seedbed.methods.ranking.balance import balanced
from seedbed.methods.ranking.candidates import Candidates
from seedbed.methods.ranking.first_pass import first_pass
from seedbed.methods.ranking.learning import feedback_signals, rejection_penalty
from seedbed.methods.ranking.network import Network, Signals, chances, fitted_networks
from seedbed.methods.ranking.repeats import favour_main_names
from seedbed.methods.ranking.signals import crowd_signals, seed_signals
from seedbed.methods.ranking.space import Examples, Query, Scored, Space

CANDIDATES = 700
_MOST_EXAMPLES = 160


def rank_fused(
    space: Space, query: Query, count: int, networks: Mapping[str, Network] | None = None
) -> Scored:
    """The best `count` terms, or all that have any evidence. A score is the log odds."""
    networks = networks or fitted_networks()
    candidates, ids, first = shortlist(space, query, count)
    size = len(candidates.ids)
    if not size:
        return Scored(ids, first, first)
    *_, (last, signals) = stages(candidates, first[:size], query.rejected, networks)
    logits = networks[last](signals, size)
    if len(query.rejected):
        logits -= rejection_penalty(signals)
    logits = favour_main_names(candidates, logits)

    order = np.argsort(-logits, kind="stable")
    # The rest follow in the order of the first pass, so a short result is a prefix of a long one.
    scores = np.concatenate([logits[order], logits.min() + first[size:] - first[size - 1]])[:count]
    return Scored(np.concatenate([ids[order], ids[size:]])[:count], scores, chances(scores))


def shortlist(space: Space, query: Query, count: int) -> tuple[Candidates, Ints, Floats]:
    """The candidates, and the ids and log scores of the first pass, which start with them."""
    examples, weights = _examples(space, query)
    seeds = query.seeds.ids[query.seeds.ids >= 0]
    known = np.concatenate([seeds, query.accepted, query.rejected])
    ids, scores = first_pass(space, examples, weights, known, max(count, CANDIDATES))
    return Candidates(space, ids[:CANDIDATES], examples, weights), ids, scores


def stages(
    candidates: Candidates, first: Floats, rejected: Ints, networks: Mapping[str, Network]
) -> Iterator[tuple[str, Signals]]:
    """Each network's name with its signals, which build on the verdict of the one before."""
    size = len(candidates.ids)
    signals = seed_signals(candidates, first)
    yield "seeds", signals
    signals = signals | crowd_signals(candidates, networks["seeds"](signals, size))
    yield "crowd", signals
    if len(rejected):
        wrong = candidates.space.examples(_thinned(rejected))
        yield "feedback", feedback_signals(candidates, wrong, networks["crowd"](signals, size))


def _examples(space: Space, query: Query) -> tuple[Examples, Floats]:
    """The seeds in use and the accepted terms, or an even sample where there are very many."""
    used = _thinned(np.flatnonzero(query.weights))
    examples = query.seeds if len(used) == len(query.seeds) else query.seeds.take(used)
    weights, accepted = query.weights[used], _thinned(query.accepted)
    if len(accepted):
        examples = examples.join(space.examples(accepted))
        weights = np.concatenate([weights, np.ones(len(accepted))])
    return examples, balanced(examples, weights, len(accepted))


def _thinned(values: Ints) -> Ints:
    count = min(len(values), _MOST_EXAMPLES)
    return values[np.arange(count) * len(values) // max(count, 1)]
