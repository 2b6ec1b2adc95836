"""Scanned objects in the pick benchmark: what each should come to, and its scenes."""

from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.sim.items import Item
from graspnet_ros.sim.plan_view import least_widths, outer_edge
from graspnet_ros.sim.scenes import Difficulty, random_scene
from graspnet_ros.sim.world import Scene
from graspnet_ros.task.outcomes import Outcome

MOST_ON_TABLE = 6
SPARE = 0.006
"""An object must be placed if it is this much narrower than the jaw's opening..."""
NEAR = 0.03
"""...within this distance of its centre of mass."""
_FULL = 0.5  # the share of the work area that the objects and their gaps may take


@dataclass(frozen=True)
class Objects:
    items: tuple[Item, ...]
    expected: dict[str, Outcome | None]
    """By name. None if the object is so near the limit that it may be placed or refused."""
    model: bytes
    """The file into which they were taught."""

    def scene(self, cell: Cell, how: Difficulty, rng: np.random.Generator, turn: int) -> Scene:
        """The object whose turn it is, and random others while there is room."""
        others = list(self.items)
        chosen = [others.pop(turn % len(others))]
        room = _FULL * np.ptp(cell.work_area.x) * np.ptp(cell.work_area.y)
        for index in rng.permutation(len(others))[: MOST_ON_TABLE - 1]:
            more = [*chosen, others[index]]
            if len(more) == 2 or sum(np.prod(sides(item) + how.gap) for item in more) < room:
                chosen = more
        for count in range(len(chosen), 1, -1):
            with suppress(GraspnetError):
                return random_scene(cell, how, rng, chosen[:count], first=0)
        return random_scene(cell, how, rng, chosen[:1])


def sides(item: Item) -> Floats:
    """Of the smallest rectangle around it, the shorter first."""
    return np.sort(cv2.minAreaRect(outer_edge(item).astype(np.float32))[1])


def expected_outcome(cell: Cell, item: Item) -> Outcome | None:
    """From the mesh alone."""
    jaw = cell.gripper
    near, anywhere = least_widths(item, NEAR, jaw.finger_width, jaw.finger_thickness)
    if near <= jaw.opening - SPARE:
        return Outcome.PLACED
    return Outcome.UNGRASPABLE if anywhere >= jaw.opening else None
