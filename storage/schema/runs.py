"""Runs, and the builds of each corpus."""

from seedbed.storage.schema.model import Column, Table, View

_RUN = (
    Column("run_id", "VARCHAR", "Prefect's flow run id."),
    Column("flow", "VARCHAR", "The flow that ran, such as index or grow."),
    Column("name", "VARCHAR", "The run's name in the Prefect UI."),
    Column("status", "VARCHAR", "running, suspended, completed, failed, cancelled or crashed."),
    Column("message", "VARCHAR", "Why the run failed or stopped."),
    Column("parameters", "JSON", "The parameters the flow was called with."),
)

RUN_STATES = Table(
    "run_states",
    "Every state that each run has been in.",
    (*_RUN, Column("recorded_at", "TIMESTAMPTZ", "When the run entered the state.")),
    partition="run_id",
)

RUNS = View(
    "runs",
    "Each flow run, in its latest state.",
    """
    SELECT run_id, flow, name, status, message, parameters,
           min(recorded_at) OVER (PARTITION BY run_id) AS started_at,
           CASE WHEN status NOT IN ('running', 'suspended', 'crashed') THEN recorded_at END
               AS ended_at
    FROM run_states
    QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY recorded_at DESC) = 1
    """,
    (
        *_RUN,
        Column("started_at", "TIMESTAMPTZ", "When the run first started."),
        Column("ended_at", "TIMESTAMPTZ", "When the run ended. Null if it has not, or crashed."),
    ),
)

_BUILD = (
    Column("corpus", "VARCHAR", "The corpus's name."),
    Column("index_key", "VARCHAR", "The index's folder: a hash of sources, options and version."),
    Column("documents", "BIGINT", "How many documents the index holds."),
    Column("words", "BIGINT", "How many words the index holds."),
    Column("terms", "BIGINT", "How many terms the index holds."),
    Column("paths", "VARCHAR[]", "The files, folders and globs that refresh reads again."),
    Column("options", "JSON", "The options the index was built with."),
    Column("published_at", "TIMESTAMPTZ", "When the index became the corpus's current one."),
)

CORPUS_BUILDS = Table(
    "corpus_builds",
    "Every index that each corpus has had, including those since cleaned away.",
    _BUILD,
    partition="corpus",
)

CORPORA = View(
    "corpora",
    "Each corpus, with its current index.",
    """
    SELECT * FROM corpus_builds
    WHERE index_key IN (SELECT index_key FROM current_indexes)
    QUALIFY row_number() OVER (PARTITION BY corpus ORDER BY published_at DESC) = 1
    """,
    _BUILD,
)

# Every index names itself, so that SQL can tell which build a link in current/ points to.
CURRENT_INDEXES = Table("current_indexes", "The index that each corpus uses now.", _BUILD[:2])

RECORDS = (RUN_STATES, CORPUS_BUILDS)
INDEX_TABLES = (CURRENT_INDEXES,)
VIEWS = (RUNS, CORPORA)
