"""A parallel gripper and its grasps, seen from above. Lengths are in any one unit."""

from dataclasses import dataclass

from graspnet_ros.cell import Cell

CLEARANCE = 0.0025
"""Metres: allows for errors of calibration and outline."""
UNSEEN = 0.06
"""Metres that a long object may go on beyond its outline: a bare steel shaft on a grey table."""


@dataclass(frozen=True)
class Jaw:
    """The footprint of a parallel gripper."""

    opening: float
    """The widest gap between the pads."""
    finger_thickness: float
    """Of one finger, along the closing direction."""
    finger_width: float
    """Of one finger, across the closing direction."""
    palm_length: float
    """Along the closing direction."""
    palm_width: float
    """Across the closing direction."""
    clearance: float
    """The least distance to anything that must not be touched."""
    unseen: float = 0.0
    """How far a long neighbour may go on beyond its outline."""

    @classmethod
    def of(cls, cell: Cell) -> "Jaw":
        """The cell's gripper, in metres."""
        g = cell.gripper
        return cls(g.opening, g.finger_thickness, g.finger_width, *g.palm[:2], CLEARANCE, UNSEEN)

    def scaled(self, factor: float) -> "Jaw":
        """The same jaw in another unit: every length times `factor`."""
        return Jaw(*(length * factor for length in vars(self).values()))


@dataclass(frozen=True)
class Grasp:
    """Where to put the jaw."""

    center: tuple[float, float]
    """Midway between the contacts."""
    angle: float
    """Of the closing direction, from +x to +y, in radians within a quarter turn of zero."""
    width: float
    """Of the object, between the pads."""
    opening: float
    """The gap between the pads while they descend."""
    score: float
    """From 0 to 1; higher is better."""
