"""What a page may ask for, as JSON."""

from typing import Annotated, Literal

import pydantic
from pydantic import Field

from graspnet_ros.errors import GraspnetError
from graspnet_ros.task.request import LONGEST

Text = Annotated[str, Field(max_length=LONGEST)]


class _Strict(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Clicked(_Strict):
    """An object as the page showed it."""

    number: int
    center: tuple[float, float]


class Plain(_Strict):
    do: Literal["stop", "reset", "shuffle"]


class Fetch(_Strict):
    do: Literal["fetch"]
    seen: float
    """When the picture on the page was taken."""
    what: Clicked | Text
    place: Text


class Clear(_Strict):
    do: Literal["clear"]
    seen: float
    place: Text


class Teach(_Strict):
    do: Literal["teach"]
    seen: float
    what: Clicked
    name: Text
    height: float | None = None
    """In metres."""


class Rename(_Strict):
    do: Literal["rename"]
    name: Text
    to: Text


class Forget(_Strict):
    do: Literal["forget"]
    name: Text


Command = Plain | Fetch | Clear | Teach | Rename | Forget
_READER = pydantic.TypeAdapter[Command](Annotated[Command, Field(discriminator="do")])


def read_command(body: bytes) -> Command:
    try:
        return _READER.validate_json(body)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][1:2])) or "the command"
        raise GraspnetError(f"{where}: {first['msg']}") from None
