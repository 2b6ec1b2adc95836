"""Where the robot's solids are along a path, and whether they hit anything."""

from bisect import bisect_right
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple
from weakref import WeakKeyDictionary

import coal
import numpy as np
import pinocchio as pin

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.solids import CUBE, WRIST, Solid, Solids
from graspnet_ros.motion.surroundings import Box, Surroundings
from graspnet_ros.motion.sweep import Sweep, straightened

MARGIN = 0.001
"""Nearer than this counts as touching. Where solids are not known to be further apart, they move no
further than this between two looks, so at least half of it is kept all the way."""
_CLEARED: WeakKeyDictionary[Surroundings, set[tuple[ArmModel, bytes]]] = WeakKeyDictionary()
"""The lines found clear: a planner asks about one, and then the trajectory check does."""


class _Robot(NamedTuple):
    """Its solids at one opening and with one payload, and which pairs of them must keep apart."""

    solids: list[Solid]
    joints: np.ndarray
    boxes: Floats
    levers: Floats
    longest: Floats
    margins: Floats
    """From obstacles. What never moves has none."""
    pairs: np.ndarray
    pair_levers: Floats
    differences: Floats
    """(pairs, solids): subtracts each pair's first from its second."""


class CollisionModel:
    """Bounding boxes sift a whole path, and Coal measures what remains. Solids that are some way
    apart stay clear until the joints between them have turned enough to use up that distance."""

    def __init__(self, arm: ArmModel) -> None:
        self._arm, self._solids, self._data = arm, Solids(arm), arm.model.createData()
        self._request, self._result = coal.DistanceRequest(), coal.DistanceResult()
        self._request.enable_signed_distance = False
        self._robot = lru_cache(8)(self._assemble)
        solids = self._solids.robot(0.0)
        carrier = {solid.name: solid.joint for solid in solids}
        self.fixed = {name for name, joint in carrier.items() if joint == 0}
        """The links that never move, and may touch an obstacle."""
        self.hand = {name for name, joint in carrier.items() if joint >= WRIST - 1}
        """The links that may touch a held object."""
        trials = np.random.default_rng(0).uniform(arm.lower, arm.upper, (12, 6))
        trials = np.pad([arm.home, *trials], ((0, 0), (0, 2)))
        self.nested = {
            (a.name, b.name)
            for a, b in combinations(sorted(solids, key=lambda solid: solid.joint), 2)
            if b.joint - a.joint == 2 and all(self._distance(a, b, q) < MARGIN for q in trials)
        }
        """Links two joints apart whose shapes overlap however they turn, as in a compact wrist."""
        neighbours = [
            (a, b) for a, b in combinations(carrier, 2) if abs(carrier[a] - carrier[b]) < 2
        ]
        self.may_touch = [*neighbours, *sorted(self.nested)]
        """The pairs of links that are not checked against each other."""

    def hulls(self, q: Floats, opening: float) -> Floats:
        """The corners (solids, 8, 3) of a box around each of the robot's solids."""
        solids = self._solids.robot(opening)
        moved = self._arm.displacements(q)[[solid.joint for solid in solids]]
        return (CUBE @ (moved @ self._solids.boxes(solids)).swapaxes(1, 2))[..., :3]

    def hit(self, path: Floats, around: Surroundings) -> str | None:
        """What collides on the straight segments between configurations (N, 6), if anything."""
        path = straightened(path)
        if len(path) > 2:
            return self._hit(path, around)
        cleared, line = _CLEARED.setdefault(around, set()), (self._arm, path.tobytes())
        problem = None if line in cleared else self._hit(path, around)
        if problem is None:
            cleared.add(line)
        return problem

    def _hit(self, path: Floats, around: Surroundings) -> str | None:
        robot, obstacles = self._robot(around.opening, around.payload), around.obstacles
        sweep = Sweep(path, robot.longest)
        moved = self._arm.displacements(sweep.middles)[:, robot.joints]
        center, half = _extents(moved @ robot.boxes)  # (3, solids, stretches)

        if obstacles:
            its_center, its_half = _obstacle_extents(obstacles)
            gaps = (np.abs(center - its_center) - half - its_half).max(axis=1)
            near = gaps < robot.levers @ sweep.swing + robot.margins
            for index, mine in zip(*near.any(axis=2).nonzero(), strict=True):
                box, solid = _fixed(obstacles[index]), robot.solids[mine]
                if self._meet(box, solid, sweep, robot.levers[mine], near[index, mine]):
                    return f"{solid.name} would hit {box.name}"

        first, second = robot.pairs
        gaps = np.abs(robot.differences @ center) - np.abs(robot.differences) @ half
        near = gaps.max(axis=0) < robot.pair_levers @ sweep.swing + MARGIN
        for pair in near.any(axis=1).nonzero()[0]:
            a, b = robot.solids[first[pair]], robot.solids[second[pair]]
            if self._meet(a, b, sweep, robot.pair_levers[pair], near[pair]):
                return f"{b.name} would hit {a.name}"
        return None

    def _assemble(self, opening: float, payload: Box | None) -> _Robot:
        solids = self._solids.robot(opening, payload)
        joints, boxes = np.array([solid.joint for solid in solids]), self._solids.boxes(solids)
        apart = np.argwhere(joints - joints[:, None] > 1).tolist()
        pairs = np.array(
            [(a, b) for a, b in apart if (solids[a].name, solids[b].name) not in self.nested]
        )
        levers = self._solids.levers(boxes, joints)
        between = levers[pairs[:, 1]] * (np.arange(6) >= joints[pairs[:, :1]])
        margins, each = np.where(joints > 0, MARGIN, -np.inf)[:, None], np.eye(len(solids))
        differences = each[pairs[:, 1]] - each[pairs[:, 0]]
        longest = levers.max(axis=0)
        return _Robot(
            solids, joints, boxes, levers, longest, margins, pairs.T, between, differences
        )

    def _meet(self, a: Solid, b: Solid, sweep: Sweep, levers: Floats, near: np.ndarray) -> bool:
        """Whether they touch in a stretch that is `near`. `levers` are b's, as seen from a."""
        run, bounds = (sweep.turned @ levers).tolist(), (sweep.bounds @ levers).tolist()
        at = clear_to = -1.0
        for stretch in near.nonzero()[0].tolist():
            begin, end = bounds[stretch : stretch + 2]
            while clear_to < end:
                at = min(max(begin, clear_to, at + MARGIN), end)
                corner = min(bisect_right(run, at), len(run) - 1) - 1
                share = (at - run[corner]) / (run[corner + 1] - run[corner] or 1.0)
                distance = self._distance(a, b, sweep.corners[corner] + share * sweep.steps[corner])
                if not distance >= MARGIN:
                    return True
                clear_to = at + distance - MARGIN
        return False

    def _distance(self, a: Solid, b: Solid, q: Floats) -> float:
        pin.forwardKinematics(self._arm.model, self._data, q)
        at_a = self._data.oMi[a.joint] * a.joint_T_shape if a.joint else a.joint_T_shape
        at_b = self._data.oMi[b.joint] * b.joint_T_shape
        self._result.clear()
        return float(coal.distance(a.shape, at_a, b.shape, at_b, self._request, self._result))


@lru_cache(64)
def _fixed(box: Box) -> Solid:
    return Solid.of(box, 0, box.pose)


def _extents(boxes: Floats) -> tuple[Floats, Floats]:
    """Centres and half sides along the base's axes, (3, ...), of what takes `CUBE` to boxes."""
    columns = np.ascontiguousarray(boxes.T[:, :3])
    return columns[3], np.abs(columns[:3]).sum(axis=0)


@lru_cache(8)
def _obstacle_extents(obstacles: tuple[Box, ...]) -> tuple[Floats, Floats]:
    boxes = np.array([box.pose for box in obstacles])
    boxes[:, :, :3] *= np.array([box.size for box in obstacles])[:, None] / 2
    center, half = _extents(boxes)
    return center.T[..., None, None], half.T[..., None, None]
