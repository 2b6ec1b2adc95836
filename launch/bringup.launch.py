"""The whole stack on MuJoCo, on ros2_control's mock hardware, or on your own drivers."""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction

from graspnet_ros.bringup.actions import Stack, argument, common_arguments
from graspnet_ros.errors import GraspnetError


def start(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    hardware, camera = given["hardware"], given["camera"]
    if hardware == "external" and not given["cell"]:
        raise GraspnetError("hardware:=external moves a real arm: give its cell file as cell:=FILE")
    stack, detector, actions = Stack(context, hardware), {}, []
    if hardware == "mujoco":
        actions.append(stack.own("mujoco", scene=given["scene"], seed=given["seed"]))
    else:
        if hardware == "mock":
            settings = ("--ros-args", "--params-file", str(stack.folder / "controllers.yaml"))
            actions += [stack.node("controller_manager", "ros2_control_node", *settings)]
            actions += [stack.controllers()]
            if not camera:
                camera = str(stack.folder / "camera")
                detector = {"background": str(stack.folder / "empty.png"), "still": "true"}
        if camera:
            actions.append(stack.own("camera", source=camera))
    return actions + stack.product(given["speed"], **detector)


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            argument(
                "hardware",
                "What serves the arm's and the gripper's actions. Only `external`, your own "
                "drivers, moves a real arm.",
                *("mujoco", "mock", "external"),
            ),
            argument(
                "camera",
                "A device number, video file or folder of pictures. Without it, `mock` sees a "
                "still of the simulated scene, and `external` needs your own camera driver.",
                "",
            ),
            argument("speed", "Share of the cell's pace. Default: 0.1 if external, else 1.", ""),
            *common_arguments(),
            OpaqueFunction(function=start),
        ]
    )
