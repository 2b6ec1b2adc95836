"""The robot's URDF, with the changes that Gazebo's physics engine, DART, needs.

Every joint is meant to be driven by velocity commands, as gz_ros2_control drives a position
interface. DART meets such a command with no more than the joint's effort limit, which is what
bounds the grip.
"""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, fromstring, tostring

from graspnet_ros.cell import Cell, GripperSpec
from graspnet_ros.motion.description import FINGER_JOINTS, FINGERS, robot_description
from graspnet_ros.sim.gazebo_look import linear
from graspnet_ros.sim.gazebo_things import GRIPPY
from graspnet_ros.sim.gazebo_xml import tag

CONTACT_TOPIC = "/contacts"

LIMIT_MARGIN = 0.002
"""Of a finger's travel, at either end: in DART, a driven joint that reaches a limit stays there."""
GEAR_FRICTION = 0.1
"""The share of the gripper's force that each finger's drive loses. Nothing couples the fingers, so
without it they and their load would slide sideways together whenever the arm accelerates."""
RIDGE, GROOVE = 0.2, 0.001
"""A finger touches with a ridge along each edge, of that share of its width, around a groove of
that depth. DART has no friction about a contact's normal: held at one point, a rod would swing."""


def gazebo_description(cell: Cell, extra: Iterable[Element] = (), contacts: bool = False) -> str:
    """The URDF for Gazebo to load, bolted to the world, with `extra` elements added to it.

    With `contacts`, all that the robot touches is published on `CONTACT_TOPIC`.
    """
    robot = fromstring(robot_description(cell))
    for colour in robot.iter("color"):
        *rgb, alpha = map(float, colour.attrib["rgba"].split())
        colour.attrib.update(tag("color", rgba_=[*linear(rgb), alpha]).attrib)
    for side, (link, joint) in enumerate(zip(FINGERS, FINGER_JOINTS, strict=True)):
        _add_ridges(_find(robot, f"link[@name='{link}']"), cell.gripper)
        _adapt_drive(_find(robot, f"joint[@name='{joint}']"), cell.gripper)
        apart = tag("surface", tag("contact", collide_bitmask=1 << side))  # from the other finger
        robot.append(tag("gazebo", tag("collision", apart), reference_=link))
    for body in robot.findall("link[collision]"):
        name = body.attrib["name"]
        robot.append(tag("gazebo", reference_=name, mu1=GRIPPY, mu2=GRIPPY))
        for fixed in robot.findall(f"joint[@type='fixed']/child[@link='{name}']/.."):
            if body.find("inertial") is not None:  # so that the link keeps its name
                robot.append(tag("gazebo", reference_=fixed.get("name"), preserveFixedJoint=True))
        if contacts:
            robot.append(tag("gazebo", _contact_sensor(body), reference_=name))
    robot.append(tag("gazebo", self_collide=True))
    robot.extend([*_bolt(robot), *extra])
    return tostring(robot, encoding="unicode")


def finger_effort(force: float, spec: GripperSpec) -> float:
    """The effort limit with which a finger presses no harder than `force`, friction included."""
    friction = GEAR_FRICTION * spec.force
    return max(min(force, spec.force) - friction, 1.5 * friction)


def _find(parent: Element, path: str) -> Element:
    (found,) = parent.findall(path)
    return found


def _bolt(robot: Element) -> list[Element]:
    carried = {child.get("link") for child in robot.findall("joint/child")}
    base = next(name for link in robot.findall("link") if (name := link.get("name")) not in carried)
    if base == "world":
        return []
    ends = tag("parent", link_="world"), tag("child", link_=base)
    return [tag("link", name_="world"), tag("joint", *ends, name_="bolt", type_="fixed")]


def _adapt_drive(joint: Element, spec: GripperSpec) -> None:
    _find(joint, "limit").attrib.update(
        lower=str(-LIMIT_MARGIN),
        upper=str(spec.opening / 2 + LIMIT_MARGIN),
        effort=str(finger_effort(spec.force, spec)),
    )
    joint.append(tag("dynamics", friction_=GEAR_FRICTION * spec.force))


def _add_ridges(finger: Element, spec: GripperSpec) -> None:
    """Split the finger's box into three that fill the same outline."""
    pad = _find(finger, "collision")
    finger.remove(pad)
    x, _, z = map(float, _find(pad, "origin").attrib["xyz"].split())
    ridge, thickness = RIDGE * spec.finger_width, spec.finger_thickness
    edge, groove = (spec.finger_width - ridge) / 2, min(GROOVE, thickness / 2)
    for center, size in (
        ((x, -edge), (thickness, ridge)),
        ((x, edge), (thickness, ridge)),
        ((x * (1 + groove / thickness), 0), (thickness - groove, spec.finger_width - 2 * ridge)),
    ):
        box = tag("geometry", tag("box", size_=(*size, spec.finger_depth)))
        finger.append(tag("collision", tag("origin", xyz_=(*center, z)), box))


def _contact_sensor(link: Element) -> Element:
    name, contact = link.attrib["name"], tag("contact", topic=CONTACT_TOPIC)
    for number, collision in enumerate(link.findall("collision")):
        collision.attrib.pop("name", None)
        converted = f"{name}_collision_{number}" if number else f"{name}_collision"
        contact.extend(tag("contact", collision=converted))
    return tag("sensor", contact, name_="touch", type_="contact")
