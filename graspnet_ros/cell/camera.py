"""The cell file's `camera`, and its `simulation`."""

import datetime
from pathlib import Path

import pydantic
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, ValidationInfo

from graspnet_ros.cell.section import Section

MOST_ERROR = 0.002
"""The largest held-out error, in metres, with which a calibration counts as one."""
LONGEST_SIDE = 8192
"""Pixels of a camera's picture. OpenCV 4 remaps none over 32,767, and its view may be larger."""
DISTORTION_MODELS = {5: "plumb_bob", 8: "rational_polynomial"}
"""ROS's names, by the number of coefficients."""


class LensSpec(Section):
    size: tuple[PositiveInt, PositiveInt]
    focal: tuple[PositiveFloat, PositiveFloat]
    principal_point: tuple[float, float]
    distortion: tuple[float, ...] = (0.0,) * 5
    """OpenCV's k1, k2, p1, p2, k3, and perhaps k4, k5, k6."""

    @pydantic.field_validator("distortion")
    @classmethod
    def _known_model(cls, given: tuple[float, ...]) -> tuple[float, ...]:
        if len(given) not in DISTORTION_MODELS:
            raise ValueError("must be k1, k2, p1, p2, k3, and perhaps k4, k5, k6")
        return given


class MountedLens(LensSpec):
    position: tuple[float, float, float]
    rpy: tuple[float, float, float]

    @pydantic.field_validator("size")
    @classmethod
    def _not_too_large(cls, given: tuple[int, int]) -> tuple[int, int]:
        if max(given) > LONGEST_SIDE:
            raise ValueError(f"a camera's picture has at most {LONGEST_SIDE} pixels a side")
        return given


class Calibration(Section):
    error: NonNegativeFloat
    """On the table, at points that the fit did not use."""
    date: datetime.date | None = None
    rehearsal: bool = False


class CameraSpec(MountedLens):
    background: Path | None = None
    """A picture of the empty table."""
    calibration: Calibration | None = None

    @pydantic.field_validator("background")
    @classmethod
    def _locate(cls, given: Path | None, info: ValidationInfo) -> Path | None:
        return given and ((info.context or Path()) / given.expanduser()).resolve()

    @property
    def calibration_problem(self) -> str:
        """Why a real arm must not move by this camera, and the fix; empty if it may."""
        if self.calibration is None:
            cause = "the cell file holds no calibration"
        elif self.calibration.rehearsal:
            cause = "the cell file's calibration is a rehearsal, of a simulated camera"
        elif (error := self.calibration.error) > MOST_ERROR:
            cause = f"the calibration errs by {error * 1000:.1f} mm, over {MOST_ERROR * 1000:g} mm"
        else:
            return ""
        return f"{cause}: run `graspnet calibrate`, and use the cell file that it writes"

    @property
    def calibrated(self) -> bool:
        return not self.calibration_problem


class Simulation(Section):
    """Ground truth: only the simulators read it."""

    camera: MountedLens | None = None
    """The camera as it really is, if that is not as the cell's `camera` says."""
    depth_noise: NonNegativeFloat | None = None
    """If given, there is a depth image, with this standard deviation at a range of a metre."""
