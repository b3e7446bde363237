"""What the text around a mention says about its term, view by view."""

from dataclasses import dataclass

import numpy as np

from seedbed.methods.arrays import Bools, Ints, Keys, run_starts
from seedbed.methods.features.keys import pack
from seedbed.methods.text.enumerations import Enumerations
from seedbed.methods.text.mentions import Mentions
from seedbed.methods.text.words import Is, Vocabulary, has

_NEIGHBOURS = 3
_NEIGHBOUR_REACH = 16
_SIBLINGS = 6


@dataclass(frozen=True)
class Passages:
    """A run of text with all that was found in it."""

    ids: Ints
    """The word of each token."""
    positions: Ints
    """Each token's position in the corpus."""
    mentions: Mentions
    enumerations: Enumerations
    terms: Ints
    """The term of each mention, or -1."""
    documents: Ints
    """The document of each mention."""
    sampled: Bools
    """The mentions whose contexts are used. Enumerations and kinds use them all."""


def observe(passages: Passages, vocabulary: Vocabulary, word_terms: Ints) -> dict[str, Keys]:
    """The observations of every view that comes from running text.

    `word_terms` gives, for each word id, the term that is this word alone, or -1.
    """
    chosen = np.flatnonzero(passages.sampled & (passages.terms >= 0))
    terms = passages.terms[chosen]
    starts, stops = passages.mentions.starts[chosen], passages.mentions.stops[chosen]
    left1, left2, left3 = _context(passages.ids, starts - 1, -1, 3, vocabulary)
    right1, right2 = _context(passages.ids, stops, 1, 2, vocabulary)

    found = passages.enumerations
    items, members = passages.terms[found.items], passages.terms[found.members]
    kinds = word_terms[found.kinds]
    observed = {
        "words": [pack("words", 0, terms, left1), pack("words", 1, terms, right1)],
        "pairs": [pack("pairs", 0, terms, left2, left1), pack("pairs", 1, terms, right1, right2)],
        "frames": [
            pack("frames", 0, terms, left1, right1),
            pack("frames", 1, terms, left3, left2, left1),
            pack("frames", 2, terms, left2, left1, right1),
            pack("frames", 3, terms, left1, right1, right2),
        ],
        "neighbours": _neighbours(passages, chosen),
        "siblings": _siblings(items, found.groups),
        "enumerations": [pack("enumerations", 0, items, passages.positions[found.groups])],
        "kinds": [
            pack("kinds", 0, members[found.stated], kinds[found.stated]),
            pack("kinds", 1, members[~found.stated], kinds[~found.stated]),
        ],
        "documents": [_once(pack("documents", 0, terms, passages.documents[chosen]))],
    }
    return {view: np.sort(np.concatenate(parts)) for view, parts in observed.items()}


def _once(observations: Keys) -> Keys:
    """A document counts once for a term: one that repeats it is about its associates."""
    observations.sort()
    return observations[run_starts(observations)]


def _context(ids: Ints, places: Ints, step: int, count: int, vocabulary: Vocabulary) -> list[Ints]:
    """`count` context words from each place outwards. Past the end of the sentence they are -1."""
    words = []
    ended = np.zeros(len(places), bool)
    for distance in range(count):
        word = ids.take(places + step * distance, mode="wrap")
        words.append(np.where(ended, -1, vocabulary.context[word]))
        ended |= has(vocabulary.traits[word], Is.END | Is.PERIOD)
    return words


def _neighbours(passages: Passages, chosen: Ints) -> list[Keys]:
    starts, terms = passages.mentions.starts, passages.terms
    own, place = terms[chosen], starts[chosen]
    observed = []
    for step in (*range(-_NEIGHBOURS, 0), *range(1, _NEIGHBOURS + 1)):
        other = np.clip(chosen + step, 0, len(terms) - 1)
        close = np.abs(starts[other] - place) <= _NEIGHBOUR_REACH
        close &= passages.documents[other] == passages.documents[chosen]
        close &= (other == chosen + step) & (terms[other] != own)
        observed.append(pack("neighbours", 0, own, np.where(close, terms[other], -1)))
    return observed


def _siblings(items: Ints, groups: Ints) -> list[Keys]:
    # A term is its own sibling, so that being listed with a seed counts, not only beside its peers.
    observed = [pack("siblings", 0, items, items)]
    for step in range(1, _SIBLINGS + 1):
        together = np.flatnonzero(groups[step:] == groups[:-step])
        earlier, later = items[together], items[together + step]
        observed += [pack("siblings", 0, earlier, later), pack("siblings", 0, later, earlier)]
    return observed


def sample(positions: Ints, rates: np.ndarray) -> Bools:
    """Keep each mention with its rate, by a hash of its position, so that shards do not matter."""
    mixed = positions.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(mixed >> np.uint64(40) < rates * 2**24)
