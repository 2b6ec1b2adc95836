"""Where the robot's solids are along a path, and whether they hit anything."""

from bisect import bisect_left
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import coal
import numpy as np
import pinocchio as pin

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.solids import CUBE, WRIST, Solid, Solids
from graspnet_ros.motion.surroundings import Box, Surroundings

MARGIN = 0.001
"""Nearer than this counts as touching. No point of the robot moves further than twice this between
two samples of a path, so nothing slips through between them."""
_STRETCH = 25  # samples that share one test of bounding boxes


class _Robot(NamedTuple):
    """Its solids at one opening and with one payload, and which pairs of them must keep apart."""

    solids: list[Solid]
    joints: np.ndarray
    boxes: Floats
    levers: Floats
    pairs: np.ndarray
    pair_levers: Floats


class CollisionModel:
    """Every sample of a path is cleared, but few are visited: solids that are some way apart stay
    clear until the joints between them have turned enough to use up that distance."""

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
        self.nested = {
            (a.name, b.name)
            for a, b in combinations(sorted(solids, key=lambda solid: solid.joint), 2)
            if b.joint - a.joint == 2
            and all(self._distance(a, b, q) < MARGIN for q in (arm.home, *trials))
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
        robot, obstacles = self._robot(around.opening, around.payload), around.obstacles
        samples = _sample(path, robot.levers.max(axis=0))
        turned = np.zeros_like(samples)
        np.abs(samples[:, 1:] - samples[:, :-1]).cumsum(axis=1, out=turned[:, 1:])

        # A box around each solid in the middle of each stretch, as (3, solids, stretches).
        middle = slice(_STRETCH // 2, None, _STRETCH)
        before, after = turned[:, ::_STRETCH], turned[:, _STRETCH - 1 :: _STRETCH]
        swing = np.maximum(turned[:, middle] - before, after - turned[:, middle])
        moved = self._arm.displacements(samples[:, middle].T)[:, robot.joints]
        center, half = _extents(moved @ robot.boxes)

        if obstacles:
            its_center, its_half = _obstacle_extents(obstacles)
            gaps = (np.abs(center - its_center) - half - its_half).max(axis=1)
            near = (gaps < robot.levers @ swing + MARGIN) & (robot.joints > 0)[:, None]
            for index, mine in np.argwhere(near.any(axis=2)).tolist():
                box, solid, run = obstacles[index], robot.solids[mine], robot.levers[mine] @ turned
                if self._meet(Solid.of(box, 0, box.pose), solid, samples, run, near[index, mine]):
                    return f"{solid.name} would hit {box.name}"

        first, second = robot.pairs.T
        gaps = np.abs(center[:, first] - center[:, second]) - half[:, first] - half[:, second]
        near = gaps.max(axis=0) < robot.pair_levers @ swing + MARGIN
        for pair in np.flatnonzero(near.any(axis=1)).tolist():
            a, b = robot.solids[first[pair]], robot.solids[second[pair]]
            if self._meet(a, b, samples, robot.pair_levers[pair] @ turned, near[pair]):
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
        return _Robot(solids, joints, boxes, levers, pairs, between)

    def _meet(self, a: Solid, b: Solid, samples: Floats, run: Floats, near: np.ndarray) -> bool:
        """Whether they touch in a stretch that is `near`. `run` bounds b's travel, seen from a."""
        stretches, sample = near.nonzero()[0].tolist(), 0
        while (index := bisect_left(stretches, sample // _STRETCH)) < len(stretches):
            sample = max(sample, stretches[index] * _STRETCH)
            if not (room := self._distance(a, b, samples[:, sample]) - MARGIN) >= 0:
                return True
            sample = int(run.searchsorted(run[sample] + room, "right"))
        return False

    def _distance(self, a: Solid, b: Solid, q: Floats) -> float:
        pin.forwardKinematics(self._arm.model, self._data, np.concatenate((q, (0.0, 0.0))))
        placed = self._data.oMi
        at_a, at_b = placed[a.joint] * a.joint_T_shape, placed[b.joint] * b.joint_T_shape
        self._result.clear()
        return float(coal.distance(a.shape, at_a, b.shape, at_b, self._request, self._result))


def _sample(path: Floats, levers: Floats) -> Floats:
    """Configurations (6, whole stretches) along the path."""
    run = np.zeros(len(path))
    (np.abs(path[1:] - path[:-1]) @ levers).cumsum(out=run[1:])
    count = _STRETCH * (1 + int((1 + run[-1] / (2 * MARGIN)) / _STRETCH))
    steps = np.arange(count) * (run[-1] / (count - 1))
    return np.array([np.interp(steps, run, joint) for joint in path.T])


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
