"""The `plan` row's baseline: MoveIt as it comes, timed inside its own process."""

from dataclasses import dataclass

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.moveit_planner import MoveItPlanner, pose_numbers
from graspnet_ros.motion.surroundings import Surroundings
from graspnet_ros.motion.timing import HEADROOM
from graspnet_ros.motion.trajectory import Trajectory

_REQUEST = "ResolveConstraintFrames ValidateWorkspaceBounds CheckStartStateBounds"
_RESPONSE = "AddTimeOptimalParameterization ValidateSolution"
STOCK = {
    "ompl": {
        "planning_plugins": ["ompl_interface/OMPLPlanner"],
        "request_adapters": [
            f"default_planning_request_adapters/{name}"
            for name in (*_REQUEST.split(), "CheckStartStateCollision")
        ],
        "response_adapters": [
            f"default_planning_response_adapters/{name}" for name in _RESPONSE.split()
        ],
    },
    "free": {
        "plan_request_params": {
            "planning_pipeline": "ompl",
            "planner_id": "",
            "planning_time": 1.0,
            "planning_attempts": 1,
            "max_velocity_scaling_factor": HEADROOM,
            "max_acceleration_scaling_factor": HEADROOM,
        }
    },
}
"""moveit_configs_utils' ompl_planning.yaml, less the adapter that displays the path. It may use
the same share of the joints' limits as we do."""


@dataclass(frozen=True)
class Goal:
    start: Floats
    pose: Floats
    around: Surroundings


@dataclass(frozen=True)
class Attempt:
    seconds: float
    """Of CPU."""
    trajectory: Trajectory | None


class StockMoveIt(MoveItPlanner):
    """The time is that of its `plan` call alone, without the scene's making or the messages."""

    def __init__(self, arm: ArmModel) -> None:
        super().__init__(arm, STOCK)

    def plan(self, goal: Goal) -> Attempt:
        answer = self._ask(
            "free", goal.start, pose_numbers(goal.pose), goal.around, 0.0, timed=True
        )
        if len(answer.get("path", ())) < 2:
            return Attempt(answer["seconds"], None)
        times, path, velocities = (np.array(answer[key]) for key in ("times", "path", "velocities"))
        return Attempt(answer["seconds"], Trajectory(times, path, velocities))
