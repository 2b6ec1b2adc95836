"""The cell and a scene as a Gazebo world, for Harmonic and Jetty alike. It needs no Gazebo."""

from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element

from graspnet_ros.cell import Cell
from graspnet_ros.sim.gazebo_cameras import Stream, bystander_camera, overhead_camera
from graspnet_ros.sim.gazebo_look import AMBIENT_COLOUR, lights
from graspnet_ros.sim.gazebo_robot import gazebo_description
from graspnet_ros.sim.gazebo_things import furniture_models, item_model
from graspnet_ros.sim.gazebo_xml import document, tag
from graspnet_ros.sim.world import Scene

WORLD, ROBOT = "cell", "robot"
TIMESTEP = 0.002


def write_world(
    cell: Cell, scene: Scene, folder: Path, stream: Stream, robot_extra: Iterable[Element] = ()
) -> Path:
    """Write a world that runs in real time with a streaming camera. Returns the file for `gz sim`.

    The robot is included from `folder`/robot.urdf, which has all the `<gazebo>` tags that it needs,
    and no controller: `robot_extra` is added to it, for a controller's plugin. All joints start at
    zero, unless that plugin sets them. robot_state_publisher should load the plain description.
    The camera publishes /camera/image_raw and /camera/camera_info.
    """
    content = [
        _system("scene-broadcaster", "SceneBroadcaster"),
        overhead_camera(cell, scene, stream),
        *lights(cell, scene.lighting),
        *furniture_models(cell, scene, folder),
        *map(item_model, scene.placements),
    ]
    return _write(folder, gazebo_description(cell, robot_extra), 1, content)


def write_stage(cell: Cell, scene: Scene, folder: Path) -> Path:
    """Write the same world for a driver that steps it and spawns its lights, furniture and items.

    It runs as fast as it can, senses the robot's contacts, and renders only when triggered.
    """
    content = [
        _system("contact", "Contact"),
        overhead_camera(cell, scene),
        bystander_camera(),
    ]
    return _write(folder, gazebo_description(cell, contacts=True), 0, content)


def _system(file: str, name: str, **settings: object) -> Element:
    library, plugin = f"gz-sim-{file}-system", f"gz::sim::systems::{name}"
    return tag("plugin", filename_=library, name_=plugin, **settings)


def _write(folder: Path, urdf: str, pace: float, content: list[Element]) -> Path:
    robot, path = folder.resolve() / "robot.urdf", folder.resolve() / "world.sdf"
    world = tag(
        "world",
        tag("physics", name_="dart", type_="dart", max_step_size=TIMESTEP, real_time_factor=pace),
        _system("physics", "Physics"),
        _system("user-commands", "UserCommands"),
        _system("sensors", "Sensors", render_engine="ogre2"),
        tag("scene", ambient=AMBIENT_COLOUR, background=(0.08, 0.1, 0.14, 1), grid=False),
        tag("include", uri=robot, name=ROBOT),
        *content,
        name_=WORLD,
    )
    robot.write_text(urdf, encoding="utf-8")
    path.write_text(document(world), encoding="utf-8")
    return path
