"""Ways over what stands on a table: smooth curves that leave and arrive from above."""

from collections.abc import Iterator

import numpy as np
from scipy.special import comb

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.arm import ArmModel

RISES = (0.08, 0.2)
"""Of a curve's control points above the higher end, in metres. The lowest is the quickest."""
CLEARANCES = (0.12, 0.28)
"""Of the last resort, which goes straight up, across and straight down."""
_DRAWN_IN = (1.0, 0.9, 0.8, 0.65)
_SHARES = np.linspace(0, 1, 6)[:, None]
_BEZIER = comb(3, range(4)) * _SHARES ** np.arange(4) * (1 - _SHARES) ** np.arange(3, -1, -1)


def arches(arm: ArmModel, start: Floats, goal: Floats) -> Iterator[Floats]:
    """Paths to try, in order. Nothing is checked here but the joints' limits."""
    ends = np.array([start, goal])
    poses = arm.base_T_tool(ends)
    below = poses[:, 2, 3].max() - poses[:, 2, 3]

    def raised(rise: float, share: float = 1.0) -> list[Floats]:
        """Both ends, that share of the way up to a common height, if the arm gets there."""
        lifts = zip(poses, ends, share * (below + rise), strict=True)
        return [q for pose, end, lift in lifts for q in _above(arm, pose, end, lift)]

    for rise in RISES:
        if len(over := raised(rise)) == 2:
            yield _BEZIER @ np.array([start, *over, goal])
    for rise in CLEARANCES:
        if len(halfway := raised(rise, 0.5)) == len(over := raised(rise)) == 2:
            yield np.array([start, halfway[0], *over, halfway[1], goal])


def _above(arm: ArmModel, pose: Floats, near: Floats, lift: float) -> Floats:
    """One configuration, or none. An arm that is stretched out must draw in to get higher."""
    higher, axis = pose.copy(), arm.origins[0, :2]
    higher[2, 3] += lift
    for share in _DRAWN_IN:
        higher[:2, 3] = axis + share * (pose[:2, 3] - axis)
        if len(answers := arm.solve(higher, near)):
            break
    return answers[:1]
