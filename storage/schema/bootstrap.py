"""How each bootstrap went: what it admitted, discarded, gave to a rival and discovered.

These rows are stored under a hash of their content, and a small record publishes them for a run.
"""

from seedbed.storage.schema.lists import CONFIDENCE, RANK, SCORE
from seedbed.storage.schema.model import Column, Table, View

_ID = Column("bootstrap_id", "VARCHAR", "The bootstrap's result: a hash of its rows.")
_RUN = Column("run_id", "VARCHAR", "The run that published it. Null outside Prefect.")
_GROUP = Column("group_name", "VARCHAR", "The group of lists that grew together.")
_CURRENT = Column("is_current", "BOOLEAN", "Whether it is the group's latest bootstrap.")
_CATEGORY = Column("category", "VARCHAR", "The category, by the name that it had then.")
_ROUND = Column("round", "INTEGER", "The round, from 1. A restart counts from 1 again.")
_FINAL = Column("final", "BOOLEAN", "False if it happened before the restart.")
_DRIFT = Column(
    "drift",
    "DOUBLE",
    "Likeness to the category's first terms over likeness to its last. Low means drift.",
)

_PUBLISHED = (
    _RUN,
    _GROUP,
    _ID,
    Column("corpus", "VARCHAR", "The corpus's name."),
    Column("options", "JSON", "The bootstrap's options."),
    Column("published_at", "TIMESTAMPTZ", "When its lists were published."),
)

BOOTSTRAP_LOG = Table("bootstrap_log", "Each time that a group was published.", _PUBLISHED)

BOOTSTRAPS = View(
    "bootstraps",
    "Every bootstrap of each group of lists.",
    """
    SELECT *, row_number() OVER (
        PARTITION BY group_name ORDER BY published_at DESC, bootstrap_id
    ) = 1 AS is_current
    FROM bootstrap_log
    """,
    (*_PUBLISHED, _CURRENT),
)


def _stored(name: str, comment: str, *columns: Column) -> Table:
    return Table(name, comment, (_ID, *columns), partition="bootstrap_id")


def _by_run(name: str, table: Table) -> View:
    """A stored table's rows, once for each run that published them."""
    sql = f"""
    SELECT run_id, group_name, is_current, {table.name}.* EXCLUDE (bootstrap_id)
    FROM bootstraps JOIN {table.name} USING (bootstrap_id)
    """
    return View(name, table.comment, sql, (_RUN, _GROUP, _CURRENT, *table.columns[1:]))


_DESCRIPTION = (
    Column("seeds", "VARCHAR[]", "The terms that it started from, accepted ones included."),
    Column("origin", "VARCHAR", "given by the user, or discovered."),
    Column("drifted_from", "VARCHAR", "For a discovered one, the category that drifted into it."),
    Column("cache", "VARCHAR", "For a discovered one, the drift cache: local or global."),
    Column("round", "INTEGER", "For a discovered one, the round in which it was found."),
    Column("size", "INTEGER", "How many terms it took."),
)

CATEGORY_ROWS = _stored(
    "bootstrap_category_rows",
    "Each category of a bootstrap, with how far it grew.",
    _CATEGORY,
    Column("negative", "BOOLEAN", "Whether it only competed, and is no result."),
    *_DESCRIPTION,
    Column("exhausted", "BOOLEAN", "Whether it stopped because no more terms fitted."),
    Column("list_id", "VARCHAR", "The id of its list. Null for a discovered one."),
    Column("report_id", "VARCHAR", "Its seed report. Null for a negative one."),
    Column("ranking_id", "VARCHAR", "Its ranking. Null for a negative one."),
)

ADMITTED_ROWS = _stored(
    "admitted_term_rows",
    "Each term that a category took, with the round and the patterns that admitted it.",
    _CATEGORY,
    RANK,
    Column("term", "VARCHAR", "The term."),
    SCORE,
    CONFIDENCE,
    Column("count", "BIGINT", "How often the term occurred in the corpus."),
    _ROUND,
    _DRIFT,
    Column("patterns", "VARCHAR[]", "The main patterns that it shared with the earlier terms."),
)

DRIFTED_ROWS = _stored(
    "drifted_term_rows",
    "The terms that a category would have taken, had they not drifted.",
    _CATEGORY,
    Column("term", "VARCHAR", "The term that was discarded."),
    _ROUND,
    _FINAL,
    _DRIFT,
)

LOST_ROWS = _stored(
    "lost_term_rows",
    "The terms that a category would have taken, but for a rival.",
    _CATEGORY,
    Column("term", "VARCHAR", "The term that was lost."),
    _ROUND,
    Column("rival", "VARCHAR", "The category that held the term, or laid claim to it."),
    Column("taken_by", "VARCHAR", "The category that has the term in the end. Null if none."),
)

NEGATIVE_CATEGORIES = View(
    "negative_categories",
    "The categories that competed without being results, given or discovered.",
    """
    SELECT run_id, b.group_name, is_current, category, c.seeds, origin, drifted_from, cache, round,
           size, (
               SELECT min(list) FROM lists
               WHERE lists.group_name = b.group_name AND NOT archived
                   AND (lists.list_id = c.list_id OR lists.seeds = c.seeds)
           ) AS list
    FROM bootstraps b JOIN bootstrap_category_rows c USING (bootstrap_id)
    WHERE c.negative
    """,
    (
        _RUN,
        _GROUP,
        _CURRENT,
        _CATEGORY,
        *_DESCRIPTION,
        Column("list", "VARCHAR", "The list that keeps it now. Null if no editor has kept it."),
    ),
)

RECORDS = (BOOTSTRAP_LOG, CATEGORY_ROWS, ADMITTED_ROWS, DRIFTED_ROWS, LOST_ROWS)
VIEWS = (
    BOOTSTRAPS,
    _by_run("bootstrap_categories", CATEGORY_ROWS),
    _by_run("admitted_terms", ADMITTED_ROWS),
    _by_run("drifted_terms", DRIFTED_ROWS),
    _by_run("lost_terms", LOST_ROWS),
    NEGATIVE_CATEGORIES,
)
