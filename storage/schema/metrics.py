"""What `evaluate` measured."""

from seedbed.storage.schema.model import Column, Table

_SETTING = (
    Column("run_id", "VARCHAR", "The run of evaluate."),
    Column("corpus", "VARCHAR", "The corpus that was searched."),
    Column("method", "VARCHAR", "How terms were scored."),
    Column("refine", "VARCHAR", "How seeds were weighted."),
    Column("feedback", "VARCHAR", "How judgments changed the ranking."),
    Column("seed_sets", "VARCHAR", "random, given, or the gold file's name for a group of sets."),
    Column("round", "INTEGER", "How many errors the simulated editor had rejected."),
)

METRICS = Table(
    "metrics",
    "Each measure of each mix of methods, for each gold list and over all of them.",
    (
        *_SETTING,
        Column("list", "VARCHAR", "The gold list. Null for the mean over the lists."),
        Column(
            "metric",
            "VARCHAR",
            "r_precision, map, precision (at a rank), or gain: R-precision less that of the "
            "run's first mix from the same seeds.",
        ),
        Column("rank", "INTEGER", "The rank of a precision."),
        Column("value", "DOUBLE", "The mean."),
        Column("low", "DOUBLE", "The lower end of its 95% interval. Null for a single sample."),
        Column("high", "DOUBLE", "The upper end of its 95% interval."),
        Column("samples", "INTEGER", "How many seed sets, or lists, the mean is over."),
    ),
    partition="run_id",
)

TRIALS = Table(
    "trials",
    "Each ranking behind `metrics`: one seed set, one mix of methods and one round.",
    (
        *_SETTING,
        Column("list", "VARCHAR", "The gold list."),
        Column("trial", "INTEGER", "The number of the seed set within its group, from 1."),
        Column("seeds", "VARCHAR[]", "The seeds."),
        Column("r_precision", "DOUBLE", "The precision at the number of members to be found."),
        Column("average_precision", "DOUBLE", "The mean precision at the members' ranks."),
        Column("precisions", "DOUBLE[]", "The precision at each rank that `metrics` has."),
        Column("errors", "VARCHAR[]", "The first terms that the gold list does not have."),
        Column("failure", "VARCHAR", "Why there was no ranking. It counts as an empty one."),
    ),
    partition="run_id",
)

RECORDS = (METRICS, TRIALS)
