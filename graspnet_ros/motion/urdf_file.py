"""A URDF as its maker ships it, reduced to what every planner and simulator reads alike."""

import math
from collections.abc import Collection
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, TreeBuilder
from xml.parsers import expat

from graspnet_ros.cell.robot import ArmSpec
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.urdf_links import settle_link

LARGEST = 10_000_000
"""Bytes of a URDF."""
UNRATED_SPEED, UNRATED_TORQUE = 1.0, 1000.0
"""Of a joint that the file gives none: a cautious rad/s, and N m for the simulators."""
_KEPT = {
    "robot": {"link", "joint", "material"},
    "link": {"inertial", "visual", "collision"},
    "joint": {"parent", "child", "origin", "axis", "limit", "safety_controller"},
    "material": {"color"},
}


def read_arm(spec: ArmSpec, taken: Collection[str]) -> tuple[Element, str]:
    """The robot, and its flange's name. A name that is `taken` gets `arm_` put before it."""
    try:
        robot = _parse(spec.urdf)
        joints = _chain(robot, spec.flange)
        _drop_fingers(robot, joints)
        for joint in joints:
            _settle_joint(joint)
        moved = {_end(joint, "child") for joint in joints}
        for link in robot.findall("link"):
            settle_link(link, link.attrib["name"] in moved, spec.urdf.parent)
    except KeyError as error:
        raise GraspnetError(f"{spec.urdf}: an element lacks its attribute {error}") from None
    except (OSError, ValueError) as error:
        raise GraspnetError(f"{spec.urdf}: {error}") from None
    for element in robot.iter():
        for key in {"name", "link"} & set(element.keys()):
            if element.attrib[key] in taken:
                element.set(key, f"arm_{element.attrib[key]}")
    return robot, f"arm_{spec.flange}" if spec.flange in taken else spec.flange


def _parse(path: Path) -> Element:
    """Prefixes are not resolved: makers use some, as `drake:`, that they never declare."""
    if path.stat().st_size > LARGEST:
        raise ValueError(f"a URDF may have up to {LARGEST // 10**6} MB")
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    try:
        parser.Parse(path.read_bytes().lstrip(), True)
    except expat.ExpatError as error:
        raise ValueError(f"it is not a URDF: {error}") from None
    robot = builder.close()
    if robot.tag != "robot":
        raise ValueError(f"it is not a URDF: it begins with <{robot.tag}>, not <robot>")
    macros = any(element.tag.startswith("xacro:") for element in robot.iter())
    for element in list(robot.iter()):
        element.attrib = {key: text for key, text in element.items() if ":" not in key}
        kept = _KEPT.get(element.tag)
        element[:] = [e for e in element if (e.tag in kept if kept else ":" not in e.tag)]
    values = " ".join(text for element in robot.iter() for text in element.attrib.values())
    if macros or "${" in values or "$(" in values:
        raise ValueError(
            f"it is a xacro file. Expand it, with its maker's arguments (xacro {path.name} > "
            "arm.urdf), and give the result as arm.urdf"
        )
    robot.attrib = {"name": robot.get("name") or "arm"}
    colours = {each.get("name"): each for each in robot.findall("material[color]")}
    robot[:] = [*colours.values(), *(each for each in robot if each.tag != "material")]
    return robot


def _end(joint: Element, which: str) -> str:
    if (end := joint.find(which)) is None:
        raise ValueError(f"joint {joint.get('name')} has no {which}")
    return end.attrib["link"]


def _above(robot: Element, link: str) -> list[Element]:
    """The moving joints from the root to a link."""
    carriers, found = {_end(joint, "child"): joint for joint in robot.findall("joint")}, []
    while (joint := carriers.pop(link, None)) is not None:
        found.append(joint)
        link = _end(joint, "parent")
    return [joint for joint in reversed(found) if joint.attrib["type"] != "fixed"]


def _chain(robot: Element, flange: str) -> list[Element]:
    links = [link.attrib["name"] for link in robot.findall("link")]
    if flange not in links:
        raise ValueError(f"it has no link '{flange}' for arm.flange ({', '.join(links)})")
    joints = _above(robot, flange)
    if [joint.get("type") in ("revolute", "continuous") for joint in joints] != [True] * 6:
        found = ", ".join(f"{joint.get('name')} ({joint.get('type')})" for joint in joints)
        raise ValueError(f"six revolute joints must lead to {flange}, not: {found or 'none'}")
    return joints


def _drop_fingers(robot: Element, arm: list[Element]) -> None:
    """What moves beyond the sixth joint is a gripper's, and the cell file describes that."""
    chains = {link: _above(robot, link.attrib["name"]) for link in robot.findall("link")}
    for link, chain in chains.items():
        if others := [joint for joint in chain if joint not in arm]:
            if chain[:6] != arm:
                name = others[0].get("name")
                raise ValueError(f"joint {name} moves, but is not the arm's: make it fixed")
            carriers = [j for j in robot.findall("joint") if _end(j, "child") == link.get("name")]
            robot[:] = [each for each in robot if each not in (link, *carriers)]


def _settle_joint(joint: Element) -> None:
    """A joint without end may make a turn either way. Soft limits count, as they do in MoveIt."""
    if (limit := joint.find("limit")) is None:
        limit = SubElement(joint, "limit")
    lower, upper = float(limit.get("lower", 0)), float(limit.get("upper", 0))
    if joint.get("type") == "continuous":
        lower, upper = -math.tau, math.tau
    for soft in joint.findall("safety_controller"):
        low, high = (float(soft.get(f"soft_{end}_limit", 0)) for end in ("lower", "upper"))
        lower, upper = (max(lower, low), min(upper, high)) if low < high else (lower, upper)
        joint.remove(soft)
    if not lower < upper:
        raise ValueError(f"joint {joint.get('name')} needs a lower limit below its upper one")
    speed, torque = float(limit.get("velocity", 0)), float(limit.get("effort", 0))
    limit.attrib = {
        "lower": str(max(lower, -4 * math.tau)),  # some write 1e16 for no limit
        "upper": str(min(upper, 4 * math.tau)),
        "velocity": str(speed if speed > 0 else UNRATED_SPEED),
        "effort": str(torque if torque > 0 else UNRATED_TORQUE),
    }
    joint.set("type", "revolute")
