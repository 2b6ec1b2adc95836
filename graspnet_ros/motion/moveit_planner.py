"""The MoveIt planner: OMPL for free moves, and Pilz for straight ones."""

from typing import Any

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import CollisionError, UnreachableError
from graspnet_ros.geometry import quaternion
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.description import FINGER_JOINTS, TOOL
from graspnet_ros.motion.gauge import MARGIN
from graspnet_ros.motion.moveit_config import moveit_parameters
from graspnet_ros.motion.moveit_process import MoveItProcess
from graspnet_ros.motion.searching import SearchingPlanner
from graspnet_ros.motion.surroundings import Box, Surroundings

THINNING = 2e-4
"""A waypoint this near, in radians, to the line between its neighbours is left out."""


class MoveItPlanner(SearchingPlanner):
    """A `Planner`. If MoveIt's process dies, that call is a fault, and the next starts another."""

    def __init__(self, arm: ArmModel, settings: dict[str, Any] | None = None) -> None:
        """`settings` replace parameters of config/moveit*."""
        super().__init__(arm)
        self._parameters = moveit_parameters(arm, self._collisions.pairs.may_touch) | (
            settings or {}
        )
        self.process = MoveItProcess(self._parameters)

    def straight(self, start: Floats, base_T_tool: Floats, around: Surroundings) -> Floats:
        path = start[None]
        if not np.allclose(self._arm.base_T_tool(start), base_T_tool, atol=1e-5):
            answer = self._ask("straight", start, pose_numbers(base_T_tool), around, MARGIN / 2)
            if answer.get("collides"):
                raise CollisionError("something is in the way of a straight move")
            if "path" not in answer:
                raise UnreachableError("the arm cannot make the whole move in a straight line")
            path = _thinned(np.array([start, *answer["path"][1:]]))
        self._require_clear(path, around)
        return path

    def close(self) -> None:
        self.process.close()

    def _search(
        self, start: Floats, goal: Floats, around: Surroundings, padding: float
    ) -> Floats | None:
        path = self._ask("free", start, self._joints(goal, around), around, padding).get("path")
        return _thinned(np.array([start, *path[1:-1], goal])) if path else None

    def _joints(self, q: Floats, around: Surroundings) -> dict[str, float]:
        fingers = dict.fromkeys(FINGER_JOINTS, around.opening / 2)
        return dict(zip(self._arm.names, q.tolist(), strict=True)) | fingers

    def _ask(
        self,
        kind: str,
        start: Floats,
        goal: object,
        around: Surroundings,
        padding: float,
        timed: bool = False,
    ) -> dict[str, Any]:
        if self.process.closed:
            self.process = MoveItProcess(self._parameters)
        question = {
            "kind": kind,
            "timed": timed,
            "start": self._joints(start, around),
            "goal": goal,
            "obstacles": [_box(box, padding) for box in around.obstacles],
            "payload": around.payload and _box(around.payload, 0),
            "tool": TOOL,
            "hand": sorted(self._collisions.pairs.hand),
            "fixed": sorted(self._collisions.pairs.fixed),
        }
        return self.process.ask(question)


def pose_numbers(pose: Floats) -> list[float]:
    return [*pose[:3, 3].tolist(), *quaternion(pose).tolist()]


def _box(box: Box, padding: float) -> dict[str, object]:
    return {
        "name": box.name,
        "size": (box.size + 2 * padding).tolist(),
        "pose": pose_numbers(box.pose),
    }


def _thinned(path: Floats) -> Floats:
    """Only the corners (Douglas and Peucker): MoveIt fills its lines with waypoints."""
    chord, offsets = path[-1] - path[0], path - path[0]
    shares = np.clip(offsets @ chord / max(chord @ chord, 1e-18), 0, 1)
    astray = np.linalg.norm(offsets - shares[:, None] * chord, axis=1)
    if astray.max() < THINNING:
        return path[[0, -1]]
    corner = int(astray.argmax())
    return np.vstack([_thinned(path[: corner + 1])[:-1], _thinned(path[corner:])])
