"""The arm, the gripper and their servos in a MuJoCo model."""

from xml.etree import ElementTree

import mujoco
import numpy as np

from graspnet_ros.cell import Cell
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.collision import CollisionModel
from graspnet_ros.motion.description import FINGER_JOINTS, FINGERS, PALM, TOOL
from graspnet_ros.motion.meshes import simplify
from graspnet_ros.sim.mujoco_parts import (
    HIDDEN,
    ROBOT,
    TIMESTEP,
)

_ARM_STIFFNESS, _ARM_DAMPING = 4000.0, 150.0  # N m / rad and N m s / rad
_FINGER_STIFFNESS = 25_000.0  # N / m


def robot_spec(cell: Cell) -> mujoco.MjSpec:
    arm = ArmModel(cell)
    urdf = _for_mujoco(arm.urdf)
    options = ElementTree.SubElement(urdf, "mujoco")
    ElementTree.SubElement(
        options, "compiler", discardvisual="false", fusestatic="false", strippath="false"
    )
    spec = mujoco.MjSpec.from_string(ElementTree.tostring(urdf, encoding="unicode"))
    for geom in spec.geoms:
        geom.group = HIDDEN if geom.contype else ROBOT
    for shape in spec.meshes:
        shape.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL  # or a flat one is refused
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
    for first, second in CollisionModel(arm).pairs.may_touch:
        spec.add_exclude(bodyname1=_body(first), bodyname2=_body(second))
    return spec


def _body(link: str) -> str:
    """A maker's link may be called `world`, `table` or `camera`, as other bodies are."""
    return link if link in (PALM, TOOL, *FINGERS) else f"arm/{link}"


def _for_mujoco(description: str) -> ElementTree.Element:
    urdf = ElementTree.fromstring(description)
    for link in urdf.findall("link"):
        link.set("name", _body(link.attrib["name"]))
        for mesh in link.findall("visual/geometry/mesh"):
            mesh.set("filename", str(simplify(mesh, "sketch")))
        for mesh in link.findall("collision/geometry/mesh"):
            mesh.set("filename", mesh.attrib["filename"].removeprefix("file://"))
    for end in urdf.findall("joint/*[@link]"):
        end.set("link", _body(end.attrib["link"]))
    return urdf
