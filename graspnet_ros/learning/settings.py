"""All that decides how a network is trained, and the file that holds it."""

from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    StrictBool,
    TypeAdapter,
    ValidationError,
)

from graspnet_ros.errors import GraspnetError
from graspnet_ros.files import write_whole
from graspnet_ros.text_files import load_yaml

VERSION = 1
_STRICT = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
_Count = Annotated[int, Field(ge=0)]
_Amount = Annotated[float, Field(ge=0)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Plain = Annotated[StrictBool | int | float | bool | str, Field(union_mode="left_to_right")]
"""A number or a truth value counts as one even in quotes."""
_PLAIN = TypeAdapter[Any](_Plain | list[_Plain])


@dataclass(frozen=True)
class Schedule:
    """Back-propagation."""

    epochs: PositiveInt
    """At most."""
    rate: PositiveFloat = 0.003
    batch_size: PositiveInt = 256
    weight_decay: _Amount = 0.02
    patience: PositiveInt | None = 6
    """Stop after this many epochs without a better validation loss, and go back to the best.
    With None, train to the end and keep the last weights."""
    optimizer: Literal["adamw", "sgd"] = "adamw"
    momentum: Annotated[float, Field(ge=0, lt=1)] = 0.0
    """Of SGD."""
    decay: Literal["linear", "cosine", "none"] = "linear"
    """linear: a short rise to `rate`, then down to nothing. cosine: down to a hundredth."""
    least_steps: _Count = 0
    """A small data set gets more epochs, until they hold this many updates."""
    most_steps: PositiveInt | None = None
    smoothing: _Share = 0.0
    """The share of each target that is spread over all classes."""

    def evened(self, pictures: int) -> "Schedule":
        """With equal batches: in a small data set, a few pictures left over jolt every epoch."""
        return replace(self, batch_size=ceil(pictures / ceil(pictures / self.batch_size)))

    def steps(self, pictures: int) -> int:
        """How many updates there are, unless patience runs out."""
        each = ceil(pictures / self.batch_size)
        steps = each * max(self.epochs, ceil(self.least_steps / each))
        return min(steps, self.most_steps or steps)


@dataclass(frozen=True)
class Pretraining:
    """What a network learns without labels, in stages: one for each RBM of a DBN."""

    epochs: tuple[_Count, ...] = ()
    rates: tuple[PositiveFloat, ...] = ()
    pictures: PositiveInt | None = None
    """Use no more than this many."""


@dataclass(frozen=True)
class Variation:
    """The greatest random changes to a training picture."""

    turn: _Amount = 0.0
    """Radians."""
    shift: _Share = 0.0
    """As a share of the side."""
    stretch: _Share = 0.0
    """Of scale, aspect and shear, as a share."""
    warp: _Share = 0.0
    """Smooth local displacement, as a share of the side."""
    light: _Share = 0.0
    """Of exposure and contrast, as a share."""
    mirror: _Share = 0.0
    """Left for right: 1 mirrors half the pictures. With less, the true way round prevails.
    Grey data sets and drawings, which may be writing, are never mirrored."""
    unmoved: _Share = 0.0
    """The share of pictures that stay as sharp as they came: moving one blurs it."""


class Settings(BaseModel):
    model_config = _STRICT

    version: Literal[1] = 1
    architecture: str
    network: dict[str, Annotated[Any, BeforeValidator(_PLAIN.validate_python)]] = {}
    """Arguments of the network's class."""
    pretraining: Pretraining = Pretraining()
    schedule: Schedule
    variation: Variation = Variation()

    def changed(self, **sections: dict[str, Any]) -> "Settings":
        """A copy with some values replaced, as in `changed(schedule={"epochs": 3})`."""
        fields = self.model_dump()
        return Settings(**fields | {name: fields[name] | new for name, new in sections.items()})


class _Version(BaseModel):
    version: int = VERSION


def save_settings(settings: Settings, path: Path) -> None:
    text = yaml.safe_dump(settings.model_dump(mode="json"), sort_keys=False)
    write_whole(path, text.encode())


def _in_lower_case(fields: Any, depth: int = 2) -> Any:
    """No key or word in a settings file has a capital letter."""
    if isinstance(fields, dict) and depth:
        return {str(key).lower(): _in_lower_case(each, depth - 1) for key, each in fields.items()}
    return fields.lower() if isinstance(fields, str) else fields


def load_settings(path: Path) -> Settings:
    """Read YAML or JSON. Whatever is wrong with the file gives one `GraspnetError`."""
    try:
        fields = _in_lower_case(load_yaml(path, typed=True))
        if not isinstance(fields, dict):
            raise ValueError("it holds no settings; `graspnet train` writes some to start from")
        if (version := _Version.model_validate(fields).version) > VERSION:
            newer = f"they have version {version}, newer than {VERSION}"
            raise ValueError(f"{newer}: upgrade graspnet_ros")
        return Settings.model_validate(fields | {"version": version})
    except ValidationError as error:
        first = error.errors()[0]
        reason = f"{'.'.join(map(str, first['loc'][:2]))}: {first['msg']}"
    except (OSError, ValueError) as error:
        reason = str(getattr(error, "strerror", error))
    raise GraspnetError(f"cannot use the settings {path}: {reason}")
