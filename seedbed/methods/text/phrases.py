"""Decide which of the counted spans are terms.

A span is a term when it often stands complete, and when it holds together at every place where
it could be split in two.
"""

from dataclasses import dataclass

import numpy as np

from seedbed.methods.arrays import Bools, Ints, Keys, find_sorted
from seedbed.methods.text.spans import JOINERS, MAX_TOKENS, SpanCounts, extend_hash
from seedbed.methods.text.words import Is, Vocabulary, has

ALL, OPENS, CLOSES, FREE = range(4)


@dataclass(frozen=True)
class Split:
    """Spans cut before one of their words. A side is a row of the span counts, or -1."""

    rows: Ints
    place: int
    """The place of the right side's first token."""
    left_length: Ints
    """The number of tokens on the left, without the joining words."""
    left: Ints
    right: Ints


def frequency_floor(words: int) -> int:
    """How often a term must occur in a corpus of this many words."""
    return 1 + int(np.searchsorted([400_000, 25_000_000, 150_000_000, 500_000_000], words))


def hash_tokens(ids: Ints, start: int, stop: Ints) -> Keys:
    """The hash of ids[row, start:stop[row]] for each row."""
    hashes = np.zeros(len(ids), np.uint64)
    for place in range(start, int(stop.max(initial=0))):
        hashes = np.where(place < stop, extend_hash(hashes, ids[:, place]), hashes)
    return hashes


def splits(spans: SpanCounts, ids: Ints, traits: Ints) -> list[Split]:
    """Every way to cut the spans in two. `ids` and `traits` have a row of tokens for each span."""
    joining = has(traits, JOINERS | Is.PERIOD | Is.POSSESSIVE)
    joining[:, 0] = False
    joining[np.arange(len(ids)), spans.lengths - 1] = False
    found = []
    for place in range(1, MAX_TOKENS):
        rows = np.flatnonzero((spans.lengths > place) & ~joining[:, place])
        left_length = place - np.argmin(joining[rows, place - 1 :: -1], axis=1)
        tokens = ids[rows]
        left = find_sorted(spans.hashes, hash_tokens(tokens, 0, left_length))
        right = find_sorted(spans.hashes, hash_tokens(tokens, place, spans.lengths[rows]))
        found.append(Split(rows, place, left_length, left, right))
    return found


def choose_terms(
    spans: SpanCounts, ids: Ints, cuts: list[Split], vocabulary: Vocabulary, floor: int
) -> Bools:
    """Which spans are terms."""
    traits = vocabulary.traits[ids]
    count, opens, closes, free = spans.tallies.T
    first = traits[:, 0]
    last = traits[np.arange(len(ids)), spans.lengths - 1]
    single = spans.lengths == 1

    name = (free >= np.minimum(floor, 2)) & (free >= 0.1 * count)
    phrase = (opens >= 0.2 * count) & (closes >= 0.3 * count) & (free >= 2) & (count > floor)
    phrase |= (free >= 0.06 * count) & (free >= 5 * floor)
    phrase &= ~has(last, Is.PARTICLE) & ~has(first, Is.PARTICLE)
    chosen = np.where(spans.named, name, phrase | single)

    # A stop word is a name only where its capital is no accident: May, but not The.
    lower = vocabulary.usual[ids[:, 0]]
    deliberate = (count >= 0.2 * vocabulary.counts[lower]) & (lower != ids[:, 0])
    letter = has(first, Is.INITIAL) & has(first, Is.CODE)
    unfit = has(first, Is.VERB | Is.POSSESSIVE) | (has(first, Is.STOP) & ~deliberate)
    chosen &= ~(single & (unfit | (letter & has(first, Is.COMMON | Is.STOP))))
    for cut in cuts:
        chosen[cut.rows] &= _holds(cut, spans, ids, traits, int(vocabulary.counts.sum()), floor)
    return np.asarray(chosen)


def _holds(cut: Split, spans: SpanCounts, ids: Ints, traits: Ints, total: int, floor: int) -> Bools:
    """Whether each span is more than its two sides."""
    rows = cut.rows
    tallies = np.vstack([spans.tallies, np.ones((1, 4), np.int32)])  # Row -1: too rare to count.
    count, length = tallies[rows, ALL].astype(float), spans.lengths[rows]
    left, right = (np.maximum(tallies[side, ALL], count) for side in (cut.left, cut.right))
    rarer = np.minimum(left, right)
    before, joint = traits[rows, cut.left_length - 1], traits[rows, cut.left_length]
    after = traits[rows, cut.place]
    capitals = has(before & after, Is.CAPITAL)
    joined = cut.left_length < cut.place
    several = length - cut.place > 1

    right_free = tallies[cut.right, FREE]
    titled = has(before, Is.TITLE) & (several | ~has(after, Is.ORDINARY))
    prefixed = several & (right_free >= 10 * count) & (tallies[cut.left, FREE] >= count)
    stray = has(before, Is.STOP) & (cut.left_length == 1) & ~joined & (count < 0.3 * right)
    name = ~(titled & (right_free >= 0.3 * count)) & ~prefixed & ~stray

    swapped = find_sorted(spans.hashes, hash_tokens(ids[rows, 2::-1], 0, np.full(len(rows), 3)))
    fixed_order = (length == 3) & (tallies[swapped, ALL] <= 1 + 0.005 * count)
    idiom = (count >= 10) & (count >= 0.15 * rarer) & fixed_order
    # Normalised PMI (Bouma 2009): 1 for words that only occur together, 0 for independent ones.
    association = np.log(count * total / (left * right)) / np.log((total + 1) / count)

    cases = [
        (joined & has(joint, Is.CONJUNCTION) & capitals, (count >= 0.35 * rarer) & (count >= 4)),
        (joined & has(joint, Is.CONJUNCTION), idiom),
        (joined & has(joint, Is.POSSESSIVE), (count >= 0.1 * left) & (count >= 4)),
        (capitals & (~joined | has(joint, Is.PERIOD)), name),
        (capitals & has(joint, Is.GENITIVE), (cut.left_length == 1) | (count >= 0.05 * rarer)),
        (capitals, count >= 0.15 * rarer),
        (joined & ~has(joint, Is.PERIOD), (count >= 0.25 * left) & (count >= 5)),
        (has(after, Is.SMALL_NUMBER) & ~several, (count >= 0.08 * left) & (count >= 5)),
    ]
    conditions, verdicts = zip(*cases, strict=True)
    # Two frequent words need a weaker association when the pair is common too: liver cancer.
    common = (association >= 0.18) & (count >= 8 * floor) & ~has(before, Is.MODIFIER)
    return np.asarray(np.select(conditions, verdicts, (association >= 0.35) | common), bool)
