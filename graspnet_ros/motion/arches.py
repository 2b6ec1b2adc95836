"""Ways over what stands on a table: smooth curves that leave and arrive from above."""

from collections.abc import Iterator

import numpy as np
from scipy.special import comb

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.arm import ArmModel

SHAPES = ((0.08, 0.1, 1.0), (0.12, -0.1, 0.9), (0.06, 0.0, 0.7), (0.3, 0.0, 1.0))
"""Where a curve's two control points lie, in the order of trial: how far over what is in the way,
in metres; what share of the way each leans towards the other end; and at what share of its end's
distance from the first joint's axis. The first is the quickest to follow."""
CLEARANCES = (0.12, 0.28)
"""Over the higher end, of the last resort, which goes straight up, across and straight down."""
_DRAWN_IN = (1.0, 0.9, 0.8, 0.65)
_SHARES = np.linspace(0, 1, 11)[:, None]
_BEZIER = comb(3, range(4)) * _SHARES ** np.arange(4) * (1 - _SHARES) ** np.arange(3, -1, -1)


def arches(arm: ArmModel, ends: Floats, top: float) -> Iterator[Floats]:
    """Paths between two configurations, to try in order. Only the joints' limits are checked.

    Below the height `top`, the tool has met something on the direct way.
    """
    (start, goal), poses = ends, arm.base_T_tool(ends)
    heights = poses[:, 2, 3]

    def raised(lifts: Floats, reach: float = 1.0) -> list[Floats]:
        """Those of the two ends that the arm can lift so far."""
        each = zip(poses, ends, np.maximum(lifts, 0), strict=True)
        return [q for pose, end, lift in each for q in _above(arm, pose, end, lift, reach)]

    for rise, lean, reach in SHAPES:
        if len(over := raised(top + rise - heights, reach)) == 2:
            shift = lean * (goal - start)
            controls = np.array([start, over[0] + shift, over[1] - shift, goal])
            yield _BEZIER @ np.minimum(np.maximum(controls, arm.lower), arm.upper)
    for rise in CLEARANCES:
        lifts = heights.max() + rise - heights
        if len(halfway := raised(lifts / 2)) == len(over := raised(lifts)) == 2:
            yield np.array([start, halfway[0], *over, halfway[1], goal])


def _above(arm: ArmModel, pose: Floats, near: Floats, lift: float, reach: float) -> Floats:
    """One configuration, or none. An arm that is stretched out must draw in to get higher."""
    higher, axis = pose.copy(), arm.origins[0, :2]
    higher[2, 3] += lift
    for share in _DRAWN_IN:
        higher[:2, 3] = axis + reach * share * (pose[:2, 3] - axis)
        if len(answers := arm.solve(higher, near)):
            break
    return answers[:1]
