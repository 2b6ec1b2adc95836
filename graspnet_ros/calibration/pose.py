"""Where the camera is, from pictures of the board on the table and touches of its marks.

The pictures give the camera and the marks in one plane. The touches lay that plane in the base
frame, and measure the print. Points of a plane are complex numbers here.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from graspnet_ros.arrays import Floats
from graspnet_ros.calibration.board import MARKS, SQUARE, Sight
from graspnet_ros.cell.camera import MOST_ERROR
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import apply, transform
from graspnet_ros.perception.lens import Lens

LEAST_SHIFT = 0.05
"""Metres between two of the board's places."""
MOST_MISPRINT = 0.02
"""Within this, the arm's measure of the print is taken; beyond it, something is wrong."""
MOST_MISFIT = 0.0006
"""Metres by which the pattern may miss being flat and true, as the camera sees it."""
_Plane = NDArray[np.complex128]


@dataclass(frozen=True, eq=False)
class Pose:
    base_T_camera: Floats
    paper: float
    """The z of the board's face."""
    errors: Floats
    """For each touch, how far from it a fit to the other touches puts its mark."""
    print_size: float
    """As the arm measured it; 1 is as stated."""

    @property
    def error(self) -> float:
        return float(np.sqrt(np.mean(self.errors**2)))


def fit_pose(lens: Lens, sights: Sequence[Sight], touches: Floats, enlarged: float) -> Pose:
    """`touches` is (pictures x 4) x 3. A pose that cannot be trusted is refused."""
    names = [f"mark {mark} of {sight.name}" for sight in sights for mark in MARKS]
    camera_T_plane, boards = _fit_plane(lens, sights)
    printed = np.pad(np.array(list(MARKS.values())) * enlarged, ((0, 0), (0, 1)))
    marks = _flat(np.vstack([apply(board, printed) for board in boards]))
    touched, paper = _flat(touches), float(touches[:, 2].mean())
    factor, shift = np.polyfit(marks, touched, 1)
    held_out = [
        np.polyval(np.polyfit(np.delete(marks, n), np.delete(touched, n), 1), marks[n])
        for n in range(len(marks))
    ]
    plane_T_camera = np.linalg.inv(camera_T_plane)
    plane_T_camera[:3, 3] *= abs(factor)
    base_T_plane = transform((shift.real, shift.imag, paper), (0, 0, np.angle(factor)))
    pose = Pose(base_T_plane @ plane_T_camera, paper, np.abs(held_out - touched), abs(factor))
    if pose.error > MOST_ERROR:
        raise GraspnetError(
            f"the held-out error is {pose.error * 1000:.1f} mm, over {MOST_ERROR * 1000:g} mm. "
            f"The worst is {names[pose.errors.argmax()]}, at {pose.errors.max() * 1000:.1f} mm: "
            "check its numbers, and that the board did not move after its picture"
        )
    if abs(pose.print_size - 1) > MOST_MISPRINT:
        stated = SQUARE * enlarged * 1000
        raise GraspnetError(
            f"the arm measures the board's squares as {stated * pose.print_size:.1f} mm, not "
            f"{stated:g} mm: check the print with its ruler, and print at 100% or give --square"
        )
    off = touches[:, 2] - np.median(touches[:, 2])
    if np.abs(off).max() > MOST_ERROR:
        worst = np.abs(off).argmax()
        raise GraspnetError(
            f"{names[worst]} is {off[worst] * 1000:+.1f} mm from the height of the others: the "
            "fingertips must touch the paper, and the table be level with the arm's base"
        )
    return pose


def _fit_plane(lens: Lens, sights: Sequence[Sight]) -> tuple[Floats, list[Floats]]:
    """The first board's frame as the camera sees it, and each board flat in that frame."""
    seen = []
    for sight in sights:
        _, turn, shift = cv2.solvePnP(sight.points, sight.pixels, lens.matrix, lens.distortion)
        seen.append(np.r_[turn.ravel(), shift.ravel()])
    others = [np.linalg.inv(_rigid(seen[0])) @ _rigid(each) for each in seen[1:]]
    if max((np.linalg.norm(other[:2, 3]) for other in others), default=0) < LEAST_SHIFT:
        raise GraspnetError(
            "the board's places on the table are too alike: lay it in two opposite corners "
            "of the work area, with a picture and four touches for each"
        )

    def unpack(x: Floats) -> tuple[Floats, list[Floats]]:
        places = np.r_[0, 0, 0, x[6:]].reshape(-1, 3)
        return _rigid(x[:6]), [transform((u, v, 0), (0, 0, angle)) for u, v, angle in places]

    def misses(x: Floats) -> Floats:
        camera_T_plane, boards = unpack(x)
        pairs = zip(boards, sights, strict=True)
        return np.concatenate(
            [lens.project(apply(camera_T_plane @ b, s.points)) - s.pixels for b, s in pairs]
        ).ravel()

    places = [[*other[:2, 3], np.arctan2(other[1, 0], other[0, 0])] for other in others]
    fit = least_squares(misses, np.r_[seen[0], np.ravel(places)], method="lm")
    misfit = np.sqrt(2 * np.mean(fit.fun**2)) * fit.x[5] / lens.matrix[0, 0]
    if misfit > MOST_MISFIT:
        raise GraspnetError(
            f"the board on the table looks bent by {misfit * 1000:.1f} mm: tape it flat, and "
            "check that the camera did not move and that the lens's calibration is this camera's"
        )
    return unpack(fit.x)


def _rigid(turn_and_shift: Floats) -> Floats:
    pose = transform(turn_and_shift[3:])
    pose[:3, :3] = Rotation.from_rotvec(turn_and_shift[:3]).as_matrix()
    return pose


def _flat(points: Floats) -> _Plane:
    return np.asarray(points[:, 0] + 1j * points[:, 1], complex)
