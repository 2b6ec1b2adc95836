"""Someone at the table, who moves things, knocks the camera, or reaches in."""

import numpy as np
from scipy.spatial import KDTree

from graspnet_ros.arrays import Floats
from graspnet_ros.bench.faults.kinds import Fault
from graspnet_ros.cell import Cell
from graspnet_ros.geometry import transform
from graspnet_ros.sim.meddling import AWAY, put
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.scenes import footprint
from graspnet_ros.sim.world import Scene

REACHING = 0.6
"""The hand's speed, in m/s."""
SHOWING = 0.05
"""How far into the work area the fingertips are when the hand counts as in view."""


class Person:
    """The scene's first placement is the requested object, and its last is the hand."""

    def __init__(self, cell: Cell, sim: MujocoSim, scene: Scene, rng: np.random.Generator) -> None:
        self._cell, self._sim, self._scene, self._rng = cell, sim, scene, rng
        self._target = scene.placements[0]
        self._geoms = sim.model.geom_bodyid == sim.model.body(self._target.item.name).id
        self._friction = sim.model.geom_friction.copy()
        self._lens = sim.model.camera("camera").pos.copy()
        self._reach: tuple[Floats, float] | None = None
        """The hand's last pose, and how far it has still to go."""
        self._removed = False
        self.in_view_since: float | None = None

    def act(self, fault: Fault, tool: Floats) -> None:
        """`tool` is where the fingertips are, which is no place to put anything."""
        sim, rng = self._sim, self._rng
        heading = rng.uniform(-np.pi, np.pi)
        match fault:
            case Fault.OBJECT_MOVED:
                put(sim, self._target.item.name, self._elsewhere(tool))
            case Fault.OBJECT_REMOVED:
                self._removed = True
            case Fault.OBJECT_SLIPS:
                sim.model.geom_friction[self._geoms] = 1e-4
            case Fault.CAMERA_BUMPED:
                shift = rng.uniform(0.004, 0.03) * np.array([np.cos(heading), np.sin(heading), 0])
                sim.model.camera("camera").pos = self._lens + shift
            case Fault.HAND:  # for the object too, from the far side or from the left
                height, heading = rng.uniform(0.06, 0.14), rng.uniform(np.pi, 1.5 * np.pi)
                x, y = self._target.pose[:2, 3]
                goal = transform((x, y, self._cell.table.height + height), (0, 0, heading))
                outside = (d for d in np.arange(0, 2, 0.01) if not self._inside(goal, d))
                self._reach = goal, float(next(outside)) + SHOWING

    def carry_on(self, seconds: float, touching: bool) -> None:
        """Call it as time passes. A hand that has touched the robot is snatched away."""
        pose = AWAY
        if self._reach is not None and not touching:
            goal, left = self._reach
            left = max(0.0, left - REACHING * seconds)
            self._reach, pose = (goal, left), goal @ transform((-left, 0, 0))
            if self.in_view_since is None and (not left or self._inside(goal, left + SHOWING)):
                self.in_view_since = self._sim.now()
        put(self._sim, "hand", pose)
        if self._removed:
            put(self._sim, self._target.item.name, transform((1, 0, 0)) @ AWAY)

    def leave(self) -> None:
        """Take the hand away, and put right the camera and the friction."""
        self._reach = None
        self._sim.model.geom_friction[:] = self._friction
        self._sim.model.camera("camera").pos = self._lens

    def _inside(self, goal: Floats, back: float) -> bool:
        return self._cell.work_area.contains(*(goal[:2, 3] - back * goal[:2, 0]))

    def _elsewhere(self, tool: Floats) -> Floats:
        """A free part of the work area; mostly one close to where the object lay."""
        area, item, pose = self._cell.work_area, self._target.item, self._target.pose
        others = zip(self._scene.placements[1:-1], self._sim.poses()[1:], strict=False)
        taken = KDTree(np.vstack([footprint(placed.item, at) for placed, at in others]))
        for spread in np.linspace(0.02, 0.2, 300):
            moved = transform((*self._rng.normal(0, spread, 2), 0)) @ pose
            edge = footprint(item, moved)
            inside = area.contains(*edge.min(axis=0)) and area.contains(*edge.max(axis=0))
            clear = tool[2] > 0.08 or np.linalg.norm(edge - tool[:2], axis=1).min() > 0.06
            if inside and clear and taken.query(edge)[0].min() > 0.02:
                return moved
        return AWAY @ transform((1, 0, 0))
