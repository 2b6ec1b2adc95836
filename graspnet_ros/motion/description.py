"""The robot's URDF: the arm's file, with the cell's gripper on its flange."""

from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

from graspnet_ros.cell import Cell
from graspnet_ros.cell.robot import Mount
from graspnet_ros.motion.urdf_file import read_arm

TOOL = "tool"
"""The frame midway between the fingertips: z leaves the flange, the fingers close along x."""
PALM = "palm"
FINGERS = ("finger_left", "finger_right")
FINGER_JOINTS = ("finger_left_joint", "finger_right_joint")
"""Each reads half the opening. Both are driven: Gazebo has no mimic joints."""

_COLOURS = {"gripper_body": "0.13 0.14 0.16 1", "gripper_metal": "0.75 0.76 0.79 1"}


def _solid(geometry: str, x: float, z: float, material: str) -> str:
    shape = f'<origin xyz="{x} 0 {z}"/><geometry>{geometry}</geometry>'
    return f'<visual>{shape}<material name="{material}"/></visual><collision>{shape}</collision>'


def _link(name: str, mass: float, z: float, solids: str) -> str:
    moment = mass * 0.03**2
    return (
        f'<link name="{name}"><inertial><origin xyz="0 0 {z}"/><mass value="{mass}"/>'
        f'<inertia ixx="{moment}" iyy="{moment}" izz="{moment}" ixy="0" ixz="0" iyz="0"/>'
        f"</inertial>{solids}</link>"
    )


def _joint(kind: str, parent: str, child: str, at: Mount, more: str = "") -> str:
    origin = '<origin xyz="{} {} {}" rpy="{} {} {}"/>'.format(*at.position, *at.rpy)
    return (
        f'<joint name="{child}_joint" type="{kind}"><parent link={quoteattr(parent)}/>'
        f'<child link="{child}"/>{origin}{more}</joint>'
    )


def _ahead(z: float) -> Mount:
    return Mount(position=(0, 0, z))


def _gripper(cell: Cell, flange: str) -> str:
    spec = cell.gripper
    along, across, height = spec.palm
    face = spec.length - spec.finger_depth
    neck = face - height
    body = f'<box size="{along} {across} {height}"/>'
    adapter = f'<cylinder radius="{along / 3}" length="{neck}"/>'
    finger = f'<box size="{spec.finger_thickness} {spec.finger_width} {spec.finger_depth}"/>'
    limit = f'lower="0" upper="{spec.opening / 2}" velocity="{spec.speed}" effort="{spec.force}"'
    solids = _solid(adapter, 0, neck / 2, "gripper_metal")
    solids += _solid(body, 0, face - height / 2, "gripper_body")
    parts = [f'<material name="{n}"><color rgba="{c}"/></material>' for n, c in _COLOURS.items()]
    parts += [_joint("fixed", flange, PALM, cell.arm.mount or Mount())]
    parts += [_link(PALM, 0.5, face / 2, solids)]
    parts += [_joint("fixed", PALM, TOOL, _ahead(spec.length)), f'<link name="{TOOL}"/>']
    for name, side in zip(FINGERS, (1, -1), strict=True):
        middle = spec.finger_depth / 2
        pad = _solid(finger, side * spec.finger_thickness / 2, middle, "gripper_metal")
        drive = f'<axis xyz="{side} 0 0"/><limit {limit}/>'
        parts += [_joint("prismatic", PALM, name, _ahead(face), drive)]
        parts += [_link(name, 0.05, middle, pad)]
    return "".join(parts)


def robot_description(cell: Cell) -> str:
    """The URDF text that planners, simulators and robot_state_publisher all load."""
    ours = {PALM, TOOL, *FINGERS, *_COLOURS, "camera_optical_frame", "camera_mount", "bolt"}
    robot, flange = read_arm(cell.arm, ours | {f"{name}_joint" for name in (PALM, TOOL, *FINGERS)})
    robot.extend(ElementTree.fromstring(f"<robot>{_gripper(cell, flange)}</robot>"))
    return ElementTree.tostring(robot, encoding="unicode")
