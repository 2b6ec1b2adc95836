"""Times, poses and pairs of messages."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from builtin_interfaces.msg import Duration, Time
from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from std_msgs.msg import Header

from graspnet_ros.arrays import Floats
from graspnet_ros.geometry import quaternion
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.topics import PAIRED


def to_seconds(stamp: Time | Duration) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def to_stamp(seconds: float, kind: type = Time) -> Any:
    sec, nanosec = divmod(round(seconds * 1e9), 10**9)
    return kind(sec=sec, nanosec=nanosec)


def to_header(seconds: float, frame: str = "") -> Header:
    return Header(stamp=to_stamp(seconds), frame_id=frame)


def to_vector(values: Floats, kind: type = Vector3) -> Any:
    """Also makes a `Point` or a `Quaternion`."""
    return kind(**dict(zip("xyzw", values.tolist(), strict=False)))


def to_pose(pose: Floats) -> Pose:
    position, rotation = to_vector(pose[:3, 3], Point), to_vector(quaternion(pose), Quaternion)
    return Pose(position=position, orientation=rotation)


def subscribe_together(node: BaseNode, kinds: dict[str, type], use: Callable[..., None]) -> None:
    """Call `use` with one message of each topic, whenever all have one of the same stamp."""
    queues: list[deque[Any]] = [deque(maxlen=30) for _ in kinds]

    def add(own: deque[Any], message: Any) -> None:
        own.appendleft(message)
        stamp = message.header.stamp
        alike = [next((m for m in queue if m.header.stamp == stamp), None) for queue in queues]
        if all(alike):
            for queue, used in zip(queues, alike, strict=True):
                while queue.pop() is not used:  # whatever came before it will find no partner
                    pass
            use(*alike)

    for (topic, kind), queue in zip(kinds.items(), queues, strict=True):
        node.create_subscription(kind, topic, partial(add, queue), PAIRED)
