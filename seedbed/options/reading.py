"""Options for reading users' files."""

from seedbed.options.base import Options


class ReadOptions(Options):
    """How source files are read."""

    text_column: str = "text"
    """The column or field that holds the text, in tables and JSON."""

    encoding: str = "utf-8"
    """The encoding of text files, such as cp1252 or utf-16."""
