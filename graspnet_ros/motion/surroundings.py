"""What the arm must not hit, as boxes."""

from dataclasses import dataclass

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell, Place
from graspnet_ros.geometry import transform

BIN_WALL = 0.004
"""Thickness of a bin's walls and floor."""


@dataclass(frozen=True, eq=False)
class Box:
    """A box of full side lengths `size`, centred on `pose`. Names need not be unique."""

    name: str
    size: Floats
    pose: Floats


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Everything beside the joint angles that decides whether a pose collides."""

    obstacles: tuple[Box, ...]
    """In the base frame."""
    opening: float
    """Between the fingers."""
    payload: Box | None = None
    """The held object, in the tool frame. It may touch the gripper and nothing else."""

    @property
    def hang(self) -> float:
        """How far what is held reaches beyond the fingertips."""
        held = self.payload
        return max(0.0, float(held.pose[2, 3] + held.size[2] / 2)) if held else 0.0


def table_box(cell: Cell) -> Box:
    table, thickness = cell.table, 0.04
    center = np.r_[np.mean(table.corners, axis=0), table.height - thickness / 2]
    return Box("table", np.array([np.ptp(table.x), np.ptp(table.y), thickness]), transform(center))


def camera_box(cell: Cell) -> Box:
    """The camera's housing, behind its optical centre."""
    pose = transform(cell.camera.position, cell.camera.rpy) @ transform((0, 0, -0.035))
    return Box("camera", np.array([0.07, 0.05, 0.05]), pose)


def bin_box(cell: Cell, name: str, place: Place) -> Box:
    """A bin as one solid, since nobody sees what lies in it."""
    size = np.array([*np.add(place.size, 2 * BIN_WALL), place.rim])
    return Box(name, size, transform((*place.center, cell.table.height + place.rim / 2)))


def fixtures(cell: Cell) -> tuple[Box, ...]:
    """The obstacles that are always there."""
    bins = (bin_box(cell, name, place) for name, place in cell.places.items() if not place.spot)
    return (table_box(cell), camera_box(cell), *bins)
