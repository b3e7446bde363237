"""`seedbed review`: one key for each term."""

import re
import sys
from typing import Annotated

import readchar
from cyclopts import Parameter
from rich.console import Console
from rich.text import Text

from seedbed.api.lists.judging import Judgment, Verdict
from seedbed.api.lists.review import SENTENCES, Card, Review
from seedbed.api.workspace import Workspace
from seedbed.cli.common import DEFAULT_WORKSPACE, WorkspacePath
from seedbed.cli.editing import Editor, ListName, show_version
from seedbed.cli.output import note, printable
from seedbed.errors import SeedbedError

_VERDICTS: dict[str, Verdict] = {
    "y": "accept",
    "n": "reject",
    "?": "unsure",
    "b": "broader",
    "j": "junk",
}
_KEYS = (
    "y accept   n reject   ? unsure   b broader   j junk   s skip   u undo   q quit",
    "m alias of…   e belongs in…   k keep also in…   a add a term   c note   x more text",
)
_QUIT = ("q", readchar.key.CTRL_D)


def review(
    list_name: ListName,
    /,
    *,
    unsure: Annotated[bool, Parameter(negative=())] = False,
    editor: Editor = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Judge terms in the terminal, one key each. Every key is saved, so stop when you like.

    Args:
        unsure: Go through the terms that editors were unsure of.
    """
    edited = Workspace(workspace).lists[list_name]
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise SeedbedError(
            "Review needs a terminal. In a script, use `seedbed judge` with --accept, --reject "
            "or --file."
        )
    session, before = Review(edited, editor, unsure), edited.digest()
    console = Console(highlight=False)
    try:
        with console.screen(hide_cursor=False):
            finished = Screen(console, session).run()
    except (KeyboardInterrupt, EOFError):
        finished = False
    note(
        f"{'No terms are left. ' if finished else ''}You judged {len(session.steps):,}, and "
        f"{session.approved:,} entries are approved."
    )
    if edited.digest() != before:
        show_version(edited.update())


class Screen:
    """Shows the next term, and turns a key into a judgment."""

    def __init__(self, console: Console, session: Review) -> None:
        self._console, self._session = console, session
        self._name = session.list.name
        self._message = ""
        self._note: str | None = None
        self._shown = 0

    def run(self) -> bool:
        """Returns whether the terms ran out, rather than the editor stopping."""
        while card := self._session.card():
            self._draw(card)
            key = readchar.readkey().lower()
            if key in _QUIT:
                return False
            try:
                self._press(key, card)
            except SeedbedError as error:
                self._message = str(error)
        return True

    def _press(self, key: str, card: Card) -> None:
        if key in _VERDICTS:
            self._record(Judgment(card.term, _VERDICTS[key], self._note))
        elif key == "m" and (name := self._ask("Another name of which entry?")):
            self._record(Judgment(card.term, "merge", self._note, self._session.member(name)))
        elif key == "e" and (name := self._ask("Belongs in which list?")):
            self._record(Judgment(card.term, "elsewhere", self._note, name))
        elif key == "k" and (name := self._ask("Accept, and keep also in which list?")):
            self._record(Judgment(card.term, "accept", self._note, name))
        elif key == "a" and (term := self._ask("Add which term?")):
            self._record(Judgment(term, "accept"))
        elif key == "c":
            self._note = self._ask("Note for your verdict on this term:") or None
        elif key == "x":
            self._shown += SENTENCES
        elif key in ("s", " "):
            self._session.skip(card.term)
            self._next(f"skipped: {card.term}")
        elif key == "u":
            self._next(f"undone: {self._session.undo()}")

    def _record(self, first: Judgment, *others: Judgment) -> None:
        self._session.record(first, *others)
        target = f" ({first.target})" if first.target else ""
        self._next(f"{first.verdict}: {first.term}{target}")

    def _next(self, message: str) -> None:
        self._message, self._note, self._shown = message, None, 0

    def _ask(self, question: str) -> str:
        return input(f"\n{question} ").strip()

    def _draw(self, card: Card) -> None:
        session = self._session
        facts = [f"{card.occurrences:,} times"]
        facts += [] if card.confidence is None else [f"confidence {card.confidence:.2f}"]
        facts += ["past the suggested cut-off"] if card.past_cutoff else []
        top = [
            _text(
                f"{self._name}: {session.approved:,} approved, {len(session.steps):,} judged now"
            ),
            *(_text(keys, "dim") for keys in _KEYS),
            Text(),
            _text(card.term, "bold cyan") + _text(f"   {', '.join(facts)}", "not bold default"),
        ]
        evidence = [_text(f"  {' | '.join(card.contexts)}", "dim")] if card.contexts else []
        for sentence, source in session.sentences(card, self._shown):
            line = _text(f"  {sentence}")
            line.highlight_regex(f"(?i){re.escape(printable(card.term))}", "bold cyan")
            evidence.append(line + _text(f" ({source})", "dim"))
        bottom = [f"note: {self._note}"] if self._note else []
        bottom += [self._message, *session.moves]
        self._console.clear()
        for line in (*top, *evidence, Text(), *(_text(line, "yellow") for line in bottom)):
            self._console.print(line)


def _text(text: str, style: str = "") -> Text:
    """Text is never read as markup or as a terminal's escape sequence."""
    return Text(printable(text), style)
