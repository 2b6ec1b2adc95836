"""The whole cell, and the rules that span its sections."""

from typing import Annotated, Literal, Self

import pydantic
from pydantic import Field

from graspnet_ros.cell.camera import CameraSpec, Simulation
from graspnet_ros.cell.robot import ArmSpec, GripperSpec
from graspnet_ros.cell.section import Section
from graspnet_ros.cell.table import Place, Table, WorkArea


class Cell(Section):
    format: Literal["1"]
    arm: ArmSpec
    gripper: GripperSpec
    table: Table
    work_area: WorkArea
    camera: CameraSpec
    places: Annotated[dict[str, Place], Field(min_length=1)]
    simulation: Simulation = Simulation()

    @pydantic.model_validator(mode="after")
    def _fits_together(self) -> Self:
        area = self.work_area
        if not all(self.table.contains(*corner) for corner in area.corners):
            raise ValueError("work_area must lie on the table")
        if self.camera.position[2] <= self.table.height + area.tallest:
            raise ValueError("camera.position must be above the table and what stands on it")
        for name, place in self.places.items():
            spans = zip(place.center, place.size, (area.x, area.y), strict=True)
            if place.spot:
                if not all(area.contains(*corner) for corner in place.corners):
                    raise ValueError(
                        f"places.{name} has no rim, so it is a spot, and must lie inside "
                        "work_area, where the camera sees whether it is free"
                    )
            elif all(low - size / 2 < at < high + size / 2 for at, size, (low, high) in spans):
                raise ValueError(f"places.{name} must lie outside work_area")
        return self
