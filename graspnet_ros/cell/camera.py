"""The cell file's `camera`."""

from pydantic import PositiveFloat, PositiveInt

from graspnet_ros.cell.section import Section


class CameraSpec(Section):
    size: tuple[PositiveInt, PositiveInt]
    focal: tuple[PositiveFloat, PositiveFloat]
    principal_point: tuple[float, float]
    position: tuple[float, float, float]
    rpy: tuple[float, float, float]
