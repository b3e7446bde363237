"""`seedbed judge`: verdicts on single terms, from a spreadsheet, or on all that match."""

import sys
from pathlib import Path
from typing import Annotated

import polars as pl
from cyclopts import Parameter

from seedbed.api.lists.judging import Judgment, Verdict
from seedbed.api.lists.term_list import TermList
from seedbed.api.workspace import Workspace
from seedbed.cli import output
from seedbed.cli.common import DEFAULT_WORKSPACE, WorkspacePath
from seedbed.cli.editing import Editor, ListName, acknowledge
from seedbed.errors import SeedbedError

_PREVIEWED = 40

Terms = Annotated[tuple[str, ...], Parameter(group="Verdicts", consume_multiple=True)]
Target = Annotated[str | None, Parameter(group="Verdicts")]
Selection = Annotated[str | None, Parameter(group="Many at once")]
Switch = Annotated[bool, Parameter(group="Many at once", negative=())]


def judge(
    list_name: ListName,
    /,
    *,
    accept: Terms = (),
    reject: Terms = (),
    unsure: Terms = (),
    broader: Terms = (),
    junk: Terms = (),
    move: Terms = (),
    to: Target = None,
    also: Target = None,
    note: Target = None,
    file: Annotated[Path | None, Parameter(group="Many at once")] = None,
    encoding: Annotated[str, Parameter(group="Many at once")] = "utf-8",
    accept_matching: Selection = None,
    reject_matching: Selection = None,
    accept_sql: Selection = None,
    reject_sql: Selection = None,
    whole_corpus: Switch = False,
    yes: Switch = False,
    editor: Editor = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> int:
    """Record judgments, as one step that `seedbed undo` takes back.

    Args:
        accept: Terms that belong. One that was not suggested is added.
        reject: Terms that do not belong. The ranking learns from them.
        unsure: Terms to set aside for `seedbed review --unsure`.
        broader: Terms that name a class of members, such as statins among drugs.
        junk: Terms that belong in no list of this workspace.
        move: Terms that belong in the list that --to names.
        to: The list that accepts the terms of --move.
        also: A second list that keeps the accepted terms too.
        note: A note to store with these judgments.
        file: A spreadsheet from `seedbed export`, with its verdict column filled in.
        encoding: The encoding of --file, such as cp1252 or utf-16.
        accept_matching: Accept the unjudged terms that match this regular expression.
        reject_matching: Reject the unjudged terms that match this regular expression.
        accept_sql: Accept the terms that this query returns, in its column `term`.
        reject_sql: Reject the terms that this query returns, in its column `term`.
        whole_corpus: Match patterns against the whole corpus, rare terms too, not only the list.
        yes: Record a pattern's or query's matches without asking.
    """
    terms = Workspace(workspace).lists[list_name]
    if bool(move) != (to is not None):
        raise SeedbedError("--move TERM and --to LIST go together. Give both.")
    named: dict[Verdict, list[str]] = {
        "accept": [*accept],
        "reject": [*reject],
        "unsure": [*unsure],
        "broader": [*broader],
        "junk": [*junk],
        "elsewhere": [*move],
    }
    patterns: dict[Verdict, str | None] = {"accept": accept_matching, "reject": reject_matching}
    queries: dict[Verdict, str | None] = {"accept": accept_sql, "reject": reject_sql}
    selectors = [text for text in (*patterns.values(), *queries.values()) if text is not None]
    if file is not None:
        if selectors or any(named.values()) or note or also:
            raise SeedbedError("--file cannot be combined with other verdicts. Run them in turn.")
        acknowledge(terms.judge_file(file, encoding=encoding, editor=editor), list_name)
        return 0
    if not selectors and not any(named.values()):
        raise SeedbedError(
            "There is nothing to record. Give --accept TERM, --reject TERM or --file."
        )

    for verdict in patterns:
        named[verdict] += _select(terms, verdict, patterns[verdict], queries[verdict], whole_corpus)
    total = sum(map(len, named.values()))
    if selectors and total and not yes and not _confirmed(total):
        return 1
    targets = {"accept": also, "elsewhere": to}
    judgments = [Judgment(t, v, note, targets.get(v)) for v in named for t in named[v]]
    via = "; ".join(["bulk", *selectors]) if selectors else "judge"
    acknowledge(terms.record(judgments, editor=editor, via=via), list_name)
    return 0


def _select(
    terms: TermList, verdict: Verdict, pattern: str | None, query: str | None, whole_corpus: bool
) -> list[str]:
    """The terms that a pattern and a query pick, after showing them."""
    picks = [] if pattern is None else [terms.matches(pattern, whole_corpus=whole_corpus)]
    picks += [] if query is None else [terms.select(query)]
    for rows in picks:
        output.note(f"{rows.height:,} terms to {verdict}{':' if rows.height else '.'}")
        if rows.height > _PREVIEWED:  # The last are the likeliest to be wrong.
            output.print_rows(pl.concat([rows.head(30), rows.tail(_PREVIEWED - 30)]), "table")
            output.note(f"These are the first 30 and the last {_PREVIEWED - 30}.")
        elif rows.height:
            output.print_rows(rows, "table")
        elif pattern is not None and not whole_corpus:
            output.note("Only the list's suggestions were searched. --whole-corpus searches on.")
    return [term for rows in picks for term in rows["term"]]


def _confirmed(total: int) -> bool:
    if not sys.stdin.isatty():
        output.note("This was a preview, and nothing was recorded. Add --yes to record it.")
        return False
    print(f"Record {total:,} judgments? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().casefold() in ("y", "yes"):
        return True
    output.note("Nothing was recorded.")
    return False
