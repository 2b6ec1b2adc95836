"""Choosing a planner by name."""

from collections.abc import Callable

from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.builtin import BuiltinPlanner
from graspnet_ros.motion.moveit_planner import MoveItPlanner
from graspnet_ros.motion.planner import Planner

PLANNERS: dict[str, Callable[[ArmModel], Planner]] = {
    "builtin": BuiltinPlanner,
    "moveit": MoveItPlanner,
}


def make_planner(name: str, arm: ArmModel) -> Planner:
    if name not in PLANNERS:
        raise GraspnetError(f"no planner is called {name!r}; there are {', '.join(PLANNERS)}")
    return PLANNERS[name](arm)
