"""Where the robot's solids are along a path, and whether they hit anything."""

from itertools import combinations

import coal
import numpy as np
import pinocchio as pin

from graspnet_ros.arrays import Floats
from graspnet_ros.geometry import corners
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.surroundings import Surroundings

MARGIN = 0.001
"""Nearer than this counts as touching. No point of the robot moves further than twice this between
two samples of a path, so nothing slips through between them."""
SELF_STRIDE = 8
"""The robot is checked against itself at every so-manyth sample: its links are thick."""
_WRIST = 6  # the joint that carries the gripper and what it holds


class CollisionModel:
    """The URDF's collision shapes. Bounding boxes sift a whole path; Coal decides what remains."""

    def __init__(self, arm: ArmModel) -> None:
        self._arm = arm
        self._geometry = pin.buildGeomFromUrdfString(arm.model, arm.urdf, pin.COLLISION)
        self._data, self._placed = arm.model.createData(), pin.GeometryData(self._geometry)
        solids = self._geometry.geometryObjects
        self._shapes = [solid.geometry for solid in solids]
        self._names = [arm.model.frames[solid.parentFrame].name for solid in solids]
        self._links = [min(solid.parentJoint, _WRIST) for solid in solids]
        carrier = dict(zip(self._names, self._links, strict=True))
        self.fixed = {name for name, joint in carrier.items() if joint == 0}
        """The links that never move, and may touch an obstacle."""
        self.hand = {name for name, joint in carrier.items() if joint >= _WRIST - 1}
        """The links that may touch a held object."""
        pairs = combinations(carrier, 2)
        self.may_touch = [(a, b) for a, b in pairs if abs(carrier[a] - carrier[b]) < 2]
        """The pairs of links that have at most one joint of the arm between them."""
        for shape in self._shapes:
            shape.computeLocalAABB()
        self._bounds = np.array([(s.aabb_local.min_, s.aabb_local.max_) for s in self._shapes])
        self._request = coal.CollisionRequest()
        self._request.security_margin = MARGIN

    def hulls(self, q: Floats, opening: float) -> Floats:
        """The corners (solids, 8, 3) of a box around each of the robot's solids."""
        poses = self._arm.displacements(q)[self._links] @ self._at_zero(opening)
        local = np.array([corners(high - low) + (high + low) / 2 for low, high in self._bounds])
        return local @ poses[:, :3, :3].swapaxes(1, 2) + poses[:, None, :3, 3]

    def hit(self, path: Floats, around: Surroundings) -> str | None:
        """What collides on the straight segments between configurations (N, 6), if anything."""
        shapes, names, links = self._shapes, self._names, self._links
        zero, bounds, overhang = self._at_zero(around.opening), self._bounds, around.opening
        if (held := around.payload) is not None:
            shapes, names = [*shapes, coal.Box(*held.size)], [*names, held.name]
            links = [*links, _WRIST]
            zero = np.vstack([zero, [self._arm.base_T_tool(np.zeros(6)) @ held.pose]])
            bounds = np.vstack([bounds, [(-held.size / 2, held.size / 2)]])
            overhang = float(np.linalg.norm(np.abs(held.pose[:3, 3]) + held.size / 2))
        poses = self._arm.displacements(self._sample(path, overhang))[:, links] @ zero
        low, high = _extents(poses, bounds)

        moving = np.flatnonzero(links)
        swept_low, swept_high = low.min(axis=0)[moving], high.max(axis=0)[moving]
        for box in around.obstacles:
            box_low, box_high = _extents(box.pose, np.array([-box.size, box.size]) / 2)
            for solid in moving[_meet(swept_low, swept_high, box_low, box_high)]:
                near = _meet(low[:, solid], high[:, solid], box_low, box_high)
                mine, its = poses[near, solid], np.broadcast_to(box.pose, (near.sum(), 4, 4))
                if self._touch(shapes[solid], mine, coal.Box(*box.size), its):
                    return f"{names[solid]} would hit {box.name}"

        coarse = np.r_[0 : len(poses) : SELF_STRIDE, -1]
        poses, low, high = poses[coarse], low[coarse], high[coarse]
        pairs = [(a, b) for a, b in combinations(range(len(links)), 2) if links[b] - links[a] > 1]
        first, second = np.transpose(pairs)
        near = _meet(low[:, first], high[:, first], low[:, second], high[:, second])
        for pair in np.flatnonzero(near.any(axis=0)):
            (a, b), when = pairs[pair], near[:, pair]
            if self._touch(shapes[a], poses[when, a], shapes[b], poses[when, b]):
                return f"{names[b]} would hit {names[a]}"
        return None

    def _at_zero(self, opening: float) -> Floats:
        q = np.r_[np.zeros(6), opening / 2, opening / 2]
        pin.updateGeometryPlacements(self._arm.model, self._data, self._geometry, self._placed, q)
        return np.array([pose.homogeneous for pose in self._placed.oMg])

    def _sample(self, path: Floats, overhang: float) -> Floats:
        travel = np.abs(np.diff(path, axis=0)) @ (self._arm.reach + overhang)
        run = np.r_[0, travel.cumsum()]
        steps = np.linspace(0, run[-1], 2 + int(run[-1] / (2 * MARGIN)))
        return np.column_stack([np.interp(steps, run, joint) for joint in path.T])

    def _touch(self, a: object, poses_a: Floats, b: object, poses_b: Floats) -> bool:
        result = coal.CollisionResult()
        for pose_a, pose_b in zip(poses_a, poses_b, strict=True):
            at_a = coal.Transform3s(pose_a[:3, :3], pose_a[:3, 3])
            at_b = coal.Transform3s(pose_b[:3, :3], pose_b[:3, 3])
            if coal.collide(a, at_a, b, at_b, self._request, result):
                return True
        return False


def _extents(poses: Floats, bounds: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest corner in the base frame of boxes with local `bounds` (..., 2, 3)."""
    rotations, low, high = poses[..., :3, :3], bounds[..., 0, :], bounds[..., 1, :]
    center = np.einsum("...ij,...j->...i", rotations, (high + low) / 2) + poses[..., :3, 3]
    half = np.einsum("...ij,...j->...i", np.abs(rotations), (high - low) / 2) + MARGIN / 2
    return center - half, center + half


def _meet(low_a: Floats, high_a: Floats, low_b: Floats, high_b: Floats) -> np.ndarray:
    return np.asarray(((low_a <= high_b) & (low_b <= high_a)).all(axis=-1))
