"""The stages of a build after ingest, in order."""

from seedbed.api.stages.features import observe_shard, weigh_view
from seedbed.api.stages.job import Job, Stage
from seedbed.api.stages.spellings import choose_spellings, count_shard_spans
from seedbed.api.stages.tables import finish_index
from seedbed.api.stages.terms import find_shard_mentions, settle_terms
from seedbed.api.stages.words import build_vocabulary, tokenise_shard
from seedbed.methods.features.keys import VIEWS

__all__ = ["STAGES", "VERSION", "Job"]

VERSION = 4


def _each_shard(job: Job) -> int:
    return len(job.shards)


STAGES = (
    Stage("tokens", "Splitting text into words", _each_shard, tokenise_shard),
    Stage("vocabulary", "Learning word classes", lambda _: 1, build_vocabulary),
    Stage("spans", "Counting phrases", _each_shard, count_shard_spans),
    Stage("spellings", "Choosing terms", lambda _: 1, choose_spellings),
    Stage("mentions", "Finding mentions", _each_shard, find_shard_mentions),
    Stage("terms", "Counting terms", lambda _: 1, settle_terms),
    Stage("observations", "Extracting features", _each_shard, observe_shard),
    Stage("weights", "Weighing features", lambda _: len(VIEWS), weigh_view),
    Stage("tables", "Writing tables", lambda _: 2, finish_index),
)
