"""ROS's camera_info YAML, as camera_calibration and camera_info_manager write it."""

from pathlib import Path
from typing import Literal, Self

import numpy as np
import pydantic
import yaml
from pydantic import BaseModel, FiniteFloat, PositiveInt

from graspnet_ros.arrays import Floats
from graspnet_ros.cell.camera import DISTORTION_MODELS, LensSpec
from graspnet_ros.cell.file import read_yaml
from graspnet_ros.perception.lens import Lens


class _Matrix(BaseModel):
    data: list[FiniteFloat]


class _CameraInfo(BaseModel):
    """Other keys describe the rectified picture, which is not used."""

    image_width: PositiveInt
    image_height: PositiveInt
    camera_matrix: _Matrix
    distortion_model: Literal["plumb_bob", "rational_polynomial"] = "plumb_bob"
    distortion_coefficients: _Matrix

    @pydantic.model_validator(mode="after")
    def _usable(self) -> Self:
        k = self.camera_matrix.data
        if len(k) != 9 or min(k[0], k[4]) <= 0 or [k[1], k[3], *k[6:]] != [0, 0, 0, 0, 1]:
            raise ValueError("camera_matrix must be [fx, 0, cx, 0, fy, cy, 0, 0, 1], calibrated")
        if any(self.distortion_coefficients.data[8:]):
            raise ValueError("distortion_coefficients after the eighth must be 0")
        return self


def read_camera_info(path: Path) -> LensSpec:
    info = read_yaml(path, _CameraInfo, "camera_info file")
    fx, _, cx, _, fy, cy, *_ = info.camera_matrix.data
    terms = [*info.distortion_coefficients.data, *[0.0] * 8][:8]
    return LensSpec(
        size=(info.image_width, info.image_height),
        focal=(fx, fy),
        principal_point=(cx, cy),
        distortion=tuple(terms if any(terms[5:]) else terms[:5]),
    )


def camera_info(spec: LensSpec) -> bytes:
    def matrix(values: Floats) -> dict[str, object]:
        return {"rows": len(values), "cols": len(values[0]), "data": values.ravel().tolist()}

    lens = Lens(spec)
    info = {
        "image_width": spec.size[0],
        "image_height": spec.size[1],
        "camera_name": "camera",
        "camera_matrix": matrix(lens.matrix),
        "distortion_model": DISTORTION_MODELS[len(spec.distortion)],
        "distortion_coefficients": matrix(lens.distortion[None]),
        "rectification_matrix": matrix(np.eye(3)),
        "projection_matrix": matrix(np.c_[lens.matrix, np.zeros(3)]),
    }
    return yaml.safe_dump(info, default_flow_style=None, sort_keys=False).encode()
