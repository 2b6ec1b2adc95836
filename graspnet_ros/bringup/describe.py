"""The `describe` executable: writes the files that a launch needs, all derived from the cell."""

import argparse
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import PIL.Image
import yaml

from graspnet_ros.bringup.control import PLUGINS, controller_settings, ros_description
from graspnet_ros.cell import Cell, load_cell
from graspnet_ros.cli.output import at_least
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.nodes.topics import CAMERA_FRAME
from graspnet_ros.sim.gazebo_cameras import Stream
from graspnet_ros.sim.gazebo_world import write_world
from graspnet_ros.sim.gazebo_xml import tag
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.sim.world import Scene

GAZEBO_FRAME_RATE = 10.0
SERVO_GAIN = 0.3
"""The share of a joint's error that is made good in a cycle. The default of 0.1 cuts corners, and 1
shakes the arm, as the controllers' clock comes unevenly over the bridge."""


def describe(cell: Cell, hardware: str, kind: str, seed: int, folder: Path) -> None:
    arm, controllers = ArmModel(cell), folder.resolve() / "controllers.yaml"
    if hardware == "external" and (problem := cell.camera.calibration_problem):
        raise GraspnetError(f"hardware:=external moves a real arm, but {problem}")
    urdf = ros_description(cell, arm, hardware)
    (folder / "description.urdf").write_text(urdf, encoding="utf-8")
    if hardware not in PLUGINS:
        return
    controllers.write_text(yaml.safe_dump(controller_settings(arm)), encoding="utf-8")
    scene = random_scene(cell, DIFFICULTIES[kind], np.random.default_rng(seed))
    if hardware == "gazebo":
        plugin = tag(
            "plugin",
            filename_="gz_ros2_control-system",
            name_="gz_ros2_control::GazeboSimROS2ControlPlugin",
            parameters=controllers,
            position_proportional_gain=SERVO_GAIN,
        )
        stream = Stream(GAZEBO_FRAME_RATE, CAMERA_FRAME)
        write_world(cell, scene, folder, stream, [tag("gazebo", plugin)])
    else:
        _photograph(cell, scene, folder)


def _photograph(cell: Cell, scene: Scene, folder: Path) -> None:
    (folder / "camera").mkdir()
    with closing(MujocoSim(cell)) as sim:
        PIL.Image.fromarray(sim.load(scene)).save(folder / "empty.png")
        PIL.Image.fromarray(sim.frame().image).save(folder / "camera" / "still.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hardware", choices=["mujoco", "external", *PLUGINS])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cell", default="")
    parser.add_argument("--scene", choices=list(DIFFICULTIES), default="standard")
    parser.add_argument("--seed", type=at_least(0), default=0)
    args = parser.parse_args()
    try:
        cell = load_cell(Path(args.cell).expanduser() if args.cell else None)
        describe(cell, args.hardware, args.scene, args.seed, args.folder)
    except GraspnetError as error:
        sys.exit(str(error))
