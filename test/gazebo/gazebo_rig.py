"""Scripted motions for the tests of Gazebo's physics. Nothing here avoids collisions."""

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.geometry import apply, transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.moves import downward
from graspnet_ros.motion.trajectory import Trajectory
from graspnet_ros.sim.gazebo_sim import GazeboSim
from graspnet_ros.sim.items import Item
from graspnet_ros.sim.world import FRICTION, Lighting, Placement, Scene, Surface

SPOT = (0.35, 0.0)


class Rig:
    def __init__(self, cell: Cell, sim: GazeboSim) -> None:
        self.cell, self.sim, self.arm = cell, sim, ArmModel(cell)

    def lay(
        self, item: Item, friction: float = FRICTION, mass_factor: float = 1, turn: float = 0
    ) -> None:
        """A scene of one item along x, with the middle of its first part at `SPOT`."""
        x, y = np.subtract(SPOT, item.parts[0].pose[:2, 3])
        pose = transform((x, y, -item.points[:, 2].min()), (0, 0, turn))
        self.load(Placement(item, pose, mass_factor, friction))

    def load(self, *placements: Placement) -> None:
        self._placements = placements
        self.sim.load(Scene(placements, Surface(), Lighting(), Lighting()))

    def start(self, goal: Floats) -> Trajectory:
        """A cubic from rest to rest, as quick as the arm's limits allow."""
        here = self.sim.joints().positions
        way = np.abs(goal - here)
        seconds = max(*1.5 * way / self.arm.velocity, *np.sqrt(6 * way / self.arm.acceleration))
        trajectory = Trajectory(np.array([0, seconds]), np.array([here, goal]), np.zeros((2, 6)))
        self.sim.follow(trajectory)
        return trajectory

    def above(self, z: float, at: tuple[float, float] = SPOT) -> Floats:
        """The configuration with the fingertips there, closing along y."""
        return np.asarray(self.arm.solve(downward(*at, z, np.pi / 2), self.arm.home)[0])

    def go(self, goal: Floats) -> None:
        self.sim.sleep(self.start(goal).duration + 0.01)

    def grasp(self, force: float) -> None:
        for height in (0.1, 0.04, 0.002):
            self.go(self.above(height))
        self.sim.grip(0, force)
        self.sim.sleep(0.4)

    def points(self) -> Floats:
        """Of all the items, in the base frame."""
        pairs = zip(self._placements, self.sim.poses(), strict=True)
        return np.vstack([apply(pose, placed.item.points) for placed, pose in pairs])

    def points_in_hand(self) -> Floats:
        return apply(
            np.linalg.inv(self.arm.base_T_tool(self.sim.joints().positions)), self.points()
        )
