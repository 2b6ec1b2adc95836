"""The robot's URDF, with the changes that Gazebo's physics engine, DART, needs.

Every joint is meant to be driven by velocity commands, as gz_ros2_control drives a position
interface. DART meets such a command with no more than the joint's effort limit, which is what
bounds the grip.
"""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, fromstring, tostring

import pinocchio as pin

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.geometry import transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.collision import CollisionModel
from graspnet_ros.motion.description import FINGERS, PALM
from graspnet_ros.sim.gazebo_fingers import adapt_fingers
from graspnet_ros.sim.gazebo_look import linear
from graspnet_ros.sim.gazebo_things import GRIPPY
from graspnet_ros.sim.gazebo_xml import only, tag

CONTACT_TOPIC = "/contacts"
SPEED_MARGIN = 3
"""On the arm's speed limits: in DART, a joint that reaches its limit no longer slows down. It is
the trajectory check that keeps the arm to its rated speeds."""


def gazebo_description(cell: Cell, extra: Iterable[Element] = (), contacts: bool = False) -> str:
    """The URDF for Gazebo to load, bolted to the world, with `extra` elements added to it.

    With `contacts`, all that the robot touches is published on `CONTACT_TOPIC`.
    """
    arm = ArmModel(cell)
    robot = fromstring(arm.urdf)
    carriers = _gather_collisions(robot)
    for colour in robot.iter("color"):
        *rgb, alpha = map(float, colour.attrib["rgba"].split())
        colour.attrib.update(tag("color", rgba_=[*linear(rgb), alpha]).attrib)
    for limit in robot.findall("joint[@type='revolute']/limit"):
        limit.set("velocity", str(SPEED_MARGIN * float(limit.attrib["velocity"])))
    adapt_fingers(robot, cell.gripper)
    collisions = CollisionModel(arm)
    bolted = {carriers.get(name, name) for name in collisions.pairs.fixed}
    nested = {carriers.get(name, name) for pair in collisions.pairs.nested for name in pair}
    for bit, name in enumerate(sorted({*FINGERS, PALM, *nested})):  # they pass through each other
        apart = tag("surface", tag("contact", collide_bitmask=1 << bit))
        robot.append(tag("gazebo", tag("collision", apart), reference_=name))
    robot.append(tag("gazebo", reference_=f"{PALM}_joint", preserveFixedJoint=True))
    for body in robot.findall("link[collision]"):
        name = body.attrib["name"]
        robot.append(tag("gazebo", reference_=name, mu1=GRIPPY, mu2=GRIPPY))
        if contacts and name not in bolted:  # a base stands on the table
            robot.append(tag("gazebo", _contact_sensor(body), reference_=name))
    robot.append(tag("gazebo", self_collide=True))
    robot.extend([*_bolt(robot), *extra])
    return tostring(robot, encoding="unicode")


def _gather_collisions(robot: Element) -> dict[str, str]:
    """Move a fixed link's solids to the link that it is part of, and return which that is.

    Gazebo would merge the two as well, but under names that the contact sensors do not know.
    """
    links, carriers = {link.attrib["name"]: link for link in robot.findall("link")}, {}
    fixed = {only(j, "child").get("link"): j for j in robot.findall("joint[@type='fixed']")}
    del fixed[PALM]
    for name, link in links.items():
        carrier, carrier_T_link = name, transform()
        while (
            carrier in fixed
            and (parent := only(fixed[carrier], "parent").attrib["link"]) != "world"
        ):
            carrier, carrier_T_link = parent, _origin(fixed[carrier]) @ carrier_T_link
        for solid in link.findall("collision") if carrier != name else ():
            pose, carriers[name] = carrier_T_link @ _origin(solid), carrier
            origin = tag("origin", xyz_=pose[:3, 3], rpy_=pin.rpy.matrixToRpy(pose[:3, :3]))
            links[carrier].append(tag("collision", origin, only(solid, "geometry")))
            link.remove(solid)
    return carriers


def _origin(element: Element) -> Floats:
    given = {key: text for origin in element.findall("origin") for key, text in origin.items()}
    return transform(*(list(map(float, given.get(key, "0 0 0").split())) for key in ("xyz", "rpy")))


def _bolt(robot: Element) -> list[Element]:
    carried = {child.get("link") for child in robot.findall("joint/child")}
    base = next(name for link in robot.findall("link") if (name := link.get("name")) not in carried)
    if base == "world":
        return []
    ends = tag("parent", link_="world"), tag("child", link_=base)
    return [tag("link", name_="world"), tag("joint", *ends, name_="bolt", type_="fixed")]


def _contact_sensor(link: Element) -> Element:
    name, contact = link.attrib["name"], tag("contact", topic=CONTACT_TOPIC)
    for number in range(len(link.findall("collision"))):
        converted = f"{name}_collision_{number}" if number else f"{name}_collision"
        contact.extend(tag("contact", collision=converted))
    return tag("sensor", contact, name_="touch", type_="contact")
