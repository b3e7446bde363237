"""Each list as it stands. This is the only definition of it: Python runs these views too."""

from seedbed.storage.schema.judgments import COLUMNS, EDITOR, ENTRY_ID, JUDGED_AT, JUNK, NOTE
from seedbed.storage.schema.lists import CONFIDENCE, COUNT, EVIDENCE, LIST, LIST_ID, RANK, SCORE
from seedbed.storage.schema.model import Column, Table, View

_NAME = Column("name", "VARCHAR", "The entry's preferred name.")
_ALIASES = Column("aliases", "VARCHAR[]", "The entry's other names.")
_STATUS = Column(
    "status", "VARCHAR", "seed, accepted, included (by a rule) or suggested (by the ranking)."
)
_POSITION = Column("position", "BIGINT", "The order: seeds, accepted, included, then suggested.")
_STANDING = (
    _STATUS,
    Column("approved", "BOOLEAN", "Whether an editor put it there, or it is only suggested."),
    RANK,
    SCORE,
    CONFIDENCE,
    COUNT,
    *EVIDENCE,
    EDITOR,
    JUDGED_AT,
    NOTE,
    COLUMNS,
)
_STANDING_SQL = ", ".join(f'"{column.name}"' for column in _STANDING)

LIST_TERMS = View(
    "list_terms",
    "Each list as it stands: seeds, accepted terms and latest ranking, less what is judged out.",
    f"""
    WITH latest AS (
        SELECT list, list_id, report_id, ranking_id FROM list_versions WHERE is_current
    ), judged AS (
        SELECT list_id, verdict, unnest([term, corpus_term]) AS term FROM verdicts
    ), junk AS (
        SELECT term FROM judged WHERE list_id = '{JUNK}' AND verdict = 'accept'
    ), seeded AS (
        SELECT list, list_id, listed_as AS term, min(entry_id) AS entry_id, max(count) AS count
        FROM latest JOIN seed_reports USING (report_id)
        WHERE listed_as IS NOT NULL GROUP BY ALL
    ), ranked AS (
        SELECT list, list_id, ranked_terms.* FROM latest JOIN ranked_terms USING (ranking_id)
    ), members AS (
        SELECT *, 'seed' AS status, 0 AS tier FROM seeded ANTI JOIN judged USING (list_id, term)
        UNION ALL BY NAME
        SELECT *, 'accepted' AS status, 1 AS tier FROM verdicts WHERE verdict = 'accept'
        UNION ALL BY NAME
        SELECT *, if(rule IS NULL, 'suggested', 'included') AS status,
               if(rule IS NULL, 3, 2) AS tier
        FROM ranked ANTI JOIN judged USING (list_id, term) ANTI JOIN junk USING (term)
        WHERE (rule IS NULL OR (list_id, rule) IN (
            SELECT list_id, pattern FROM list_rules WHERE kind = 'include'
        )) AND NOT EXISTS (
            FROM list_rules AS rules
            WHERE rules.list_id = ranked.list_id AND kind = 'exclude'
                AND regexp_matches(ranked.term, pattern)
        )
    )
    SELECT list, list_id, term, entry_id,
           first(term) OVER (
               PARTITION BY list_id, entry_id ORDER BY preferred DESC, judged_at DESC, position
           ) AS name,
           row_number() OVER (
               PARTITION BY list_id ORDER BY tier, judged_at, position, rank, term
           ) AS position,
           {_STANDING_SQL}
    FROM (SELECT *, status <> 'suggested' AS approved FROM members)
    """,
    (
        LIST,
        LIST_ID,
        Column("term", "VARCHAR", "A name or alias in the list."),
        ENTRY_ID,
        _NAME,
        _POSITION,
        *_STANDING,
    ),
)

ENTRIES = View(
    "entries",
    "Each list as it stands, one row for each entry with its aliases.",
    f"""
    WITH grouped AS (
        SELECT list_id, entry_id, min(position) AS position,
               coalesce(list(term ORDER BY position) FILTER (term <> name), []) AS aliases
        FROM list_terms GROUP BY ALL
    )
    SELECT list, list_id, entry_id, name, aliases, grouped.position, {_STANDING_SQL}
    FROM list_terms JOIN grouped USING (list_id, entry_id)
    WHERE term = name
    """,
    (LIST, LIST_ID, ENTRY_ID, _NAME, _ALIASES, _POSITION, *_STANDING),
)

_RELEASE = (
    LIST_ID,
    Column("release", "VARCHAR", "The release's name."),
    Column("released_at", "TIMESTAMPTZ", "When the list was frozen."),
    Column("released_by", "VARCHAR", "The editor who froze it."),
    _POSITION,
    ENTRY_ID,
    _NAME,
    _ALIASES,
    Column("variants", "VARCHAR[]", "The other forms that its names took in the corpus."),
    _STATUS,
    Column("count", "BIGINT", "How often its name and aliases occurred in the corpus."),
    *EVIDENCE[1:],
    NOTE,
    COLUMNS,
)

RELEASE_LOG = Table("release_log", "The entries of each release.", _RELEASE, partition="list_id")

RELEASES = View(
    "releases",
    "The approved entries of a list, frozen under a name. Nothing later changes them.",
    "SELECT list, release_log.* FROM release_log JOIN lists USING (list_id)",
    (LIST, *_RELEASE),
)

RECORDS = (RELEASE_LOG,)
VIEWS = (LIST_TERMS, ENTRIES, RELEASES)
