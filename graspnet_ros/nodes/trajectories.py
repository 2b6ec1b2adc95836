"""Between trajectories and trajectory_msgs."""

from collections.abc import Sequence

import numpy as np
from builtin_interfaces.msg import Duration
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.trajectory import Trajectory
from graspnet_ros.nodes.messages import to_header, to_seconds, to_stamp
from graspnet_ros.task.executor import OFF_PATH

LONGEST = 300.0
"""Seconds that a simulated trajectory may last."""
OVERLOAD = 10
"""A simulated servo refuses to accelerate at more than this many times the cell's limit."""
_INSTANT = 1e-6  # s; a shorter first segment would have a wild acceleration


def to_message(trajectory: Trajectory, names: Sequence[str]) -> JointTrajectory:
    """Without a stamp, a controller starts it on arrival. With one, it skips what is past."""
    rows = trajectory.times, trajectory.positions, trajectory.velocities
    points = [
        JointTrajectoryPoint(positions=q, velocities=v, time_from_start=to_stamp(t, Duration))
        for t, q, v in zip(*(each.tolist() for each in rows), strict=True)
    ]
    header = to_header(trajectory.began or 0.0)
    return JointTrajectory(header=header, joint_names=list(names), points=points)


def from_message(message: JointTrajectory, arm: ArmModel, start: Floats, now: float) -> Trajectory:
    """What a simulated arm at `start` can follow. A point without velocities is one of rest."""
    names, points = list(message.joint_names), message.points
    if sorted(names) != sorted(arm.names):
        raise GraspnetError(f"its joints must be {', '.join(arm.names)}")
    if not points or any(len(p.positions) != 6 or len(p.velocities) not in (0, 6) for p in points):
        raise GraspnetError("it needs points, each with a position of every joint")
    order = [names.index(name) for name in arm.names]
    times = np.array([to_seconds(p.time_from_start) for p in points])
    states = np.array([[p.positions, p.velocities or np.zeros(6)] for p in points])[..., order]
    stamp = to_seconds(message.header.stamp)
    elapsed = now - stamp if stamp else 0.0
    if elapsed < 0:
        times, elapsed = times - elapsed, 0.0
    if times[0] > 0:
        times, states = np.r_[0, times], np.r_[[[start, np.zeros(6)]], states]
    if times[0] < 0 or not 0 < times[-1] <= LONGEST or (np.diff(times) <= 0).any():
        raise GraspnetError(f"its times must rise strictly, to at most {LONGEST:g} s")
    if not (np.abs(states) < 1e3).all() or np.abs(states[-1, 1]).max() > 1e-7:
        raise GraspnetError("it must hold only sound numbers, and end at rest")
    for position in (states[:, 0].min(axis=0), states[:, 0].max(axis=0)):
        arm.admit(position)
    trajectory = Trajectory(times, states[:, 0], states[:, 1])
    moments = np.r_[times, times[1:] - np.diff(times) / 100]  # a cubic's is greatest at its ends
    if np.abs(trajectory.spline(moments, 2)).max() > OVERLOAD * arm.acceleration.max():
        raise GraspnetError("it accelerates far harder than the arm can")
    if elapsed + _INSTANT >= trajectory.duration:
        raise GraspnetError("by its stamp, it ends in the past")
    rest = _after(trajectory, elapsed)
    if np.abs(rest.positions[0] - start).max() > OFF_PATH:
        raise GraspnetError("it does not begin where the arm is")
    return rest


def _after(trajectory: Trajectory, elapsed: float) -> Trajectory:
    times = np.r_[elapsed, trajectory.times[trajectory.times > elapsed + _INSTANT]]
    return Trajectory(times - elapsed, trajectory.spline(times), trajectory.spline(times, 1))
