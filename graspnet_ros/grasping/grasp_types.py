"""The four grasp types: the rule that defines them, and how each sets a parallel gripper."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import cv2
import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.grasping.jaw import Grasp, Jaw
from graspnet_ros.grasping.shape import signed_area

UPRIGHT, THIN, SMALL = 0.04, 0.018, 0.05
"""The rule's limits on height, width and length, in metres."""
OPEN_TABLE = 0.04
"""Metres from a finger to every neighbour, without which the opening stays as it was ranked."""
_STEEL, _ACCELERATION, _FRICTION = 7800.0, 20.0, 0.4  # kg/m^3, m/s^2 with gravity, and slippery


class GraspType(StrEnum):
    PINCH = "pinch"
    TRIPOD = "tripod"
    PALMAR_PRONATED = "palmar_pronated"
    PALMAR_NEUTRAL = "palmar_neutral"

    @classmethod
    def named(cls, label: str | None) -> "GraspType | None":
        """None for any other label. Data sets' spellings, as "Palmar wrist neutral", are taken."""
        words = [w for w in (label or "").lower().replace("_", " ").split() if w != "wrist"]
        return next((kind for kind in cls if kind == "_".join(words)), None)

    @classmethod
    def by_rule(cls, length: float, width: float, height: float) -> "GraspType":
        """Of an object as it lies: the sides of its footprint and its height, in metres."""
        if height >= max(UPRIGHT, 1.2 * length):
            return cls.PALMAR_NEUTRAL
        if width < THIN:
            return cls.PINCH
        return cls.TRIPOD if length < SMALL else cls.PALMAR_PRONATED


@dataclass(frozen=True)
class Grip:
    """The defaults serve an object of no known type. Any grip is fit for any object."""

    depth: float = 1.0
    """The share of the object's height, from its top, that the fingers cover."""
    spread: float = 0.0
    """Metres by which the fingers open wider than they need to."""
    force: float = 1.0
    """The share of the gripper's force."""

    def widened(self, grasp: Grasp, neighbours: Sequence[Floats], jaw: Jaw) -> Grasp:
        """The grasp with this grip's opening, if it has the table to itself."""
        opening = min(grasp.opening + self.spread, jaw.opening)
        reach = opening / 2 + jaw.finger_thickness + OPEN_TABLE
        gaps = (-cv2.pointPolygonTest(o.astype(np.float32), grasp.center, True) for o in neighbours)
        return replace(grasp, opening=opening) if all(gap > reach for gap in gaps) else grasp

    def newtons(self, most: float, outline: Floats, height: float) -> float:
        """Never less than would hold the object if it were a slippery prism of solid steel."""
        weight = abs(signed_area(outline)) * height * _STEEL * _ACCELERATION
        return min(most, max(self.force * most, weight / (2 * _FRICTION)))


GRIPS: dict[GraspType | None, Grip] = {
    None: Grip(),
    GraspType.PINCH: Grip(depth=1.0, spread=0.0, force=0.7),
    GraspType.TRIPOD: Grip(depth=0.9, spread=0.002, force=0.85),
    GraspType.PALMAR_PRONATED: Grip(depth=0.87, spread=0.004, force=1.0),
    GraspType.PALMAR_NEUTRAL: Grip(depth=0.8, spread=0.006, force=1.0),
}
