"""Solids and loose objects in a MuJoCo model."""

from dataclasses import replace

import mujoco
import numpy as np

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.geometry import quaternion, transform
from graspnet_ros.sim.items import Item, Mesh, Part
from graspnet_ros.sim.world import Placement

TIMESTEP = 0.002
HIDDEN, ROBOT, FURNITURE, ITEMS = 3, 1, 0, 2
"""Geom groups."""


def wxyz(pose: Floats) -> Floats:
    return np.roll(quaternion(pose), 1)


def add_texture(spec: mujoco.MjSpec, material: mujoco.MjsMaterial, image: Image) -> None:
    kind, (height, width) = mujoco.mjtTexture.mjTEXTURE_2D, image.shape[:2]
    texture = spec.add_texture(
        name=material.name, type=kind, width=width, height=height, nchannel=3
    )
    texture.data = image.tobytes()
    material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = texture.name


def _add_mesh(spec: mujoco.MjSpec, mesh: Mesh, material: mujoco.MjsMaterial) -> str:
    added = spec.add_mesh(name=material.name, uservert=mesh.vertices.ravel())
    added.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL  # unused, and needs no volume
    if mesh.faces is not None:
        added.userface = mesh.faces.ravel()
    if mesh.uv is not None and mesh.texture is not None:
        added.usertexcoord = mesh.uv.ravel()
        add_texture(spec, material, mesh.texture)
    return str(added.name)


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
        group=HIDDEN if part.mesh and solid else group,
        meshname=_add_mesh(spec, part.mesh, material) if part.mesh else "",
    )


def add_placement(spec: mujoco.MjSpec, placed: Placement) -> None:
    body = spec.worldbody.add_body(
        name=placed.item.name, pos=placed.pose[:3, 3], quat=wxyz(placed.pose)
    )
    body.add_freejoint()
    if placed.item.mass is not None and placed.item.inertia is not None:
        body.explicitinertial, body.ipos = True, np.zeros(3)
        body.mass = placed.item.mass * placed.mass_factor
        body.fullinertia = placed.item.inertia.flat[[0, 4, 8, 1, 2, 5]] * placed.mass_factor
    for part in placed.item.parts:
        geom = add_part(spec, body, part, ITEMS)
        geom.density *= placed.mass_factor
        geom.priority = 1  # its friction and stiffness rule every contact that it makes
        geom.condim = 6
        geom.friction = placed.friction * np.array([1, 0.003, 0.0002])  # slide, spin, roll
        geom.solref = [2.5 * TIMESTEP, 1]
        geom.solimp = [0.98, 0.999, 0.0005, 0.5, 2]


def set_physics(spec: mujoco.MjSpec) -> None:
    spec.option.timestep = TIMESTEP
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    # Without these three, a held object creeps out of the fingers.
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = 10
    spec.option.noslip_iterations = 3


def resting_pose(item: Item) -> Floats:
    """How it lies once it has been put down on a level table, and has come to rest."""
    spec = mujoco.MjSpec()
    set_physics(spec)
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[1, 1, 1])
    solid = replace(item, parts=tuple(part for part in item.parts if part.density))
    add_placement(spec, Placement(solid, transform((0, 0, -item.points[:, 2].min()))))
    model = spec.compile()
    data = mujoco.MjData(model)
    for _ in range(200):
        before = data.qpos[3:].copy()
        mujoco.mj_step(model, data, 50)
        if np.abs(data.qpos[3:] - before).max() < 1e-4:
            break
        data.qvel /= 2  # or a lemon would rock for a minute
    pose = transform()
    pose[:3, :3] = data.xmat[1].reshape(3, 3)
    return pose
