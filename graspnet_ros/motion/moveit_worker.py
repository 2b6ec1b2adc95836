"""Answers `MoveItProcess`. It runs as a script on ROS's own Python, and imports nothing of ours."""

import json
import os
import socket
import sys
import time
import traceback
from itertools import accumulate
from typing import Any, TextIO

try:
    from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion
    from moveit.core.planning_scene import PlanningScene
    from moveit.core.robot_state import RobotState
    from moveit.planning import MoveItPy, PlanRequestParameters
    from moveit_msgs.msg import AttachedCollisionObject, CollisionObject, MoveItErrorCodes
    from shape_msgs.msg import SolidPrimitive
except ModuleNotFoundError:
    os.write(0, b'{"missing": true}\n')
    raise

GROUP = "arm"
Message = dict[str, Any]


def _pose(numbers: list[float]) -> Pose:
    x, y, z, qx, qy, qz, qw = numbers
    return Pose(position=Point(x=x, y=y, z=z), orientation=Quaternion(x=qx, y=qy, z=qz, w=qw))


def _solid(name: str, frame: str, box: Message) -> CollisionObject:
    solid = CollisionObject(id=name, operation=CollisionObject.ADD, pose=_pose(box["pose"]))
    solid.header.frame_id = frame
    solid.primitives = [SolidPrimitive(type=SolidPrimitive.BOX, dimensions=box["size"])]
    solid.primitive_poses = [Pose()]
    return solid


def _scene(moveit: MoveItPy, question: Message) -> PlanningScene:
    """A new scene for each question, so that nothing is left over from the last."""
    scene = PlanningScene(moveit.get_robot_model())
    scene.remove_all_collision_objects()  # all scenes share the binding's default world
    state = RobotState(moveit.get_robot_model())
    state.set_to_default_values()
    state.joint_positions = question["start"]
    state.update()
    scene.current_state = state
    for number, box in enumerate(question["obstacles"]):
        name = f"{box['name']} {number}"
        scene.apply_collision_object(_solid(name, scene.planning_frame, box))
        for link in question["fixed"]:
            scene.allowed_collision_matrix.set_entry(name, link, True)
    if payload := question["payload"]:
        tool = question["tool"]
        held = AttachedCollisionObject(link_name=tool, touch_links=question["hand"])
        held.object = _solid("payload", tool, payload)
        scene.process_attached_collision_object(held)
    return scene


def _answer(moveit: MoveItPy, question: Message) -> Message:
    scene, arm = _scene(moveit, question), moveit.get_planning_component(GROUP)
    arm.set_start_state(robot_state=scene.current_state)  # a fresh state would drop the payload
    if isinstance(question["goal"], list):
        target = PoseStamped(pose=_pose(question["goal"]))
        target.header.frame_id = scene.planning_frame
        arm.set_goal_state(pose_stamped_msg=target, pose_link=question["tool"])
    else:
        goal = scene.current_state.__copy__()
        goal.joint_positions = question["goal"]
        goal.update()
        # OMPL would spend all of its time on an end that collides.
        if any(scene.is_state_colliding(end, GROUP) for end in (scene.current_state, goal)):
            return {"collides": True}
        arm.set_goal_state(robot_state=goal)
    parameters = PlanRequestParameters(moveit, question["kind"])
    began = time.process_time()
    response = arm.plan(single_plan_parameters=parameters, planning_scene=scene)
    answer: Message = {"seconds": time.process_time() - began}
    if not response:
        return answer | {
            "collides": response.error_code.val == MoveItErrorCodes.INVALID_MOTION_PLAN
        }
    route = response.trajectory
    states = [route[index] for index in range(len(route))]
    answer["path"] = [state.get_joint_group_positions(GROUP).tolist() for state in states]
    if question["timed"]:
        answer["times"] = list(accumulate(route.get_waypoint_durations()))
        answer["velocities"] = [s.get_joint_group_velocities(GROUP).tolist() for s in states]
    return answer


def serve(parameters: str, channel: TextIO) -> None:
    moveit = MoveItPy(
        "moveit", launch_params_filepaths=[parameters], provide_planning_service=False
    )
    try:
        print("{}", file=channel, flush=True)
        while line := channel.readline():
            print(json.dumps(_answer(moveit, json.loads(line))), file=channel, flush=True)
    except Exception:
        traceback.print_exc()
    os._exit(0)  # MoveItPy crashes when it is destroyed


if __name__ == "__main__":
    serve(sys.argv[1], socket.socket(fileno=0).makefile("rw"))
