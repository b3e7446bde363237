"""The abbreviations that each corpus defines."""

from seedbed.storage.schema.model import Column, Table

ABBREVIATIONS = Table(
    "abbreviations",
    "Abbreviations that the text defines in brackets: a row for each long form.",
    (
        Column("corpus", "VARCHAR", "The corpus's name."),
        Column("abbreviation", "VARCHAR", "The short form, without a plural s."),
        Column("long_form", "VARCHAR", "What it stands for, in its most frequent spelling."),
        Column("count", "BIGINT", "How often the text defines it so."),
    ),
)

INDEX_TABLES = (ABBREVIATIONS,)
