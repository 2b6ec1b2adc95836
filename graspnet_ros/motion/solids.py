"""The robot's collision shapes, and how far each can move when a joint turns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import fromstring

import coal
import numpy as np
import pinocchio as pin

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import corners
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.description import FINGERS, PALM
from graspnet_ros.motion.surroundings import Box

WRIST = 6
"""The joint that carries the gripper and what it holds."""
CUBE = np.column_stack([corners((2, 2, 2)), np.ones(8)])
_IDENTITY = np.eye(4)


@dataclass(frozen=True, eq=False)
class Solid:
    """A convex shape, carried by a joint. Joint 0 is the base."""

    name: str
    joint: int
    shape: coal.CollisionGeometry
    joint_T_shape: pin.SE3
    shape_T_cube: Floats
    """Takes `CUBE` to a box around the shape."""

    @classmethod
    def of(cls, box: Box, joint: int, joint_T_box: Floats) -> "Solid":
        sides = box.size.tolist()
        shape, halves = coal.Box(*sides), [side / 2 for side in sides]
        return cls(box.name, joint, shape, pin.SE3(joint_T_box), _IDENTITY * [*halves, 1])

    @property
    def top(self) -> float:
        """The greatest z of the box around it, in its joint's frame."""
        *sides, middle = (self.joint_T_shape.homogeneous[2] @ self.shape_T_cube).tolist()
        return float(middle + sum(map(abs, sides)))


class Solids:
    """The URDF's collision shapes. A mesh counts as its convex hull, as it does in MuJoCo."""

    def __init__(self, arm: ArmModel) -> None:
        self._arm, model, data = arm, arm.model, arm.model.createData()
        pin.forwardKinematics(model, data, np.zeros(8))
        self._zero = np.array([pose.homogeneous for pose in data.oMi])
        self._wrist_T_tool = np.linalg.solve(self._zero[WRIST], arm.base_T_tool(np.zeros(6)))
        self._geometry = pin.buildGeomFromUrdfString(model, arm.urdf, pin.COLLISION)
        self._closed: list[Solid] = []
        for each in self._geometry.geometryObjects:
            shape, joint, pose = each.geometry, each.parentJoint, each.placement.copy()
            if isinstance(shape, coal.BVHModelBase):
                shape.buildConvexHull(False, "Qt")
                shape = shape.convex
            if joint > WRIST:
                joint, pose = WRIST, model.jointPlacements[joint] * pose
            shape.computeLocalAABB()
            low, high = shape.aabb_local.min_, shape.aabb_local.max_
            bounds = np.diag([*np.maximum((high - low) / 2, 1e-6), 1])  # a flat box has no axes
            bounds[:3, 3] = (high + low) / 2
            name = model.frames[each.parentFrame].name
            self._closed.append(Solid(name, joint, shape, pose, bounds))
        names = [solid.name for solid in self._closed]
        for link in fromstring(arm.urdf).findall("link"):  # the parser skips what it cannot read
            if names.count(name := link.attrib["name"]) < len(link.findall("collision")):
                raise GraspnetError(f"arm.urdf: link {name} has a shape that cannot be read")
        if all(solid.joint == 0 or solid.name in (PALM, *FINGERS) for solid in self._closed):
            raise GraspnetError("arm.urdf gives the arm no shapes, so nothing could keep it clear")

    def robot(self, opening: float, payload: Box | None = None) -> list[Solid]:
        solids, sides = list(self._closed), dict(zip(FINGERS, (1, -1), strict=True))
        for index, solid in enumerate(solids):
            if solid.name in sides:
                shift = sides[solid.name] * opening / 2 * self._wrist_T_tool[:3, 0]
                moved = pin.SE3(np.eye(3), shift) * solid.joint_T_shape
                solids[index] = replace(solid, joint_T_shape=moved)
        if payload is not None:
            solids.append(Solid.of(payload, WRIST, self._wrist_T_tool @ payload.pose))
        return solids

    def boxes(self, solids: Sequence[Solid]) -> Floats:
        """What takes `CUBE` to a box around each, in the base frame, with the arm at zero."""
        local = np.array([solid.joint_T_shape.homogeneous @ solid.shape_T_cube for solid in solids])
        return np.asarray(self._zero[[solid.joint for solid in solids]] @ local)

    def levers(self, solids: Sequence[Solid]) -> Floats:
        """(solids, 6): the furthest that a point of each box can be from each joint's axis.

        That is how far it can move a radian, in any configuration. Joints beyond its own have 0.
        """
        boxes, joints = self.boxes(solids), np.array([solid.joint for solid in solids])
        axes, origins, own = self._arm.axes, self._arm.origins, np.maximum(joints - 1, 0)
        spokes = (CUBE @ boxes.swapaxes(1, 2))[..., :3] - origins[own, None]
        radius = np.linalg.norm(spokes, axis=2).max(axis=1)
        bones = np.diff(origins, axis=0, append=origins[-1:])
        along = np.concatenate([[0], np.linalg.norm(bones, axis=1).cumsum()])
        levers = _off_axis(bones, axes) + along[own, None] - along[1:] + radius[:, None]
        levers[np.arange(len(own)), own] = _off_axis(spokes, axes[own, None]).max(axis=1)
        return np.where(np.arange(6) < joints[:, None], levers, 0)


def seen_from(joint: int, levers: Floats) -> Floats:
    """Of `levers` (..., 6), those that move a solid relative to what that joint carries."""
    return levers * (np.arange(6) >= joint)


def _off_axis(vectors: Floats, axes: Floats) -> Floats:
    along = (vectors * axes).sum(axis=-1, keepdims=True) * axes
    return np.asarray(np.linalg.norm(vectors - along, axis=-1))
