"""Fingers that grip in Gazebo's physics engine, DART, as rubber-faced ones do.

DART's contacts are rigid points, with no friction about their normal: a rod that touches each
finger at one point swings between them. So each finger touches with two ridges, and rocks on a
spring until both bear. The outline, the friction and the force stay those of the cell file.
"""

from copy import deepcopy
from xml.etree.ElementTree import Element

from graspnet_ros.cell import GripperSpec
from graspnet_ros.motion.description import FINGER_JOINTS, FINGERS
from graspnet_ros.sim.gazebo_xml import only, tag

ROCKERS = tuple(f"{finger}_rocker" for finger in FINGERS)
"""Passive joints about each finger's length, which only Gazebo's model has."""

_LIMIT_MARGIN = 0.002
"""Of a finger's travel, at either end: in DART, a driven joint that reaches a limit stays there."""
_GEAR_FRICTION = 0.1
"""The share of the gripper's force that each finger's drive loses. Nothing couples the fingers, so
without it they and their load would slide sideways together whenever the arm accelerates."""
_RIDGE, _GROOVE = 0.2, 0.001
"""Each ridge's share of the finger's width, and the depth of the groove between them."""
_STIFFNESS, _DAMPING = 5.0, 0.05
"""Of a rocker, in N m / rad and N m s / rad. 30 N on one ridge turns a finger by 2 degrees."""


def adapt_fingers(robot: Element, spec: GripperSpec) -> None:
    """Change the URDF in place."""
    for name, joint, rocker in zip(FINGERS, FINGER_JOINTS, ROCKERS, strict=True):
        finger, drive = only(robot, f"link[@name='{name}']"), only(robot, f"joint[@name='{joint}']")
        _add_ridges(finger, spec)
        _adapt_drive(drive, spec)
        robot.extend(_insert_rocker(rocker, finger, drive))


def finger_effort(force: float, spec: GripperSpec) -> float:
    """The effort limit with which a finger presses no harder than `force`, friction included.

    A force under a quarter of the gripper's would hardly move the drive, and is raised to that.
    """
    friction = _GEAR_FRICTION * spec.force
    return max(min(force, spec.force) - friction, 1.5 * friction)


def _adapt_drive(drive: Element, spec: GripperSpec) -> None:
    only(drive, "limit").attrib.update(
        lower=str(-_LIMIT_MARGIN),
        upper=str(spec.opening / 2 + _LIMIT_MARGIN),
        effort=str(finger_effort(spec.force, spec)),
    )
    drive.append(tag("dynamics", friction_=_GEAR_FRICTION * spec.force))


def _add_ridges(finger: Element, spec: GripperSpec) -> None:
    """Split the finger's box into three that fill the same outline."""
    pad = only(finger, "collision")
    finger.remove(pad)
    x, _, z = map(float, only(pad, "origin").attrib["xyz"].split())
    ridge, thickness = _RIDGE * spec.finger_width, spec.finger_thickness
    edge, groove = (spec.finger_width - ridge) / 2, min(_GROOVE, thickness / 2)
    for center, size in (
        ((x, -edge), (thickness, ridge)),
        ((x, edge), (thickness, ridge)),
        ((x * (1 + groove / thickness), 0), (thickness - groove, spec.finger_width - 2 * ridge)),
    ):
        box = tag("geometry", tag("box", size_=(*size, spec.finger_depth)))
        finger.append(tag("collision", tag("origin", xyz_=(*center, z)), box))


def _insert_rocker(name: str, finger: Element, drive: Element) -> list[Element]:
    """Have the drive move a carriage. Returns that, and the joint from it to the finger."""
    carriage = f"{name}_carriage"
    only(drive, "child").set("link", carriage)
    ends = tag("parent", link_=carriage), tag("child", link_=finger.get("name"))
    motion = tag("axis", xyz_=(0, 0, 1)), tag("dynamics", damping_=_DAMPING)
    return [
        tag("link", deepcopy(only(finger, "inertial")), name_=carriage),
        tag("joint", *ends, *motion, name_=name, type_="continuous"),
        tag("gazebo", reference_=name, springStiffness=_STIFFNESS, springReference=0),
    ]
