"""Watches the table while the arm moves, for whatever was not there when the move was planned."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from graspnet_ros.arrays import Floats, Mask
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import apply, corners
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.task.arm_mask import ArmMask
from graspnet_ros.task.hardware import Clock, Joints, nearest
from graspnet_ros.task.load import Load
from graspnet_ros.task.outcomes import Changed, Outcome, Setback
from graspnet_ros.task.sight import Eyes, Observation, Sighting

GLANCE = 0.1
"""Seconds between the pictures that it asks for."""
BLIND = 0.5
"""Seconds without a picture after which it objects."""
LATE = 0.1
"""Seconds by which a picture may be older than its stamp says."""
FINGER, WRIST = 0.014, 0.04
"""Metres: the thickness of the least that it notices, and of what is taken for a person's arm."""
_GRAIN = 0.002  # m, the side of a pixel of its masks
_SLACK, _CABLES = 0.006, 0.014  # m around what was seen, and around the robot


class Sentry:
    def __init__(
        self, cell: Cell, arm: ArmModel, camera: CameraModel, clock: Clock, eyes: Eyes
    ) -> None:
        self._arm, self._camera, self._clock, self._eyes = arm, camera, clock, eyes
        self._cell, self._arm_mask = cell, ArmMask(camera, arm)
        self._zoom = camera.scale / _GRAIN
        self._size = tuple(round(side * self._zoom) for side in camera.size)
        self._edge = _grown(np.pad(1 - self._small(camera.work_area), 1, constant_values=1), _SLACK)
        self._edge = self._edge[1:-1, 1:-1]
        self._expected: Mask | None = None
        self._named: Mask = np.zeros_like(self._edge)
        self._judged: Observation | None = None
        self._objection: Setback | None = None
        self.way: Floats | None = None
        """The configurations of a move that leans on what was seen, so that small things matter."""
        self.load: Load | None = None
        """What the fingers may hold, which is no newcomer."""

    @property
    def alarmed(self) -> bool:
        """Whether the last picture showed something that may be a person."""
        return self._objection is not None and not isinstance(self._objection, Changed)

    def expect(self, observation: Observation | None) -> None:
        """Take this as the table. With None, only an arm that reaches in is objected to."""
        self._judged = self._objection = None
        self._expected = None if observation is None else _grown(self._draw(observation), _SLACK)

    def know(self, observation: Observation) -> None:
        """What has a name in it is no person, wherever it lies."""
        self._named = _grown(self._draw(observation, lambda s: s.label is not None), _SLACK)

    def objection(self, trail: Sequence[Joints], hurried: bool = False) -> Exception | None:
        """Why the arm may not move now, if there is a reason. `trail` is where it has been.

        If `hurried`, it makes do with an older picture rather than wait for a new one.
        """
        try:
            seen = self._eyes.glance(self._clock.now() - (BLIND - GLANCE if hurried else GLANCE))
        except GraspnetError as error:
            return error
        if seen is None or not abs(self._clock.now() - seen.stamp) <= BLIND:
            return GraspnetError(f"no picture from the last {BLIND} s has come: check the camera")
        if seen is not self._judged:
            self._judged, self._objection = seen, self._judge(seen, trail)
        return self._objection if self.way is not None or self.alarmed else None

    def _judge(self, seen: Observation, trail: Sequence[Joints]) -> Setback | None:
        things = self._draw(seen)
        new = np.zeros_like(things) if self._expected is None else things & ~self._expected
        # An arm goes on beyond the edge, and has no name. A tall can beside the edge is none.
        cut = self._draw(seen, lambda s: s.detection.clipped) & ~self._named
        new, thick = _thicker(new, FINGER), _thicker(cut, WRIST)
        if not (new.any() or (thick & self._edge).any()):
            return None
        free = ~self._robot(seen.stamp, trail)
        new, thick = _thicker(new & free, FINGER), _thicker(thick & free, WRIST)
        if ((new | thick) & self._edge).any():
            return Setback(Outcome.BLOCKED, "something is reaching into the work area")
        if _thicker(new, self._cell.gripper.opening).any():
            reason = "something large has come into the work area: remove it, or reset to accept it"
            return Setback(Outcome.BLOCKED, reason)
        if self.way is not None and (new & self._low_over(self.way)).any():
            return Changed("something on the table moved into the arm's way")
        return None

    def _low_over(self, way: Floats) -> Mask:
        """Where the gripper or its load comes lower than the tallest thing that may stand there."""
        gripper, load = corners(self._cell.gripper.palm) * (1, 1, 0), self.load
        held = gripper if load is None else np.vstack([gripper, load.corners])
        solids = (apply(pose, held) for pose in self._arm.base_T_tool(way))
        ceiling = self._cell.table.height + self._cell.work_area.tallest + _SLACK
        low = self._camera.silhouette(solid for solid in solids if solid[:, 2].min() < ceiling)
        return _grown(self._small(low), _CABLES)

    def _robot(self, stamp: float, trail: Sequence[Joints]) -> Mask:
        """Wherever the robot and its load may be in a picture with that stamp."""
        covered = np.zeros(self._camera.size[::-1], np.uint8)
        for moment in np.linspace(stamp - LATE, stamp, 4):
            joints = nearest(trail, moment)
            covered |= self._arm_mask(joints.positions, joints.opening)
            if self.load is not None:
                held = apply(self._arm.base_T_tool(joints.positions), self.load.extent)
                covered |= self._camera.silhouette([held])
        return _grown(self._small(covered), _CABLES)

    def _draw(self, seen: Observation, which: Callable[[Sighting], bool] | None = None) -> Mask:
        mask = np.zeros(self._size[::-1], np.uint8)
        for outline in (sighting.detection.outline for sighting in filter(which, seen.sightings)):
            cv2.fillPoly(mask, [np.rint(outline * self._zoom).astype(np.int32)], (1,))
        return mask

    def _small(self, mask: Mask) -> Mask:
        return (cv2.resize(mask, self._size, interpolation=cv2.INTER_NEAREST) > 0).view(np.uint8)


def _disc(diameter: float) -> cv2.typing.MatLike:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(diameter / _GRAIN) | 1,) * 2)


def _grown(mask: Mask, by: float) -> Mask:
    return np.asarray(cv2.dilate(mask, _disc(2 * by)), np.uint8)


def _thicker(mask: Mask, than: float) -> Mask:
    """The parts that a disc of that diameter fits in."""
    return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, _disc(than)), np.uint8)
