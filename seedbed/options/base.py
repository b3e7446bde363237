"""The base of all option models."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from seedbed.errors import SeedbedError


class Options(BaseModel):
    """A frozen set of options. A field's docstring is its help text everywhere."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True
    )

    @classmethod
    def parse(cls, **values: Any) -> Self:
        """Build the options from a caller's keywords, turning a bad one into a SeedbedError."""
        try:
            return cls(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            name = ".".join(map(str, problem["loc"]))
            if problem["type"] == "extra_forbidden":
                known = ", ".join(cls.model_fields)
                raise SeedbedError(f"There is no option {name!r}. Use one of: {known}.") from None
            raise SeedbedError(
                f"{problem['input']!r} is not a valid {name or 'choice'}. {problem['msg']}."
            ) from None
