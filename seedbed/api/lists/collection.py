"""The lists of a workspace: find, define, rename, copy, archive."""

import difflib
import shlex
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Any

import polars as pl

from seedbed.api.lists.definition import Definition, read_definitions, write_definition
from seedbed.api.lists.names import Terms, clean, short_hash
from seedbed.api.lists.ranking import Ranker
from seedbed.api.lists.term_list import TermList
from seedbed.errors import SeedbedError
from seedbed.options.ranking import RankOptions
from seedbed.storage import records
from seedbed.storage.layout import check_name
from seedbed.storage.list_snapshot import Snapshot
from seedbed.storage.schema.judgments import JUDGMENT_LOG, JUNK, JUNK_NAME

if TYPE_CHECKING:
    from seedbed.api.workspace import Workspace


class Lists:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._layout = workspace.layout

    def __getitem__(self, name: str) -> TermList:
        if name == JUNK_NAME:
            return TermList(self._workspace, JUNK)
        definition = self._find(name)
        if definition is None:
            raise self._unknown(name)
        return TermList(self._workspace, definition.list_id)

    def __contains__(self, name: str) -> bool:
        return name == JUNK_NAME or self._find(name) is not None

    def __iter__(self) -> Iterator[TermList]:
        return (TermList(self._workspace, d.list_id) for d in self.definitions())

    def definitions(self, archived: bool = False) -> list[Definition]:
        """The lists in use, by name. `archived` adds those that are put away."""
        return [d for d in read_definitions(self._layout).values() if archived or not d.archived]

    def define(
        self,
        name: str,
        *,
        corpus: str | None = None,
        seeds: Terms | None = None,
        options: RankOptions | None = None,
        top: int | None = None,
        group: str | None = None,
        group_options: dict[str, Any] | None = None,
        negative: bool | None = None,
    ) -> TermList:
        """Make a list or change its settings. None keeps what the list has.

        Seeds of which none can be used are refused, and nothing is stored.
        """
        if top is not None and top < 0:
            raise SeedbedError(f"top is {top}. Give a number of terms, or 0 for the cut-off.")
        old = self[self._own(name).name].check_open() if name in self else None
        if old is None and corpus is None:
            raise self._unknown(name)
        settings: dict[str, Any] = {
            "corpus": None if corpus is None else check_name(corpus, "corpus"),
            "seeds": None if seeds is None else tuple(dict.fromkeys(clean(seeds))),
            "options": options,
            "top": top,
            "group": group,
            "group_options": group_options,
            "negative": negative,
        }
        changed = {key: value for key, value in settings.items() if value is not None}
        new = replace(old or self._blank(name), **changed)
        index = self._workspace.corpus(new.corpus)
        if seeds is not None and (old is None or new.seeds != old.seeds):
            Ranker(new, Snapshot(self._layout, new.list_id), index).check_seeds()
        write_definition(self._layout, new, old)
        return TermList(self._workspace, new.list_id)

    def rename(self, name: str, new_name: str) -> None:
        """Its judgments, versions and releases follow, as they are filed under its id."""
        self._change(name, name=self._blank(new_name).name)

    def archive(self, name: str) -> None:
        """Put a list away. It can still be exported and queried, and nothing is deleted."""
        self._change(name, archived=True)

    def restore(self, name: str) -> None:
        self._change(name, archived=False)

    def copy(self, name: str, new_name: str, corpus: str | None = None) -> TermList:
        """A new list with the same settings and judgment log, ranked on `corpus` or the same one."""
        old, blank = self._own(name), self._blank(new_name)
        corpus = check_name(corpus or old.corpus, "corpus")
        index = self._workspace.corpus(corpus)
        new = replace(blank, corpus=corpus, seeds=old.seeds, options=old.options, top=old.top)
        Ranker(new, Snapshot(self._layout, old.list_id), index).check_seeds()
        # Without target_id, an undo in the copy leaves other lists alone.
        log = records.read(self._layout, JUDGMENT_LOG, old.list_id)
        log = log.with_columns(list_id=pl.lit(new.list_id), target_id=None)
        write_definition(self._layout, new, None)
        records.append(self._layout, JUDGMENT_LOG, log, once="copy")
        copy = self[new.name]
        copy.grow()
        return copy

    def _change(self, current_name: str, **settings: Any) -> None:
        old = self._own(current_name)
        write_definition(self._layout, replace(old, **settings), old)

    def _own(self, name: str) -> Definition:
        if name == JUNK_NAME:
            raise SeedbedError(
                f"{JUNK_NAME} is the workspace's junk list. Only its terms can change."
            )
        return self[name].definition

    def _find(self, name: str) -> Definition | None:
        name = check_name(name, "list")
        return next((d for d in self.definitions(archived=True) if d.name == name), None)

    def _blank(self, name: str) -> Definition:
        """A new list. Its id follows from its name, so that two runs at once make one list."""
        name = check_name(name, "list")
        if name in self:
            raise SeedbedError(f"There is a list {name!r} already. Choose another name.")
        taken = read_definitions(self._layout)
        ids = (short_hash(name, attempt)[:12] for attempt in count())
        return Definition(next(i for i in ids if i not in taken), name, corpus="")

    def _unknown(self, name: str) -> SeedbedError:
        known = {d.name.casefold(): d.name for d in self.definitions(archived=True)}
        near = difflib.get_close_matches(name.casefold(), known, n=1)
        hint = f"Did you mean {known[near[0]]!r}? " if near else ""
        return SeedbedError(
            f"There is no list {name!r} in the workspace {self._layout.root}. {hint}`seedbed lists` "
            f"shows the lists, and `seedbed grow {shlex.quote(name)} SEED... --corpus CORPUS` "
            "makes this one."
        )
