"""A round of review in the Prefect UI: its form, and the judgments that an answer gives."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl
from prefect.input import RunInput
from pydantic import Field, create_model

from seedbed.api.lists.growing import Version
from seedbed.api.lists.names import clean, find
from seedbed.api.lists.term_list import TermList
from seedbed.errors import SeedbedError
from seedbed.tasks import markdown
from seedbed.tasks.context import say, workspace
from seedbed.tasks.step import step

TERMS_A_ROUND = 15

NextStep = Literal["Save and continue", "Save and finish", "Finish without saving"]


@dataclass(frozen=True)
class Answer:
    right: list[str]
    wrong: list[str]
    added: list[str]
    editor: str
    next_step: NextStep


def round_terms(term_list: TermList, version: Version) -> pl.DataFrame:
    """The terms to ask about after a version. They are stored, so a replay gets the same."""
    return term_list.ranking(version.ranking_id).head(TERMS_A_ROUND)


def make_form(title: str, terms: pl.DataFrame, editor: str) -> type[RunInput]:
    """A tick box for each term, over its example sentence, and then what else an editor can say."""
    fields: dict[str, tuple[Any, Any, str, str]] = {
        f"wrong_{number}": (bool, False, term, markdown.text(example or "(no example sentence)"))
        for number, (term, example) in enumerate(terms.select("term", "example").iter_rows())
    }
    fields["add"] = (str, "", "Terms to add", "Members that you miss, one a line.")
    fields["editor"] = (str, editor, "Your name", "It is stored with each judgment.")
    fields["next_step"] = (
        NextStep,
        "Save and continue",
        "Next step",
        "Saving ranks the list again with what it learned from you.",
    )
    definitions: dict[str, Any] = {
        name: (
            kind,
            Field(default, title=label, description=hint, json_schema_extra={"position": n}),
        )
        for n, (name, (kind, default, label, hint)) in enumerate(fields.items())
    }
    instructions = markdown.Markdown(
        "Tick the terms that do **not** belong. A term left unticked is **accepted**."
    )
    form = create_model("Review", __base__=RunInput, **definitions)
    return form.with_initial_data(markdown.render(markdown.heading(title), instructions))


def read_answer(form: RunInput, terms: pl.DataFrame) -> Answer:
    values = form.model_dump()
    ticked = {term: values[f"wrong_{number}"] for number, term in enumerate(terms["term"])}
    return Answer(
        right=[term for term in ticked if not ticked[term]],
        wrong=[term for term in ticked if ticked[term]],
        added=[line for line in values["add"].splitlines() if line.strip()],
        editor=values["editor"].strip(),
        next_step=values["next_step"],
    )


@step("record round {round}")
def record_round(term_list: TermList, answer: Answer, run_id: str, round: int) -> None:
    """Store an answer's judgments. A replay of the round stores nothing more."""
    # A box left alone must not overrule what another editor decided while the form was open.
    judged = set(term_list.verdicts()["term"])
    right = [term for term in answer.right if term not in judged]
    added = list(_usable_additions(term_list, answer))
    term_list.judge(
        accept=[*right, *added],
        reject=answer.wrong,
        editor=answer.editor or None,
        run_id=run_id,
        round=round,
    )
    say(f"Round {round}: {len(right)} accepted, {len(answer.wrong)} rejected, {len(added)} added.")


def _usable_additions(term_list: TermList, answer: Answer) -> Iterator[str]:
    """A form cannot be handed back, so a bad line is left out instead of failing the round."""
    texts = []
    for line in answer.added:
        try:
            texts += clean(line)
        except SeedbedError as error:
            say(f"Not added: {error}")
    for text, found in find(texts, answer.wrong, term_list.corpus).items():
        if found.listed:
            say(f"Not added: {text!r} is also ticked as wrong.")
        else:
            yield text


def resumed_list(run_id: str) -> TermList | None:
    """The list that this run ranked before it was suspended, even if it was renamed since."""
    names = workspace().sql("SELECT list FROM list_versions WHERE run_id = ?", [run_id])["list"]
    return workspace().lists[names[0]] if len(names) else None
