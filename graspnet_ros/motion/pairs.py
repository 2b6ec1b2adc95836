"""Which of the robot's own solids need no check against each other."""

from itertools import combinations

import numpy as np

from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.description import FINGERS
from graspnet_ros.motion.gauge import MARGIN, Gauge
from graspnet_ros.motion.solids import WRIST, Solid, Solids, seen_from


class Pairs:
    """What follows from the arm alone, whatever stands around it."""

    def __init__(self, arm: ArmModel, solids: Solids) -> None:
        robot, gauge = solids.robot(0.0), Gauge(arm)
        carrier = {solid.name: solid.joint for solid in robot}
        self.fixed = {name for name, joint in carrier.items() if joint == 0}
        """The links that never move, and may touch an obstacle."""
        self.hand = {name for name, joint in carrier.items() if joint >= WRIST - 1}
        """The links that may touch a held object."""

        trials = np.random.default_rng(0).uniform(arm.lower, arm.upper, (12, 6))
        trials = np.pad([arm.home, *trials], ((0, 0), (0, 2)))
        close = [(a, b) for a in robot for b in robot if b.joint - a.joint == 2]
        self.nested = {
            (a.name, b.name)
            for a, b in close
            if all(gauge.distance(a, b, q) < MARGIN for q in trials)
        }
        """Links two joints apart whose shapes overlap however they turn, as in a compact wrist."""
        neighbours = [
            (a, b) for a, b in combinations(carrier, 2) if abs(carrier[a] - carrier[b]) < 2
        ]
        self.may_touch = [*neighbours, *sorted(self.nested)]
        """The pairs of links that are allowed to."""

        levers = dict(zip(robot, solids.levers(robot), strict=True))
        self.apart = {
            (a, b)
            for a, b in close
            if b.name not in FINGERS and gauge.never_meet(a, b, seen_from(a.joint, levers[b]))
        }
        """Solids two joints apart that cannot meet. Their boxes often overlap all the same."""

    def exempt(self, inner: Solid, outer: Solid) -> bool:
        return (
            outer.joint - inner.joint < 2
            or (inner.name, outer.name) in self.nested
            or (inner, outer) in self.apart
        )
