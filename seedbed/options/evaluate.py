"""Options of measuring methods on gold lists."""

import itertools

from pydantic import Field, field_validator

from seedbed.options.base import Options
from seedbed.options.ranking import MAX_SEEDS, Feedback, Method, RankOptions, Refine


class EvaluateOptions(Options):
    """What to compare, and from which seeds."""

    method: tuple[Method, ...] = Field(default=("fused",), min_length=1)
    """The methods to compare. Every mix of method, refine and feedback is measured."""

    refine: tuple[Refine, ...] = Field(default=("auto",), min_length=1)
    """The seed refiners to compare."""

    feedback: tuple[Feedback, ...] = Field(default=("learn",), min_length=1)
    """The kinds of feedback to compare. They differ only with rounds above 0."""

    rounds: int = Field(default=0, ge=0, le=100)
    """Rounds of a simulated editor, who accepts terms down to the first error and rejects that."""

    trials: int = Field(default=0, ge=0, le=100_000)
    """How many random seed sets to draw for each list, beside any that it is given. With 0, a
    list that is given none gets 10."""

    seed_count: int = Field(default=3, ge=1, le=MAX_SEEDS)
    """How many seeds each random set has."""

    random_seed: int = Field(default=0, ge=0)
    """Another number draws other seed sets."""

    min_count: int = Field(default=5, ge=0)
    """A member that the corpus mentions less often counts neither as missed nor as found."""

    @field_validator("method", "refine", "feedback", mode="before")
    @classmethod
    def _one_or_several(cls, value: object) -> object:
        return (value,) if isinstance(value, str) else value

    def settings(self) -> list[RankOptions]:
        """Each mix to measure. The first is the one that the others are compared with."""
        mixes = dict.fromkeys(itertools.product(self.method, self.refine, self.feedback))
        return [RankOptions(method=m, refine=r, feedback=f) for m, r, f in mixes]
