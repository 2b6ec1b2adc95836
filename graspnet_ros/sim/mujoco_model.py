"""The cell and a scene as a MuJoCo model."""

import mujoco
import numpy as np

from graspnet_ros.cell import Cell
from graspnet_ros.sim.mujoco_parts import (
    FURNITURE,
    HIDDEN,
    add_part,
    add_placement,
    add_texture,
    set_physics,
    wxyz,
)
from graspnet_ros.sim.mujoco_robot import robot_spec
from graspnet_ros.sim.optics import optics_of
from graspnet_ros.sim.world import TEXTURE_SIDE, Scene, Sheet, furniture

VIEW_SIZE = (640, 480)


def _add_furniture(spec: mujoco.MjSpec, cell: Cell, scene: Scene) -> None:
    for name, parts in furniture(cell, scene.surface).items():
        body = spec.worldbody.add_body(name=name)
        for part in parts:
            add_part(spec, body, part, HIDDEN if name == "camera" else FURNITURE)
    # MuJoCo lights vertices, not pixels: only a finely divided plane shows glare.
    slab = spec.body("table").first_geom()
    top = spec.body("table").add_geom(
        type=mujoco.mjtGeom.mjGEOM_PLANE,
        size=[*slab.size[:2], 0.05],
        pos=[*slab.pos[:2], cell.table.height],
        material=slab.material,
    )
    slab.contype = slab.conaffinity = 0
    slab.pos[2] -= 0.002
    if (texture := scene.surface.texture) is not None:
        material = spec.material(top.material)
        add_texture(spec, material, texture)
        material.texrepeat = 2 * top.size[:2] / TEXTURE_SIDE


def _add_sheet(spec: mujoco.MjSpec, sheet: Sheet) -> None:
    """It waits far below, until its mocap body is moved."""
    paper = spec.add_material(name="paper", specular=0)
    add_texture(spec, paper, sheet.picture)
    spec.worldbody.add_body(name="sheet", mocap=True, pos=[0, 0, -9]).add_geom(
        type=mujoco.mjtGeom.mjGEOM_PLANE,
        size=[*np.divide(sheet.size, 2), 0.05],
        material=paper.name,
        contype=0,
        conaffinity=0,
    )


def _add_cameras(spec: mujoco.MjSpec, cell: Cell, scene: Scene) -> None:
    lens, pose = optics_of(cell).pinhole, scene.base_T_camera(cell) @ np.diag([1.0, -1, -1, 1])
    spec.worldbody.add_camera(
        name="camera",
        pos=pose[:3, 3],
        quat=wxyz(pose),
        resolution=lens.size,
        sensor_size=np.multiply(lens.size, 1e-5),
        focal_pixel=lens.focal,
        principal_pixel=np.subtract(lens.size, 1) / 2 - lens.principal_point,
    )
    spec.worldbody.add_camera(
        name="view", pos=[1.3, 0.25, 0.75], xyaxes=[-0.35, 0.94, 0, -0.39, -0.15, 0.91], fovy=44
    )
    spec.add_texture(
        type=mujoco.mjtTexture.mjTEXTURE_SKYBOX,
        builtin=mujoco.mjtBuiltin.mjBUILTIN_GRADIENT,
        rgb1=[0.5, 0.56, 0.64],
        rgb2=[0.12, 0.14, 0.18],
        width=32,
        height=192,
    )
    spec.worldbody.add_light(cutoff=45, exponent=1)
    look = spec.visual
    look.global_.offwidth, look.global_.offheight = np.maximum(lens.size, VIEW_SIZE)
    look.headlight.active = 0
    look.quality.numslices, look.quality.numstacks, look.quality.numquads = 20, 6, 1
    look.quality.shadowsize = 2048
    look.map.znear, look.map.zfar, look.map.shadowscale = 0.1, 4, 0.45
    spec.stat.extent = 1.0


def build_model(cell: Cell, scene: Scene) -> mujoco.MjModel:
    """Bodies carry the names of the items and furniture, actuators those of their joints."""
    spec = robot_spec(cell)
    set_physics(spec)
    _add_furniture(spec, cell, scene)
    for placed in scene.placements:
        add_placement(spec, placed)
    if scene.sheet is not None:
        _add_sheet(spec, scene.sheet)
    _add_cameras(spec, cell, scene)
    return spec.compile()
