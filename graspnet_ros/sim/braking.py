"""How a simulated arm stops."""

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.trajectory import Trajectory


def braking(position: Floats, velocity: Floats, acceleration: float) -> Trajectory:
    """A stop along a straight line in joint space; the fastest joint slows at `acceleration`."""
    duration = max(float(np.abs(velocity).max()) / acceleration, 1e-6)
    return Trajectory(
        np.array([0, duration]),
        np.array([position, position + velocity * duration / 2]),
        np.array([velocity, np.zeros_like(velocity)]),
    )
