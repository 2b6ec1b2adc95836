"""How fast a curve can be followed: a pass backwards and one forwards, as in TOPP-RA.

The unknowns are the squares x of the speed along the curve, where its steps meet. Within a step x
is linear, and so is each joint's acceleration: what holds at both ends holds all the way.
"""

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.curve import Curve


def speeds_along(curve: Curve, velocity: Floats, acceleration: Floats) -> Floats:
    """From rest to rest, as fast as the joints' limits allow."""
    # Twelve rules a step, each joint's at either end: |after * x1 - before * x0| <= 1.
    slopes, bends = (curve.slopes / acceleration).T, (curve.bends / acceleration).T
    first, last = slopes[:, :-1] / (2 * curve.steps), slopes[:, 1:] / (2 * curve.steps)
    rules = np.abs([[first - bends, last], [first, last + bends]])
    before, after = rules.reshape(2, 12, -1) + 1e-12
    # No speed exceeds what could be held through the steps on both sides, so none is a dead end.
    bent = np.abs(bends).max(axis=0)
    strain = np.square(curve.slopes[1:-1] / velocity).max(axis=1)
    strain = np.maximum(strain, np.maximum(bent[1:], bent[:-1]))
    squares = [0.0, *(1 / strain).tolist(), 0.0]
    braked = _gather(squares[::-1], after[:, ::-1], before[:, ::-1])
    return np.sqrt(_gather(braked[::-1], before, after))


def _gather(caps: list[float], before: Floats, after: Floats) -> list[float]:
    """From rest, gain as much in each step as its rules and the cap at its end allow."""
    squares, x = [0.0], 0.0
    gains, keeps = (1 / after).T, (before / after).T
    for step, cap in enumerate(caps[1:]):
        if x < cap:
            for gain, keep in zip(gains[step].tolist(), keeps[step].tolist(), strict=True):
                if gain + keep * x < cap:  # min() would take twice as long
                    cap = gain + keep * x
        squares.append(x := cap)
    return squares
