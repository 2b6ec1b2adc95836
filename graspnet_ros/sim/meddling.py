"""What a person may do to a MuJoCo cell while it runs. For benchmarks and tests."""

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.geometry import transform
from graspnet_ros.sim.items import Colour, Item, Part, rod, slab
from graspnet_ros.sim.mujoco_parts import wxyz
from graspnet_ros.sim.mujoco_sim import MujocoSim

AWAY = transform((3, 3, 0.1))
"""A pose far from the arm and the camera."""
SKINS: tuple[Colour, ...] = (
    (0.92, 0.73, 0.62),
    (0.72, 0.5, 0.36),
    (0.36, 0.22, 0.15),
    (0.25, 0.4, 0.8),  # a glove
)


def hand(skin: Colour) -> Item:
    """A flat hand and its forearm, which reach along +x with the fingertips at the origin."""
    fingers = (
        Part("box", (0.09, 0.017, 0.017), transform((-0.045 - abs(y) / 2, y, 0)), skin, 0.1)
        for y in (-0.03, -0.01, 0.01, 0.03)
    )
    palm, forearm = slab(-0.19, -0.09, 0.085, 0.028, skin, 0.1), rod(-0.5, -0.18, 0.06, skin, 0.1)
    return Item("hand", (*fingers, palm, forearm))


def put(sim: MujocoSim, name: str, pose: Floats) -> None:
    """Move an object at once, and leave it at rest."""
    joint = sim.data.joint(sim.model.body(name).jntadr[0])
    joint.qpos, joint.qvel = np.r_[pose[:3, 3], wxyz(pose)], np.zeros(6)
