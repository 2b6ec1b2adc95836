"""The cell and a scene as a MuJoCo model."""

from xml.etree import ElementTree

import mujoco
import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.geometry import quaternion
from graspnet_ros.motion.description import FINGER_JOINTS, FINGERS, robot_description
from graspnet_ros.sim.items import Part
from graspnet_ros.sim.world import TEXTURE_SIDE, Scene, furniture

TIMESTEP = 0.002
VIEW_SIZE = (640, 480)
HIDDEN, ROBOT, FURNITURE, ITEMS = 3, 1, 0, 2
"""Geom groups."""

_ARM_STIFFNESS, _ARM_DAMPING = 4000.0, 150.0  # N m / rad and N m s / rad
_FINGER_STIFFNESS = 25_000.0  # N / m


def _wxyz(pose: Floats) -> Floats:
    return np.roll(quaternion(pose), 1)


def _add_part(spec: mujoco.MjSpec, body: mujoco.MjsBody, part: Part, group: int) -> mujoco.MjsGeom:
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
        quat=_wxyz(part.pose),
        material=material.name,
        density=part.density,
        contype=solid,
        conaffinity=solid,
        group=group,
    )


def _robot(cell: Cell) -> mujoco.MjSpec:
    urdf = ElementTree.fromstring(robot_description(cell))
    options = ElementTree.SubElement(urdf, "mujoco")
    ElementTree.SubElement(options, "compiler", discardvisual="false", fusestatic="false")
    spec = mujoco.MjSpec.from_string(ElementTree.tostring(urdf, encoding="unicode"))
    for geom in spec.geoms:
        geom.group = HIDDEN if geom.contype else ROBOT
    for joint in spec.joints:
        finger = joint.name in FINGER_JOINTS
        joint.armature = 0.8 if finger else 0.2  # too light a finger chatters on what it grips
        servo = spec.add_actuator(
            name=joint.name, target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT
        )
        if finger:
            servo.set_to_position(_FINGER_STIFFNESS)
        else:
            servo.set_to_position(_ARM_STIFFNESS, _ARM_DAMPING)
    spec.add_equality(  # the rack and pinion that centres the jaw
        type=mujoco.mjtEq.mjEQ_JOINT,
        name1=FINGER_JOINTS[0],
        name2=FINGER_JOINTS[1],
        data=np.eye(mujoco.mjNEQDATA)[1],  # right = left
        solref=[2 * TIMESTEP, 1],
        solimp=[0.99, 0.999, 0.0005, 0.5, 2],
    )
    spec.add_exclude(bodyname1=FINGERS[0], bodyname2=FINGERS[1])
    base = spec.worldbody.first_body()
    spec.add_exclude(bodyname1=base.name, bodyname2=base.first_body().name)
    return spec


def _add_furniture(spec: mujoco.MjSpec, cell: Cell, scene: Scene) -> None:
    for name, parts in furniture(cell, scene.surface).items():
        body = spec.worldbody.add_body(name=name)
        for part in parts:
            _add_part(spec, body, part, HIDDEN if name == "camera" else FURNITURE)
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
        kind, (height, width) = mujoco.mjtTexture.mjTEXTURE_2D, texture.shape[:2]
        grain = spec.add_texture(name="grain", type=kind, width=width, height=height, nchannel=3)
        grain.data = texture.tobytes()
        material = spec.material(top.material)
        material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = grain.name
        material.texrepeat = 2 * top.size[:2] / TEXTURE_SIDE


def _add_cameras(spec: mujoco.MjSpec, cell: Cell, scene: Scene) -> None:
    lens, pose = cell.camera, scene.base_T_camera(cell) @ np.diag([1.0, -1, -1, 1])
    spec.worldbody.add_camera(
        name="camera",
        pos=pose[:3, 3],
        quat=_wxyz(pose),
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
    spec = _robot(cell)
    spec.option.timestep = TIMESTEP
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    # Without these three, a held object creeps out of the fingers.
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = 10
    spec.option.noslip_iterations = 3
    _add_furniture(spec, cell, scene)
    for placed in scene.placements:
        body = spec.worldbody.add_body(
            name=placed.item.name, pos=placed.pose[:3, 3], quat=_wxyz(placed.pose)
        )
        body.add_freejoint()
        for part in placed.item.parts:
            geom = _add_part(spec, body, part, ITEMS)
            geom.density *= placed.mass_factor
            geom.priority = 1  # its friction and stiffness rule every contact that it makes
            geom.condim = 6
            geom.friction = placed.friction * np.array([1, 0.003, 0.0002])  # slide, spin, roll
            geom.solref = [2.5 * TIMESTEP, 1]
            geom.solimp = [0.98, 0.999, 0.0005, 0.5, 2]
    _add_cameras(spec, cell, scene)
    return spec.compile()
