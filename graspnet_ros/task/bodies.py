"""From outlines in a picture to solids on the table."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.geometry import transform, turn
from graspnet_ros.grasping.jaw import CLEARANCE
from graspnet_ros.motion.surroundings import Box
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.task.parallax import box_footprint, narrowest
from graspnet_ros.task.sight import Sighting

_EDGE_STEP = 0.0005  # m


@dataclass(frozen=True, eq=False)
class Body:
    """An upright prism. Heights are above the table."""

    name: str
    outline: Floats
    """N x 2, in the base frame."""
    height: float
    """Its own if known; else the tallest that the cell allows for."""
    likely_height: float
    """Its own if known; else its width, for few things lie taller than they are wide."""
    height_known: bool = False
    footprint: Floats | None = None
    """If it may be only the view of its upright sides that makes the outline too wide for the jaw:
    what it stands on. This is a guess, so the fingers should feel their way down beside it."""

    @classmethod
    def of(cls, sighting: Sighting, cell: Cell, camera: CameraModel) -> "Body":
        pixels, tallest = sighting.detection.outline, cell.work_area.tallest
        name = sighting.label or f"unknown object #{sighting.number}"
        if sighting.height is not None:  # an outline is where the object is widest: half way up
            height = sighting.height
            outline = camera.locate(pixels, height / 2)
            wide = narrowest(outline)[0] > cell.gripper.opening - 3 * CLEARANCE
            footprint = box_footprint(pixels, height, camera) if wide else None
            return cls(name, outline, height, height, True, footprint)
        likely = min(sighting.detection.width * camera.scale, tallest)
        # Each corner may be anywhere on its ray: take the end that lies further out.
        low, high = camera.locate(pixels), camera.locate(pixels, likely / 2)
        tangent = np.roll(low, -1, axis=0) - np.roll(low, 1, axis=0)
        outward = tangent @ turn(np.pi / 2) * np.sign(cv2.contourArea(low.astype(np.float32), True))
        further = ((high - low) * outward).sum(axis=1, keepdims=True) > 0
        return cls(name, np.where(further, high, low), tallest, likely)

    def contains(self, point: Sequence[float]) -> bool:
        return cv2.pointPolygonTest(self.outline.astype(np.float32), point, False) >= 0

    def box(self, floor: float, ceiling: float) -> Box:
        """The smallest box around it, between two heights of the base frame."""
        center, sides, degrees = cv2.minAreaRect(self.outline.astype(np.float32))
        pose = transform((*center, (floor + ceiling) / 2), (0, 0, np.radians(degrees)))
        return Box(self.name, np.array([*sides, ceiling - floor]), pose)

    def slices(self, base_T_tool: Floats, cuts: Floats, floor: float, ceiling: float) -> list[Box]:
        """Boxes that cover it, cut at these distances across the jaw, to fit closely there."""
        angle = np.arctan2(base_T_tool[1, 0], base_T_tool[0, 0])
        ring = (np.vstack([self.outline, self.outline[:1]]) - base_T_tool[:2, 3]) @ turn(angle)
        run = np.r_[0, np.linalg.norm(np.diff(ring, axis=0), axis=1).cumsum()]
        steps = np.r_[run, np.arange(0, run[-1], _EDGE_STEP)]
        edge = np.column_stack([np.interp(steps, run, axis) for axis in ring.T])
        frame, boxes = transform((*base_T_tool[:2, 3], 0), (0, 0, angle)), []
        for near, far in pairwise([-np.inf, *cuts, np.inf]):
            inside = edge[(edge[:, 1] >= near) & (edge[:, 1] <= far)]
            if len(inside) > 1:
                low, high = np.r_[inside.min(axis=0), floor], np.r_[inside.max(axis=0), ceiling]
                pose = frame.copy()
                pose[:3, 3] += frame[:3, :3] @ (low + high) / 2
                boxes.append(Box(self.name, np.maximum(high - low, _EDGE_STEP), pose))
        return boxes
