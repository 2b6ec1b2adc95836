"""The built-in planner: analytic IK, the direct way if it is clear, else RRT-Connect."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pinocchio as pin
from roboplan import core, rrt

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import UnreachableError
from graspnet_ros.motion.description import TOOL
from graspnet_ros.motion.searching import SearchingPlanner
from graspnet_ros.motion.surroundings import Surroundings
from graspnet_ros.motion.timing import GROUP, arm_scene

LINE_STEP = 0.015
"""Between the waypoints of a straight move, in metres, or in tenths of a radian if it turns."""
LARGEST_JUMP = 0.25
"""Of any joint between those waypoints, in radians. More is a singularity or another branch."""
SEARCH_SECONDS = 0.5
_CHECK_STEP = 0.005  # rad


class BuiltinPlanner(SearchingPlanner):
    """A `Planner` that needs no ROS."""

    def free(self, start: Floats, goal: Floats, around: Surroundings) -> Floats:
        direct = np.array([start, goal])
        return super().free(start, goal, around) if self._collisions.hit(direct, around) else direct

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
        scene = self._scene(around, padding)
        scene.setJointPositions(np.r_[start, around.opening / 2, around.opening / 2])
        options = rrt.RRTOptions(
            GROUP,
            max_nodes=10_000,
            max_connection_distance=0.5,
            collision_check_step_size=_CHECK_STEP,
            max_planning_time=SEARCH_SECONDS,
            rrt_connect=True,
        )
        search = rrt.RRT(scene, options)
        search.setRngSeed(0)
        first, last = (core.JointConfiguration(self._arm.names, q) for q in (start, goal))
        try:
            path = search.plan(first, last)
        except RuntimeError:
            return None
        shorten = core.PathShortcutter(scene, core.PathShortcuttingOptions(GROUP, _CHECK_STEP))
        return np.array(shorten.shortcut(path).positions)

    def _scene(self, around: Surroundings, padding: float) -> core.Scene:
        scene = arm_scene(self._arm, self._arm.urdf)
        boxes = {f"obstacle {n}": ("universe", box) for n, box in enumerate(around.obstacles)}
        allowed = [*self._collisions.may_touch, *combinations([*boxes, *self._collisions.fixed], 2)]
        if (held := around.payload) is not None:
            # roboplan places a solid relative to its frame's joint, not to the frame itself.
            model = self._arm.model
            joint_T_tool = model.frames[model.getFrameId(TOOL)].placement.homogeneous
            boxes["payload"] = (self._arm.names[-1], replace(held, pose=joint_T_tool @ held.pose))
            allowed += [("payload", link) for link in self._collisions.hand]
        for name, (frame, box) in boxes.items():
            solid = core.Box(*(box.size + 2 * padding * (name != "payload")))
            scene.addBoxGeometry(name, frame, solid, np.asfortranarray(box.pose), np.ones(4))
        scene.setCollisions(allowed, False)
        return scene
