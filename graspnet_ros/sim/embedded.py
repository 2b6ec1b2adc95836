"""The whole product around a simulator, in one process."""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Protocol, cast

from graspnet_ros.cell import Cell
from graspnet_ros.learning.recognizer import GRASP_TYPE_MODEL, Recognizer
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.planners import make_planner
from graspnet_ros.resources import shipped
from graspnet_ros.sim.simulator import Simulator
from graspnet_ros.sim.world import Scene
from graspnet_ros.task.eyes import CameraEyes
from graspnet_ros.task.pick_place import PickPlace, Progress
from graspnet_ros.task.watcher import Watcher

SIMULATORS = {"mujoco": ("mujoco_sim", "MujocoSim"), "gazebo": ("gazebo_sim", "GazeboSim")}


class StandIn(Protocol):
    """It takes the simulator's place before the task, as a `Film` does, and follows its work."""

    watcher: Watcher
    """Set at the start of each scene."""

    def progress(self, progress: Progress) -> None: ...


class EmbeddedCell:
    """Close it when done; `contextlib.closing` does."""

    def __init__(
        self,
        cell: Cell,
        sim: str = "mujoco",
        planner: str = "builtin",
        model: Path | None = None,
        grasp_types: bool = True,
    ) -> None:
        self.cell, self.arm, self.recognizer = cell, ArmModel(cell), Recognizer(model)
        self.typer = Recognizer(shipped(GRASP_TYPE_MODEL)) if grasp_types else None
        module, name = SIMULATORS[sim]
        make: Callable[[Cell], Simulator]
        make = getattr(importlib.import_module(f"graspnet_ros.sim.{module}"), name)
        self.sim = make(cell)
        try:
            self.planner = make_planner(planner, self.arm)
        except BaseException:
            self.sim.close()
            raise

    def start(
        self, scene: Scene, background: bool = True, film: StandIn | None = None
    ) -> PickPlace:
        """Lay out a scene. The task gets its pixels and joint states, and no ground truth."""
        empty = self.sim.load(scene)
        self.watcher = Watcher(self.cell, self.arm, empty if background else None)
        if film:
            film.watcher = self.watcher
        robot = cast(Simulator, film or self.sim)
        eyes = CameraEyes(robot, robot, self.watcher, self.recognizer, self.typer)
        on_progress = film.progress if film else lambda _: None
        return PickPlace(self.cell, self.arm, robot, eyes, self.planner, on_progress)

    def close(self) -> None:
        self.planner.close()
        self.sim.close()
