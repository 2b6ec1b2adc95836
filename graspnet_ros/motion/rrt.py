"""RRT-Connect, by roboplan: for what no simple way gets round."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from roboplan import core, rrt

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.collision import CollisionModel
from graspnet_ros.motion.description import TOOL
from graspnet_ros.motion.surroundings import Surroundings

GROUP = "arm"
SEARCH_SECONDS = 0.5
_CHECK_STEP = 0.005  # rad


def search_scene(
    arm: ArmModel, collisions: CollisionModel, around: Surroundings, padding: float
) -> core.Scene:
    """The robot among obstacles that have grown by `padding`."""
    scene = core.Scene(GROUP, core.loadUrdfSceneDescriptionFromXml(arm.urdf))
    scene.addGroup(GROUP, arm.names)
    boxes = {f"obstacle {n}": ("universe", box) for n, box in enumerate(around.obstacles)}
    allowed = [*collisions.pairs.may_touch, *combinations([*boxes, *collisions.pairs.fixed], 2)]
    if (held := around.payload) is not None:
        # roboplan places a solid relative to its frame's joint, not to the frame itself.
        joint_T_tool = arm.model.frames[arm.model.getFrameId(TOOL)].placement.homogeneous
        boxes["payload"] = (arm.names[-1], replace(held, pose=joint_T_tool @ held.pose))
        allowed += [("payload", link) for link in collisions.pairs.hand]
    for name, (frame, box) in boxes.items():
        solid = core.Box(*(box.size + 2 * padding * (name != "payload")))
        scene.addBoxGeometry(name, frame, solid, np.asfortranarray(box.pose), np.ones(4))
    scene.setCollisions(allowed, False)
    scene.setJointPositions(np.r_[arm.home, around.opening / 2, around.opening / 2])
    return scene


def connect(scene: core.Scene, arm: ArmModel, start: Floats, goal: Floats) -> Floats | None:
    """A short path, if one is found in time."""
    options = rrt.RRTOptions(
        GROUP,
        max_nodes=10_000,
        max_connection_distance=0.5,
        collision_check_step_size=_CHECK_STEP,
        max_planning_time=SEARCH_SECONDS,
        rrt_connect=True,
    )
    search = rrt.RRT(scene, options)
    search.setRngSeed(0)
    first, last = (core.JointConfiguration(arm.names, q) for q in (start, goal))
    try:
        path = search.plan(first, last)
    except RuntimeError:
        return None
    shorten = core.PathShortcutter(scene, core.PathShortcuttingOptions(GROUP, _CHECK_STEP))
    return np.array(shorten.shortcut(path).positions)
