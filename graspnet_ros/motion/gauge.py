"""The second pass of the collision check: distances between two solids, by Coal.

Solids that are some way apart stay clear until the joints between them have turned enough to use
up that distance. Throughout, `levers` are those of the outer solid `b`, as seen from `a`.
"""

from bisect import bisect_right
from collections import deque

import coal
import numpy as np
import pinocchio as pin

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.solids import Solid
from graspnet_ros.motion.sweep import Sweep

MARGIN = 0.001
"""Nearer than this counts as touching. Where solids are not known to be further apart, they move no
further than this between two looks, so at least half of it is kept all the way."""
_LOOKS = 4000
"""The most that are spent on proving that a pair never meets."""


class Gauge:
    def __init__(self, arm: ArmModel) -> None:
        self._arm, self._data = arm, arm.model.createData()
        self._joints = list(self._data.oMi)  # views, which forward kinematics fills
        self._request, self._result = coal.DistanceRequest(), coal.DistanceResult()
        self._request.enable_signed_distance = False

    def distance(self, a: Solid, b: Solid, q: Floats) -> float:
        """`q` has eight values, as Pinocchio takes it; the fingers' two do not matter."""
        pin.forwardKinematics(self._arm.model, self._data, q)
        at_a = self._joints[a.joint] * a.joint_T_shape if a.joint else a.joint_T_shape
        at_b = self._joints[b.joint] * b.joint_T_shape
        self._result.clear()
        return float(coal.distance(a.shape, at_a, b.shape, at_b, self._request, self._result))

    def meet(
        self, a: Solid, b: Solid, levers: Floats, sweep: Sweep, gaps: list[float], room: float
    ) -> bool:
        """Whether they touch in a stretch where the gap that is known of them is too small.

        In all but the first and the last stretch, `room` is added to the margin.
        """
        run, bounds = (sweep.turned @ levers).tolist(), (sweep.bounds @ levers).tolist()

        def spare(stretch: int, at: float) -> float:
            corner = bisect_right(run, at, hi=len(run) - 1) - 1
            share = (at - run[corner]) / (run[corner + 1] - run[corner] or 1.0)
            q = sweep.corners[corner] + share * sweep.steps[corner]
            return self.distance(a, b, q) - MARGIN - room * (0 < stretch < len(gaps) - 1)

        worst = gaps.index(min(gaps))  # where a hit is likeliest
        if not spare(worst, (bounds[worst] + bounds[worst + 1]) / 2) >= 0:
            return True
        at = clear_to = -1.0
        for stretch, gap in enumerate(gaps):
            while gap < MARGIN and clear_to < bounds[stretch + 1]:
                at = min(max(bounds[stretch], clear_to, at + MARGIN), bounds[stretch + 1])
                if not (ahead := spare(stretch, at)) >= 0:
                    return True
                clear_to = at + ahead
        return False

    def never_meet(self, a: Solid, b: Solid, levers: Floats) -> bool:
        """Whether they are proven to keep the margin anywhere within the joints' limits.

        The joints' ranges are halved until the distance in the middle of each part covers it.
        """
        lower, upper, levers = np.pad([self._arm.lower, self._arm.upper, levers], ((0, 0), (0, 2)))
        parts = deque([((upper + lower) / 2, np.minimum((upper - lower) / 2, np.pi))])
        for _ in range(_LOOKS):
            middle, halves = parts.popleft()
            if not (spare := self.distance(a, b, middle) - MARGIN) >= 0:
                break
            if spare < levers @ halves:
                shift, joint = np.zeros(8), (levers * halves).argmax()
                shift[joint] = halves[joint] / 2
                parts += (middle - shift, halves - shift), (middle + shift, halves - shift)
            if not parts:
                return True
        return False
