"""Parameter types that make good run forms, and still take plain values from Python."""

from typing import Annotated, Any

from pydantic import WithJsonSchema

from seedbed.options.base import Options

Lines = Annotated[str | list[str], WithJsonSchema({"type": "string"})]
"""A text box with one item a line. A form for a list would take a click for each item."""


def lines(value: Lines) -> list[str]:
    """The items of a Lines parameter."""
    if isinstance(value, str):
        return [line.strip() for line in value.splitlines() if line.strip()]
    return value


def section(model: type[Options]) -> WithJsonSchema:
    """Shows a dict parameter as the fields of an options model, each of them empty at first.

    The flow then gets only what was chosen, so a form left alone changes no stored option:

        options: Annotated[dict[str, Any] | None, section(RankOptions)] = None
    """
    fields: dict[str, Any] = model.model_json_schema()["properties"]
    for position, (name, field) in enumerate(fields.items()):
        usual = f" Default: {field.pop('default')}." if "default" in field else ""
        help_text = " ".join(field["description"].split()) + usual
        field.update(title=name, position=position, description=help_text)
    return WithJsonSchema({"type": "object", "properties": fields})
