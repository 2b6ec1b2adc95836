"""The whole stack on Gazebo Harmonic, through gz_ros2_control and ros_gz_bridge."""

import os

from ament_index_python import get_package_prefix
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import (
    AppendEnvironmentVariable,
    ExecuteProcess,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
)

from graspnet_ros.bringup.actions import Stack, argument, common_arguments
from graspnet_ros.nodes.running import ENVIRONMENT
from graspnet_ros.resources import shipped

DDS_PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE"
"""The bridge needs the nodes' profile, or most of its pictures are lost."""


def start(context: LaunchContext) -> list[Action]:
    stack = Stack(context, "gazebo")
    headless, world = stack.given["headless"] == "true", str(stack.folder / "world.sdf")
    plugins = f"{get_package_prefix('gz_ros2_control')}/lib"
    server = ["gz", "sim", "-s", "-r", *["--headless-rendering"] * headless, world]
    bridge = str(shipped("config/gazebo_bridge.yaml"))
    return [
        SetEnvironmentVariable("GZ_IP", os.environ.get("GZ_IP", "127.0.0.1")),
        SetEnvironmentVariable(DDS_PROFILE, os.environ.get(DDS_PROFILE, ENVIRONMENT[DDS_PROFILE])),
        AppendEnvironmentVariable("GZ_SIM_SYSTEM_PLUGIN_PATH", plugins),
        ExecuteProcess(cmd=server, name="gazebo", output="screen", on_exit=Shutdown()),
        *[ExecuteProcess(cmd=["gz", "sim", "-g"], name="gazebo_window")] * (not headless),
        stack.node("ros_gz_bridge", "parameter_bridge", config_file=bridge),
        stack.controllers(),
        *stack.product(),
    ]


def generate_launch_description() -> LaunchDescription:
    choices = ("false", "true") if os.environ.get("DISPLAY") else ("true", "false")
    return LaunchDescription(
        [
            argument(
                "headless", "Open no window. The default is true without a display.", *choices
            ),
            *common_arguments(),
            OpaqueFunction(function=start),
        ]
    )
