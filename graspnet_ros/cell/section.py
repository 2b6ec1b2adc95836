"""What the parts of the cell file share."""

import difflib
from typing import Annotated, Any

import pydantic
from pydantic import AfterValidator, Field


def _rising(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] >= span[1]:
        raise ValueError("must be [lowest, highest]")
    return span


Span = Annotated[tuple[float, float], AfterValidator(_rising)]
Small = Annotated[float, Field(gt=0, le=1)]
"""A length of up to a metre: the bound catches millimetres."""


class Section(pydantic.BaseModel):
    """A part of the file. An unknown key is refused, with its nearest match."""

    model_config = pydantic.ConfigDict(frozen=True, allow_inf_nan=False)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError(f"must hold the keys {', '.join(cls.model_fields)}")
        for key in given:
            if key not in cls.model_fields:
                near = difflib.get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = f"did you mean '{near[0]}'?" if near else ", ".join(cls.model_fields)
                raise ValueError(f"unknown key '{key}' ({hint})")
        return given
