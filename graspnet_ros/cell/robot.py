"""The cell file's `arm` and `gripper`."""

from pathlib import Path
from typing import Annotated, Self

import numpy as np
import pydantic
from pydantic import Field, PositiveFloat, ValidationInfo

from graspnet_ros.cell.addresses import locate
from graspnet_ros.cell.section import Section, Small

Action = Annotated[str, Field(pattern=r"^/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*$")]
Offset = Annotated[float, Field(ge=-1, le=1)]


class Mount(Section):
    """The gripper on the flange: its z leaves the arm, and its fingers close along its x."""

    position: tuple[Offset, Offset, Offset] = (0, 0, 0)
    rpy: tuple[float, float, float] = (0, 0, 0)


class ArmSpec(Section):
    urdf: Path
    flange: str
    acceleration: PositiveFloat
    speed: Annotated[float, Field(gt=0, le=1)]
    home: tuple[float, float, float, float, float, float]
    mount: Mount | None = None
    action: Action | None = None
    """The FollowJointTrajectory action of a real driver, if it has another name than ours."""

    @pydantic.field_validator("urdf", mode="before")
    @classmethod
    def _locate(cls, given: object, info: ValidationInfo) -> Path:
        return locate(str(given), info.context or Path())


class DriverJoint(Section):
    """The joint by which a real gripper's driver is commanded and read, in its own unit."""

    name: Annotated[str, Field(min_length=1)]
    closed: float
    open: float
    between: tuple[float, ...] = ()
    """Its positions at evenly spaced openings from closed to open, if a linkage is not linear."""

    @pydantic.model_validator(mode="after")
    def _runs_one_way(self) -> Self:
        steps = np.diff([self.closed, *self.between, self.open])
        if not ((steps > 0).all() or (steps < 0).all()):
            raise ValueError("closed, between and open must rise strictly, or fall strictly")
        return self

    def position(self, share: float) -> float:
        """Where it is when the jaw is open by this share."""
        positions = [self.closed, *self.between, self.open]
        return float(np.interp(share, np.linspace(0, 1, len(positions)), positions))

    def share(self, position: float) -> float:
        """How far the jaw is open, from 0 to 1."""
        way = np.sign(self.open - self.closed)
        positions = way * np.array([self.closed, *self.between, self.open])
        return float(np.interp(way * position, positions, np.linspace(0, 1, len(positions))))


class GripperSpec(Section):
    opening: Small
    finger_depth: Small
    finger_thickness: Small
    finger_width: Small
    palm: tuple[Small, Small, Small]
    length: Small
    speed: Small
    force: PositiveFloat
    action: Action | None = None
    """A real driver's ParallelGripperCommand or GripperCommand action."""
    joint: DriverJoint | None = None

    @pydantic.model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.length <= self.finger_depth + self.palm[2]:
            raise ValueError("length must exceed finger_depth plus the palm's height")
        return self
