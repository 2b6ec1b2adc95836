"""Solids and loose objects in a MuJoCo model."""

import mujoco
import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.geometry import quaternion
from graspnet_ros.sim.items import Part
from graspnet_ros.sim.world import Placement

TIMESTEP = 0.002
HIDDEN, ROBOT, FURNITURE, ITEMS = 3, 1, 0, 2
"""Geom groups."""


def wxyz(pose: Floats) -> Floats:
    return np.roll(quaternion(pose), 1)


def add_part(spec: mujoco.MjSpec, body: mujoco.MjsBody, part: Part, group: int) -> mujoco.MjsGeom:
    size = np.divide(part.size, 2)
    if part.shape != "box":
        size = np.array([size[0], size[2] - size[0] * (part.shape == "capsule"), 0])
    material = spec.add_material(
        name=f"material{len(spec.materials)}",
        rgba=[*part.colour, 1],
        specular=part.shine,
        shininess=0.15 + 0.35 * part.shine,
    )
    solid = int(part.density > 0)
    return body.add_geom(
        type=getattr(mujoco.mjtGeom, f"mjGEOM_{part.shape.upper()}"),
        size=size,
        pos=part.pose[:3, 3],
        quat=wxyz(part.pose),
        material=material.name,
        density=part.density,
        contype=solid,
        conaffinity=solid,
        group=group,
    )


def add_placement(spec: mujoco.MjSpec, placed: Placement) -> None:
    body = spec.worldbody.add_body(
        name=placed.item.name, pos=placed.pose[:3, 3], quat=wxyz(placed.pose)
    )
    body.add_freejoint()
    for part in placed.item.parts:
        geom = add_part(spec, body, part, ITEMS)
        geom.density *= placed.mass_factor
        geom.priority = 1  # its friction and stiffness rule every contact that it makes
        geom.condim = 6
        geom.friction = placed.friction * np.array([1, 0.003, 0.0002])  # slide, spin, roll
        geom.solref = [2.5 * TIMESTEP, 1]
        geom.solimp = [0.98, 0.999, 0.0005, 0.5, 2]
