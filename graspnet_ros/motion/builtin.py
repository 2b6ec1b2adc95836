"""The built-in planner: the direct way if it is clear, else an arch, else RRT-Connect."""

import numpy as np
import pinocchio as pin

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import UnreachableError
from graspnet_ros.motion.arches import arches
from graspnet_ros.motion.rrt import connect, search_scene
from graspnet_ros.motion.searching import SearchingPlanner
from graspnet_ros.motion.surroundings import Surroundings

LINE_STEP = 0.015
"""Between the waypoints of a straight move, in metres, or in tenths of a radian if it turns."""
LARGEST_JUMP = 0.25
"""Of any joint between those waypoints, in radians. More is a singularity or another branch."""
ROOM = 0.002
"""That an arch keeps beyond the margin, so that its corners can be rounded."""


class BuiltinPlanner(SearchingPlanner):
    """A `Planner` that needs no ROS."""

    def free(self, start: Floats, goal: Floats, around: Surroundings) -> Floats:
        direct = np.array([start, goal])
        if not (contact := self._collisions.hit(direct, around)):
            return direct
        top = contact.other.top + around.hang
        for path in arches(self._arm, direct, top):
            if not self._collisions.hit(path, around, ROOM):
                return path
        return super().free(start, goal, around)

    def straight(self, start: Floats, base_T_tool: Floats, around: Surroundings) -> Floats:
        first = self._arm.base_T_tool(start)
        shift = base_T_tool[:3, 3] - first[:3, 3]
        swing = pin.log3(first[:3, :3].T @ base_T_tool[:3, :3])
        steps = 1 + int(max(np.linalg.norm(shift), np.linalg.norm(swing) / 10) / LINE_STEP)
        path, pose = [start], first.copy()
        for share in np.arange(1, steps + 1) / steps:
            pose[:3, :3] = first[:3, :3] @ pin.exp3(share * swing)
            pose[:3, 3] = first[:3, 3] + share * shift
            answers = self._arm.solve(pose, path[-1])
            if not len(answers) or np.abs(answers[0] - path[-1]).max() > LARGEST_JUMP:
                raise UnreachableError("the arm cannot make the whole move in a straight line")
            path.append(answers[0])
        self._require_clear(np.array(path), around)
        return np.array(path)

    def close(self) -> None:
        """There is nothing to release."""

    def _search(
        self, start: Floats, goal: Floats, around: Surroundings, padding: float
    ) -> Floats | None:
        scene = search_scene(self._arm, self._collisions, around, padding)
        return connect(scene, self._arm, start, goal)
