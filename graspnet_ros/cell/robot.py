"""The cell file's `arm` and `gripper`."""

from pathlib import Path
from typing import Annotated, Self

import pydantic
from pydantic import Field, PositiveFloat, ValidationInfo

from graspnet_ros.cell.section import Section, Small
from graspnet_ros.resources import shipped


class ArmSpec(Section):
    urdf: Path
    flange: str
    acceleration: PositiveFloat
    speed: Annotated[float, Field(gt=0, le=1)]
    home: tuple[float, float, float, float, float, float]

    @pydantic.field_validator("urdf", mode="before")
    @classmethod
    def _locate(cls, given: object, info: ValidationInfo) -> Path:
        head, _, inside = str(given).partition("package://graspnet_ros/")
        path = (info.context or Path()) / Path(head).expanduser() if head else shipped(inside)
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
        return path.resolve()


class GripperSpec(Section):
    opening: Small
    finger_depth: Small
    finger_thickness: Small
    finger_width: Small
    palm: tuple[Small, Small, Small]
    length: Small
    speed: Small
    force: PositiveFloat

    @pydantic.model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.length <= self.finger_depth + self.palm[2]:
            raise ValueError("length must exceed finger_depth plus the palm's height")
        return self
