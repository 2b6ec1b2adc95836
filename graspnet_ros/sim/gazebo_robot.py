"""The robot's URDF, with the changes that Gazebo's physics engine, DART, needs.

Every joint is meant to be driven by velocity commands, as gz_ros2_control drives a position
interface. DART meets such a command with no more than the joint's effort limit, which is what
bounds the grip.
"""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, fromstring, tostring

from graspnet_ros.cell import Cell
from graspnet_ros.motion.description import robot_description
from graspnet_ros.sim.gazebo_fingers import adapt_fingers
from graspnet_ros.sim.gazebo_look import linear
from graspnet_ros.sim.gazebo_things import GRIPPY
from graspnet_ros.sim.gazebo_xml import tag

CONTACT_TOPIC = "/contacts"
SPEED_MARGIN = 3
"""On the arm's speed limits: in DART, a joint that reaches its limit no longer slows down. It is
the trajectory check that keeps the arm to its rated speeds."""


def gazebo_description(cell: Cell, extra: Iterable[Element] = (), contacts: bool = False) -> str:
    """The URDF for Gazebo to load, bolted to the world, with `extra` elements added to it.

    With `contacts`, all that the robot touches is published on `CONTACT_TOPIC`.
    """
    robot = fromstring(robot_description(cell))
    for colour in robot.iter("color"):
        *rgb, alpha = map(float, colour.attrib["rgba"].split())
        colour.attrib.update(tag("color", rgba_=[*linear(rgb), alpha]).attrib)
    for limit in robot.findall("joint[@type='revolute']/limit"):
        limit.set("velocity", str(SPEED_MARGIN * float(limit.attrib["velocity"])))
    adapt_fingers(robot, cell.gripper)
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


def _bolt(robot: Element) -> list[Element]:
    carried = {child.get("link") for child in robot.findall("joint/child")}
    base = next(name for link in robot.findall("link") if (name := link.get("name")) not in carried)
    if base == "world":
        return []
    ends = tag("parent", link_="world"), tag("child", link_=base)
    return [tag("link", name_="world"), tag("joint", *ends, name_="bolt", type_="fixed")]


def _contact_sensor(link: Element) -> Element:
    name, contact = link.attrib["name"], tag("contact", topic=CONTACT_TOPIC)
    for number, collision in enumerate(link.findall("collision")):
        collision.attrib.pop("name", None)
        converted = f"{name}_collision_{number}" if number else f"{name}_collision"
        contact.extend(tag("contact", collision=converted))
    return tag("sensor", contact, name_="touch", type_="contact")
