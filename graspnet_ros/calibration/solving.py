"""From a folder of pictures and touches to a calibrated cell."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pydantic
from scipy.spatial.transform import Rotation

from graspnet_ros.arrays import Image
from graspnet_ros.calibration.folder import REHEARSAL, read_pictures
from graspnet_ros.calibration.intrinsics import fit_lens
from graspnet_ros.calibration.pose import Pose, fit_pose
from graspnet_ros.calibration.touches import read_touches
from graspnet_ros.cell import Cell
from graspnet_ros.cell.camera import LensSpec, Simulation
from graspnet_ros.cell.file import first_problem
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.perception.lens import Lens, require_size

MOST_STEP = 0.02
"""Metres by which the touches may move the cell's table. More means another point than the
fingertips, and a table that is believed too low gets hit."""
_GRID = 200  # The work area's edges are rounded to 1/200 m.


@dataclass(frozen=True, eq=False)
class Solution:
    cell: Cell
    empty: Image
    pose: Pose


def solve(
    folder: Path,
    cell: Cell,
    lens: LensSpec | None = None,
    enlarged: float = 1.0,
    thickness: float = 0.0,
    note: Callable[[str], None] = lambda _: None,
) -> Solution:
    """`cell` with its camera, table height and work area measured. A poor result is refused.

    The print is `enlarged` times its true size, and its face is `thickness` above the table.
    """
    touched = read_touches(folder).positions(ArmModel(cell))
    pictures = read_pictures(folder, touched, lens is None, enlarged, note)
    # The pictures on the table are kept from the lens's fit, so they test it.
    lens = lens or fit_lens(pictures.held, (pictures.empty.shape[1], pictures.empty.shape[0]))
    require_size(pictures.empty, lens.size, "empty table's picture")
    touches = np.vstack(list(touched.values()))
    pose = fit_pose(Lens(lens), pictures.laid, touches, enlarged)
    height = round(pose.paper - thickness, 4) + 0.0
    if abs(height - cell.table.height) > MOST_STEP:
        raise GraspnetError(
            f"the touches put the table at {height:.3f} m, and the cell file at "
            f"{cell.table.height:g} m: correct table.height or gripper.length there, or give the "
            "positions of the fingertips"
        )
    camera = lens.model_dump() | {
        "position": pose.base_T_camera[:3, 3].round(5).tolist(),
        "rpy": Rotation.from_matrix(pose.base_T_camera[:3, :3]).as_euler("xyz").round(6).tolist(),
        "calibration": {
            "error": round(pose.error, 5),
            "date": datetime.date.today(),
            "rehearsal": (folder / REHEARSAL).exists(),
        },
    }
    x, y = (np.round(np.sort(touches, axis=0)[[0, -1], :2].T * _GRID) / _GRID).tolist()
    measured = {
        "camera": camera,
        "table": cell.table.model_dump() | {"height": height},
        "work_area": cell.work_area.model_dump() | {"x": x, "y": y},
        "simulation": Simulation(depth_noise=cell.simulation.depth_noise),
    }
    try:
        return Solution(Cell.model_validate(dict(cell) | measured), pictures.empty, pose)
    except pydantic.ValidationError as error:
        raise GraspnetError(
            f"the marks span x {x} and y {y}, which becomes the work area; but in the cell file, "
            f"{first_problem(error)}"
        ) from None
