"""What the second pass knows about each candidate. No signal depends on which words it has."""

import numpy as np

from seedbed.methods.arrays import Floats, Ints, find_sorted, top_indices
from seedbed.methods.features.keys import payload
from seedbed.methods.ranking.candidates import Candidates
from seedbed.methods.ranking.first_pass import best_mean
from seedbed.methods.ranking.network import Signals
from seedbed.methods.text.terms import TRAITS



_MOST_EXAMPLES = 30
"""The models were fitted with no more seeds than this."""


def seed_signals(candidates: Candidates, first: Floats) -> Signals:
    """How each candidate compares with the examples. `first` is its first-pass score."""
    ids, examples, terms = candidates.ids, candidates.examples, candidates.space.terms
    shares = candidates.weights / candidates.weights.sum()
    standing = first / np.sort(first)[-10:].mean()
    signals: Signals = {
        "first": standing,
        "first_rank": _log_ranks(first),
        "examples": float(np.log(min(1 / np.sum(shares**2), _MOST_EXAMPLES))),
    }
    for name, view in candidates.views.items():
        features, means, share = view.profile
        strength = means * share / view.rarity[features]
        scores = view.match(strength)
        signals[f"like_{name}"] = _relative(scores)
        best = np.sort(scores)[-30:].mean()
        signals[f"strength_{name}"] = float(np.sqrt(best / (np.linalg.norm(strength) + 1e-9)))

    counts = np.log(terms.counts[ids])
    gap = counts - shares @ np.log(examples.counts)
    signals |= {"count": counts - np.log(terms.counts[-1]), "count_gap": gap}
    traits, typical = (
        np.sqrt(terms.traits[ids], dtype=np.float32),
        shares @ np.sqrt(examples.traits),
    )
    for place, trait in enumerate(TRAITS):
        signals[trait] = traits[:, place]
        signals[f"gap_{trait}"] = np.abs(traits[:, place] - typical[place])
    signals |= {f"typical_{trait}": typical[TRAITS.index(trait)] for trait in ("name", "several")}
    signals["minor_variant"] = (terms.families[ids] != ids).astype(np.float32)
    signals["names_the_kind"] = _names_the_kind(candidates)
    return signals | _relatives(candidates, standing**2, "first")


def crowd_signals(candidates: Candidates, logits: Floats) -> Signals:
    """How each candidate compares with the others that seem to belong, going by `logits`."""
    chances = 1 / (1 + np.exp(-logits))
    leaders = top_indices(logits, 10)
    votes = (chances**2 / np.mean(chances[leaders[:5]] ** 2)).astype(np.float32)
    signals: Signals = {
        "logit": logits,
        "logit_gap": logits - logits[leaders].mean(),
        "logit_rank": _log_ranks(logits),
        "size": float(np.log1p(chances.sum())),
    }
    known = candidates.weights.sum()
    usual = (votes.sum() + known) / (len(votes) + known)
    for name, view in candidates.views.items():
        support, prior = view.support(votes), 0.05 * view.crowding.mean() + 1e-9
        signals[f"support_{name}"] = _relative(support)
        # The mean vote of the terms that it resembles, against the mean vote of all.
        vote = (support + prior * usual) / (view.crowding + prior)
        signals[f"vote_{name}"] = np.log(vote / usual + 0.1)

    both = [candidates.space.terms.traits[candidates.ids], candidates.examples.traits]
    traits = np.sqrt(np.concatenate(both, dtype=np.float32))
    shares = np.concatenate([votes, candidates.weights]) / (votes.sum() + known)
    gaps = traits - shares @ traits
    spreads = np.abs(gaps[: len(votes)]) / (np.sqrt(shares @ gaps**2) + 0.1)
    signals |= {f"odd_{trait}": spreads[:, place] for place, trait in enumerate(TRAITS)}
    return signals | _relatives(candidates, votes.clip(0, 1), "vote")


def _relative(scores: Floats) -> Floats:
    return np.log(1 + scores * np.float32(10 / (best_mean(scores) or 1)))


def _log_ranks(scores: Floats) -> Floats:
    ranks = np.empty(len(scores), np.float32)
    ranks[np.argsort(-scores, kind="stable")] = np.log(np.arange(len(scores)) + 3)
    return ranks


def _relatives(candidates: Candidates, values: Floats, suffix: str) -> Signals:
    """The values of the terms that a candidate contains or is short for, and of those it ends."""
    terms, ids = candidates.space.terms, candidates.ids
    own = candidates.examples.ids[candidates.examples.ids >= 0]
    everyone, values = np.concatenate([ids, own]), np.concatenate([values, np.ones(len(own))])
    order = np.argsort(everyone)

    def places(others: Ints) -> Ints:
        return np.append(order, len(order))[find_sorted(everyone[order], others)]

    padded = np.append(values, 0)
    heads = np.bincount(places(terms.suffixes[everyone]), values, len(padded))
    return {
        f"prefix_{suffix}": padded[places(terms.prefixes[ids])],
        f"suffix_{suffix}": padded[places(terms.suffixes[ids])],
        f"full_name_{suffix}": padded[places(terms.full_names[ids])],
        f"heads_{suffix}": np.log1p(heads[: len(ids)]),
    }


def _names_the_kind(candidates: Candidates) -> Floats:
    """How far a candidate is the name of the category (metal) rather than a member (iron)."""
    features, means, share = candidates.views["kinds"].profile
    strength = means * share / candidates.views["kinds"].rarity[features]
    kinds = payload(candidates.space.views["kinds"].keys[features])
    order = np.argsort(candidates.ids)
    places = np.append(order, len(order))[find_sorted(candidates.ids[order], kinds)]
    sums = np.bincount(places, strength, len(order) + 1)[:-1]
    return np.asarray(np.sqrt(sums / strength.max(initial=1e-9)))
