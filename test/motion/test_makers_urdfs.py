"""URDFs as makers ship them give the same arm as a clean one, or a message that names the cause."""

import re
from contextlib import closing

import numpy as np
import pinocchio as pin
import pytest
import trimesh
from other_arms import VS060, cell_with

from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.collision import CollisionModel
from graspnet_ros.motion.description import robot_description
from graspnet_ros.motion.moves import Mover, downward
from graspnet_ros.motion.planners import make_planner
from graspnet_ros.motion.surroundings import Box, Surroundings, fixtures
from graspnet_ros.sim.gazebo_robot import gazebo_description
from graspnet_ros.sim.mujoco_robot import robot_spec

UPPER_ARM = '<box size="0.112 0.194 0.417"/>'
END = "</robot>"
WORLD = """<link name="world"/>
    <joint name="bolt" type="fixed"><parent link="world"/><child link="base_link"/></joint>"""
PLUMBING = """<ros2_control name="arm" type="system"><joint name="joint_1"/></ros2_control>
    <gazebo><plugin name="p"><parameters>$(find maker)/c.yaml</parameters></plugin></gazebo>
    <transmission name="t"><joint name="joint_1"/></transmission>"""
JAW = """<link name="jaw"/><link name="pad"/>
    <joint name="jaw" type="continuous"><parent link="J6"/><child link="jaw"/></joint>
    <joint name="pad" type="fixed"><parent link="jaw"/><child link="pad"/></joint>"""


def assert_same_arm(cell, arm):
    other = ArmModel(cell)
    assert other.names == arm.names and other.analytic
    np.testing.assert_allclose(other.base_T_tool(arm.home), arm.base_T_tool(arm.home), atol=1e-9)
    hulls = [CollisionModel(each).hulls(arm.home, 0.04) for each in (other, arm)]
    np.testing.assert_allclose(*hulls, atol=1e-5)
    assert robot_spec(cell).compile().nq == 8


@pytest.mark.parametrize(
    "urdf",
    [
        VS060.replace(END, WORLD + END),
        VS060.replace(END, PLUMBING + END),
        VS060.replace(END, JAW + END),
        VS060.replace("<limit ", '<limit drake:acceleration="2.5" '),
        VS060.replace('"joint_6" type="revolute"', '"joint_6" type="continuous"'),
        re.sub("<inertial>.*</inertial>", "", VS060),
        re.sub(r'(mass value|i[xyz]{2})="[^"]*"', r'\1="0"', VS060),
        VS060.replace('"J5"', '"palm"').replace('"J4"', '"table"').replace('"J3"', '"tool"'),
        VS060.replace(END, '<material name="shell"><color rgba="1 0 0 1"/></material>' + END),
        VS060.replace("\n", "\r\n").encode("utf-8-sig"),
        VS060.encode("utf-16"),
        "\n" + VS060,
    ],
    ids=range(12),
)
def test_what_does_not_matter_changes_nothing(tmp_path, arm, urdf):
    assert_same_arm(cell_with(tmp_path, urdf), arm)


def meshed(folder, address, kind="stl", unit=1.0, more=""):
    """The upper arm's box as a mesh, in a package whose path has spaces and accents."""
    package = folder / "mes bras à moi" / "maker"
    (package / "meshes").mkdir(parents=True)
    content = trimesh.creation.box(np.divide((0.112, 0.194, 0.417), unit)).export(file_type=kind)
    if kind == "dae":
        content = re.sub(rb"<unit [^>]*>", b"", content)
        content = content.replace(b"<up_axis", b'<unit name="mm" meter="%g"/><up_axis' % unit)
    file = package / "meshes" / f"upper.{kind.upper()}"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    mesh = f'<mesh filename="{address.format(file=file, uri=file.as_uri())}" {more}/>'
    urdf = VS060.replace(UPPER_ARM, mesh).replace('<box size="0.08 0.14 0.12"/>', mesh)
    return cell_with(folder, urdf, name=f"{package}/urdf/arm.urdf")


@pytest.mark.parametrize(
    "given",
    [
        ("../meshes/upper.STL",),
        ("..\\meshes\\upper.STL", "stl", 0.001, 'scale="0.001 0.001 0.001"'),
        ("package://maker/meshes/upper.OBJ", "obj"),
        ("package://renamed/meshes/upper.DAE", "dae", 0.001),
        ("file://{file}",),
        ("{uri}",),
    ],
)
def test_a_mesh_is_as_solid_as_the_box_that_it_shows(tmp_path, arm, given):
    assert_same_arm(meshed(tmp_path, *given), arm)


@pytest.mark.parametrize("name", ["builtin", pytest.param("moveit", marks=pytest.mark.fullros)])
def test_each_planner_takes_a_meshed_arm_round_a_wall(tmp_path, name):
    cell = meshed(tmp_path, "package://maker/meshes/upper.DAE", "dae", 0.001)
    mover = Mover(arm := ArmModel(cell))
    wall = Box("wall", np.array([0.25, 0.004, 0.16]), transform((0.38, 0, 0.08)))
    ends = [mover.goal(downward(0.35, y, 0.08, 0), arm.home) for y in (-0.16, 0.16)]
    around = Surroundings((*fixtures(cell), wall), 0.04)
    with closing(make_planner(name, arm)) as planner:
        assert mover.certify(planner.free(*ends, around), around).trajectory


def test_a_link_without_collision_shapes_is_as_solid_as_it_looks(tmp_path):
    arm = ArmModel(cell_with(tmp_path, re.sub("<collision>.*</collision>", "", VS060)))
    pole = Box("pole", np.array([0.01, 1, 0.01]), transform((0, 0, 0.5)))
    assert "J2" in str(CollisionModel(arm).hit(np.zeros((1, 6)), Surroundings((pole,), 0.04)))


def test_links_that_always_overlap_are_not_checked_against_each_other(tmp_path):
    urdf = VS060.replace('<box size="0.07 0.096 0.1"/>', '<box size="0.16 0.096 0.2"/>')
    arm = ArmModel(cell_with(tmp_path, urdf))
    assert ("J4", "J6") in CollisionModel(arm).pairs.nested
    assert not CollisionModel(ArmModel(cell_with(tmp_path, VS060))).pairs.nested


def test_gazebo_gets_a_fixed_link_s_solids_where_they_were(tmp_path):
    camera = """<link name="cam"><collision><origin xyz="0.01 0 0" rpy="0 0.3 0"/>
        <geometry><box size="0.02 0.03 0.04"/></geometry></collision></link>
        <joint name="c" type="fixed"><parent link="J6"/><child link="cam"/>
        <origin xyz="0 0.06 0" rpy="1 0 2"/></joint>"""
    cell = cell_with(tmp_path, VS060.replace(END, WORLD + camera + END))
    found = []
    for urdf in (robot_description(cell), gazebo_description(cell)):
        solids = pin.buildGeomFromUrdfString(pin.buildModelFromXML(urdf), urdf, pin.COLLISION)
        found += [s for s in solids.geometryObjects if s.name in ("cam_0", "J6_1")]
    assert [solid.name for solid in found] == ["cam_0", "J6_1"]
    assert found[0].placement.isApprox(found[1].placement, 1e-7)


def test_limits_are_the_soft_ones_and_an_unrated_joint_is_slow(tmp_path):
    soft = '<safety_controller soft_lower_limit="-2" soft_upper_limit="9" k_velocity="1"/>'
    urdf = VS060.replace('velocity="3.7306413" effort="200"/>', f'velocity="0" effort="0"/>{soft}')
    arm = ArmModel(cell_with(tmp_path, urdf))
    assert (arm.lower[0], arm.upper[0], arm.velocity[0]) == (-2, 2.9670597, 1)


def test_a_flange_that_points_sideways_needs_a_mount(tmp_path, arm):
    flange = """<link name="flange"/><joint name="f" type="fixed"><parent link="J6"/>
        <child link="flange"/><origin rpy="0 -1.570796326795 0"/></joint>"""
    urdf = VS060.replace(END, flange + END)
    with pytest.raises(GraspnetError, match=r"points sideways.*arm\.mount"):
        ArmModel(cell_with(tmp_path, urdf, ("flange: J6", "flange: flange")))
    mount = "flange: flange\n  mount: {rpy: [0, 1.570796326795, 0]}"
    assert_same_arm(cell_with(tmp_path, urdf, ("flange: J6", mount)), arm)


@pytest.mark.parametrize(
    ("urdf", "message"),
    [
        (VS060.replace(END, '<xacro:include filename="a.xacro"/>' + END), "xacro arm.urdf >"),
        (VS060.replace('"0 0 0.305"', '"0 0 ${length}"'), "is a xacro file"),
        (VS060[:2000], "not a URDF"),
        ("", "not a URDF"),
        ("<sdf/>", "begins with <sdf>"),
        (VS060.replace('"joint_3" type="revolute"', '"joint_3" type="prismatic"'), "six revolute"),
        (VS060.replace(END, JAW.replace("J6", "J2") + END), "joint jaw moves"),
        (VS060.replace('lower="-2.1816616" upper="2.7052603"', ""), "joint_3 needs a lower limit"),
        (VS060.replace(UPPER_ARM, '<mesh filename="package://maker/a.stl"/>'), "workspace.*maker"),
        (VS060.replace(UPPER_ARM, '<mesh filename="arm.urdf"/>'), "not an STL, DAE or OBJ"),
        (VS060.replace(UPPER_ARM, "<mesh/>"), "filename"),
        (VS060.replace(UPPER_ARM, '<box size="0,112 0,194 0,417"/>'), "J2"),
        (VS060.replace(UPPER_ARM, '<cone size="1"/>'), "J2"),
        (re.sub("<(visual|collision)>.*", "", VS060), "no shapes"),
    ],
    ids=range(14),
)
def test_what_cannot_be_used_is_named(tmp_path, urdf, message):
    with pytest.raises(GraspnetError, match=message):
        CollisionModel(ArmModel(cell_with(tmp_path, urdf)))


def test_a_mesh_in_millimetres_is_refused(tmp_path):
    with pytest.raises(GraspnetError, match="417 m across"):
        ArmModel(meshed(tmp_path, "../meshes/upper.STL", "stl", 0.001))
