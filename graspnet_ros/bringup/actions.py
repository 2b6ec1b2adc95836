"""The arguments and processes that both launch files share.

`ros2 launch` runs on ROS's own Python, which has none of this project's libraries. So whatever is
derived from the cell file is written by the `describe` executable, and only read here.
"""

import atexit
import importlib.util
import shutil
import subprocess
import tempfile
from pathlib import Path

from launch import Action, LaunchContext
from launch.actions import DeclareLaunchArgument, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import ExecutableInPackage

from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.moveit_process import MISSING
from graspnet_ros.resources import shipped

PACKAGE = "graspnet_ros"
GRASP_TYPES = "grasp_types"
"""The one shipped model that does not name objects."""


def argument(name: str, meaning: str, *values: str) -> DeclareLaunchArgument:
    """The first value is the default. If there are several, no other is taken."""
    choices = list(values) if len(values) > 1 else None
    return DeclareLaunchArgument(
        name, default_value=values[0], description=meaning, choices=choices
    )


def common_arguments() -> list[Action]:
    models = sorted({path.stem for path in shipped("models").glob("*.safetensors")} - {GRASP_TYPES})
    return [
        argument("planner", "What finds the arm's paths.", "moveit", "builtin"),
        DeclareLaunchArgument(
            "recognizer", default_value="dbn", description="A shipped model.", choices=models
        ),
        argument("model", "A model file of your own, in place of a shipped one.", ""),
        argument("cell", "A cell file of your own.", ""),
        argument("background", "A picture of the empty table, for the detector.", ""),
        argument("scene", "The kind of simulated scene.", "standard", "hard"),
        argument("seed", "The number of the simulated scene.", "0"),
        argument("gui", "Serve the web page, from which objects are fetched.", "false", "true"),
        argument(
            "gui_host", "Where it listens. Beyond this machine it needs a token.", "127.0.0.1"
        ),
        argument("gui_port", "The page's port.", "8765"),
        argument("rviz", "Show arm, image and objects in RViz.", "false", "true"),
    ]


class Stack:
    """One launch: its arguments, and the files that describe its cell."""

    def __init__(self, context: LaunchContext, hardware: str) -> None:
        self.given: dict[str, str] = context.launch_configurations
        self.external, self.simulated = hardware == "external", hardware in ("mujoco", "gazebo")
        if self.given["planner"] == "moveit" and not importlib.util.find_spec("moveit"):
            raise GraspnetError(MISSING)
        self.folder = Path(tempfile.mkdtemp(prefix="graspnet_launch_"))
        atexit.register(shutil.rmtree, self.folder)
        command = [ExecutableInPackage("describe", PACKAGE).perform(context), hardware]
        command += [f"--{key}={self.given[key]}" for key in ("cell", "scene", "seed")]
        done = subprocess.run([*command, self.folder], stderr=subprocess.PIPE, text=True)
        if done.returncode:
            raise GraspnetError(done.stderr.strip())

    def node(
        self,
        package: str,
        executable: str,
        *arguments: str,
        then: list[Action] | None = None,
        **values: str,
    ) -> Node:
        """A node on the launch's clock. Its end ends the launch, unless `then` is given."""
        typed = {key: ParameterValue(value, value_type=str) for key, value in values.items()}
        return Node(
            package=package,
            executable=executable,
            arguments=list(arguments),
            parameters=[{"use_sim_time": self.simulated, **typed}],
            output="screen",
            on_exit=Shutdown(reason=f"{executable} ended") if then is None else then or None,
        )

    def own(self, executable: str, **values: str) -> Node:
        return self.node(PACKAGE, executable, then=None, cell=self.given["cell"], **values)

    def product(self, speed: str = "", **detector: str) -> list[Action]:
        """All that is the same on any hardware."""
        given = self.given
        model = given["model"] or str(shipped(f"models/{given['recognizer']}.safetensors"))
        urdf = (self.folder / "description.urdf").read_text(encoding="utf-8")
        if given["background"]:
            detector["background"] = given["background"]
        # A real driver has a description of its own, from which its ros2_control loads.
        apart = ["--ros-args", "-r", "robot_description:=cell_description"] * self.external
        pace = {"speed": speed} if speed else {}
        kind = "external" if self.external else "simulated"
        named = (*apart, "-r", "__node:=cell_state_publisher") if apart else ()
        frames = ("robot_state_publisher", "robot_state_publisher", *named)
        actions = [
            self.node(*frames, then=None, robot_description=urdf),
            self.own("detector", **detector),
            self.own("recognizer", model=model),
            self.node(
                PACKAGE,
                "recognizer",
                *("--ros-args", "-r", "__node:=grasp_recognizer"),
                then=[],
                cell=given["cell"],
                model=str(shipped(f"models/{GRASP_TYPES}.safetensors")),
            ),
            self.own("pick_place", planner=given["planner"], hardware=kind, **pace),
        ]
        if given["gui"] == "true":
            page = {"host": given["gui_host"], "port": given["gui_port"], "model": model}
            actions.append(self.node(PACKAGE, "gui", then=[], cell=given["cell"], **page))
        if given["rviz"] == "true":
            view = str(shipped("config/cell.rviz"))
            actions.append(self.node("rviz2", "rviz2", "-d", view, *apart, then=[]))
        return actions

    def controllers(self) -> Node:
        """Starts ros2_control's stock controllers and the gripper, one after another."""
        wait = ("--controller-manager-timeout", "120")
        settings = ("--param-file", str(self.folder / "controllers.yaml"), "--switch-timeout", "60")
        steps = (
            ("spawner", "arm_controller", *settings),
            ("hardware_spawner", "gripper", "--activate"),
            ("spawner", "joint_state_broadcaster", "gripper_controller", *settings),
        )
        then: list[Action] = []
        for step in reversed(steps):
            then = [self.node("controller_manager", *step, *wait, then=then)]
        return then[0]
