"""What the fingers hold."""

from dataclasses import dataclass, replace

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import apply, corners, transform
from graspnet_ros.grasping.jaw import UNSEEN
from graspnet_ros.motion.surroundings import Box

WALL_CLEARANCE = 0.015
"""Between a held object and the walls of its bin."""
LONG, SAG = 0.17, 0.03
"""An object may tilt between the pads. Its end sinks by what it is longer than LONG, up to SAG."""


@dataclass(frozen=True)
class Load:
    """An object in the fingers, and where it is bound."""

    box: Box
    """In the tool frame. Its underside lay on the table."""
    width: float
    place: str

    @classmethod
    def unknown(cls, cell: Cell, width: float) -> "Load":
        """For what is found in the fingers at a start: as large as the first bin can take."""
        name = next((name for name, place in cell.places.items() if not place.spot), None)
        if name is None:
            raise GraspnetError("the fingers hold something, and there is no bin: take it out")
        depth = cell.gripper.finger_depth
        length = 0.9 * (max(cell.places[name].size) - 2 * WALL_CLEARANCE)
        size = np.array([width, length, max(cell.work_area.tallest, depth)])
        box = Box("what the fingers held", size, transform((0, 0, size[2] / 2 - depth)))
        return cls(box, width, name)

    def sagging(self) -> "Load":
        """With a box that reaches as low as its heavier end may."""
        sag = min(max(self.box.size[:2].max() - LONG, 0), SAG)
        size, pose = self.box.size + np.array([0, 0, sag]), transform((0, 0, sag / 2))
        return replace(self, box=Box(self.box.name, size, pose @ self.box.pose))

    @property
    def corners(self) -> Floats:
        return apply(self.box.pose, corners(self.box.size))

    @property
    def unseen(self) -> Floats:
        """How far, and which way, a long object may go on beyond its outline at either end."""
        sides = self.box.size[:2]
        return self.box.pose[:3, sides.argmax()] * UNSEEN * (sides.max() > 1.5 * sides.min())

    @property
    def extent(self) -> Floats:
        """Points whose hull holds all of it, seen or not."""
        return np.vstack([self.corners + self.unseen, self.corners - self.unseen])

    @property
    def hang(self) -> float:
        """How far it reaches below the fingertips."""
        return max(0.0, float(self.corners[:, 2].max()))
