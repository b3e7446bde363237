"""A review: one term at a time, re-ranked after every judgment.

It keeps nothing that the judgment log does not, so a new review resumes where the last stopped.
"""

import difflib
from dataclasses import dataclass, field

import polars as pl

from seedbed.api.lists import changes
from seedbed.api.lists.judging import Judgment
from seedbed.api.lists.log import Step, editor_name
from seedbed.api.lists.term_list import TermList
from seedbed.errors import SeedbedError
from seedbed.methods.text.spelling import fold, fold_all

SENTENCES = 4
LOOKAHEAD = 100
"""How many terms are ranked at each step, which is where rises and falls are seen."""


@dataclass(frozen=True)
class Card:
    """A term to judge, and the evidence for it."""

    term: str
    occurrences: int
    confidence: float | None
    past_cutoff: bool
    contexts: list[str] = field(default_factory=list)
    example: str | None = None
    source: str | None = None


class Review:
    """`unsure` goes through the terms that editors were unsure of, instead of the ranking."""

    def __init__(self, terms: TermList, editor: str | None = None, unsure: bool = False) -> None:
        terms.check_open()
        self.list, self.editor, self._unsure = terms, editor, unsure
        self.steps: list[Step] = []
        self.moves: list[str] = []
        """What rose and fell with the last judgment."""
        self._passed: set[str] = set()
        self._first: str | None = None
        self._ranker = terms.ranker()
        self._report = self._ranker.seed_report()
        self._included = self._ranker.included()
        self._rank()

    @property
    def approved(self) -> int:
        return self._ranker.approved()["entry_id"].n_unique()

    def card(self) -> Card | None:
        """The next term, or None when none is left."""
        waiting = self._queue.filter(~pl.col("term").is_in(list(self._passed)))
        if waiting.is_empty():
            return None
        row = waiting.sort(pl.col("term").ne_missing(self._first), maintain_order=True).row(
            0, named=True
        )
        evidence = self._ranker.evidence([row["term"]]).drop("term").to_dicts()
        past = row["rank"] > self._cutoff
        return Card(row["term"], row["count"], row["confidence"], past, **next(iter(evidence), {}))

    def sentences(self, card: Card, seen: int) -> list[tuple[str, str]]:
        """Sentences with their sources: the card's own, or the last few of the first `seen`."""
        if seen:
            rows = self.list.corpus.sentences(card.term, seen).tail(SENTENCES)
            return rows.select("sentence", "source").rows()
        return [(card.example, card.source or "")] if card.example else []

    def member(self, text: str) -> str:
        """The approved name that the text is, or is the only beginning of."""
        names = self._ranker.approved()["term"]
        for chosen in (names == text, fold_all(names) == fold(text)):
            if chosen.any():
                return str(names.filter(chosen)[0])
        begun = names.filter(fold_all(names).str.starts_with(fold(text))).to_list()
        if len(begun) != 1:
            near = begun[:5] or difflib.get_close_matches(text, names.to_list())
            hint = f"Did you mean {' or '.join(near)}?" if near else "Add it first, with a."
            raise SeedbedError(f"{text!r} is not an approved entry. {hint}")
        return str(begun[0])

    def record(self, *judgments: Judgment) -> None:
        """Store the judgments as one step, then re-rank."""
        self.steps.append(self.list.record(judgments, editor=self.editor, via="review"))
        if self._unsure:
            self._passed.add(judgments[0].term)
        before = self._queue
        self._ranker, self._first = self.list.ranker(), None
        self._rank()
        judged = pl.col("term").is_in(self.steps[-1].judgments["term"].implode())
        moves = changes.compare(before.filter(~judged), self._queue)
        self.moves = changes.describe(changes.near_top(moves), most=3)

    def skip(self, term: str) -> None:
        """Leave a term for another review."""
        self._passed.add(term)
        self.moves = []
        if self._queue.height - len(self._passed) < LOOKAHEAD // 2:
            self._rank()

    def undo(self) -> str:
        """Take back the last judgment, an earlier review's too. Its term comes up again."""
        step_id = self.steps[-1].step_id if self.steps else self._last_review_step()
        term: str = self.list.undo(step_id, editor=self.editor).judgments["term"][0]
        self.steps, self.moves = self.steps[:-1], []
        self._passed.discard(term)
        self._ranker, self._first = self.list.ranker(), term
        self._rank()
        return term

    def _last_review_step(self) -> str:
        steps = self.list.history().filter(~pl.col("undone"), pl.col("via") != "undo")
        own = steps.filter(editor=editor_name(self.editor))
        if own.is_empty() or own["via"][-1] != "review":
            raise SeedbedError("No review step is left to undo. `seedbed undo` undoes other steps.")
        return str(own["step_id"][-1])

    def _rank(self) -> None:
        if self._unsure:
            terms = self.list.verdicts().filter("preferred", verdict="unsure")
            self._queue = terms.select("term", "count", confidence=None).with_row_index("rank", 1)
            self._cutoff = terms.height
            return
        self._report = self._ranker.current_report(self._report)
        ranking = self.list.group_ranking() or self._ranker.rank(
            self._report, LOOKAHEAD + len(self._passed), self._included
        )
        self._queue, self._cutoff = ranking.terms, ranking.cutoff
