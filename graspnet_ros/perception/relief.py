"""From an aligned depth image to how far each pixel of the view stands above the table."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats, Mask
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.lens import require_size

LOWEST = 0.004
"""Metres. Nothing lower is told from the table, however quiet the sensor is."""
MOST_BIAS = 0.03
"""Metres by which a sensor may misplace the table."""
_SPREADS = 4.5  # of the table's noise, above which a pixel is not table
_STRIDE = 8  # pixels between the samples that the table is fitted to
_FEWEST = 50  # such samples


@dataclass(frozen=True, eq=False)
class Relief:
    heights: NDArray[np.float32]
    """Metres above the table; NaN where there is no reading."""
    floor: float
    """What is no higher may be the table."""


class Surveyor:
    """A depth sensor's bias and lean are several millimetres, so each image gives its own table."""

    def __init__(self, camera: CameraModel, table: float) -> None:
        self._view, self._area = camera.view, camera.work_area != 0
        self._above = float(camera.base_T_camera[2, 3] - table)
        self._climbs = (camera.view.lens.every_ray @ camera.base_T_camera[2, :3]).astype(np.float32)

    def relief(self, depth: Floats, hidden: Mask) -> Relief | None:
        """None if there are too few readings. 0, NaN and infinity are not readings."""
        require_size(depth, self._view.lens.size, "depth image")
        ranges = depth.astype(np.float32)
        ranges[~(np.isfinite(ranges) & (ranges > 0))] = np.nan
        heights = _smoothed(self._view.nearest(self._above + ranges * self._climbs))
        heights[hidden != 0] = np.nan
        v, u = np.multiply(
            np.nonzero((self._area & np.isfinite(heights))[::_STRIDE, ::_STRIDE]), _STRIDE
        )
        if len(u) < _FEWEST:
            return None
        terms, z = np.column_stack([u, v, np.ones_like(u)]), heights[v, u]
        low = np.quantile(z, 0.2)
        if abs(low) > MOST_BIAS:
            raise GraspnetError(
                f"the depth image puts the table {low * 1000:+.0f} mm from where the cell file "
                "does: check its unit, and that it is aligned to the colour image"
            )
        table = z <= np.median(z)
        for _ in range(6):
            plane = np.linalg.lstsq(terms[table], z[table], rcond=None)[0]
            off = np.abs(z - terms @ plane)
            spread = 1.48 * float(np.median(off[table]))
            table = off <= max(3 * spread, LOWEST / 4)
        rows, columns = np.ogrid[: heights.shape[0], : heights.shape[1]]
        heights -= (plane[0] * columns + plane[2]).astype(np.float32)
        heights -= (plane[1] * rows).astype(np.float32)
        return Relief(heights, max(LOWEST, _SPREADS * spread))


def _smoothed(heights: NDArray[np.float32]) -> NDArray[np.float32]:
    """A median filter, which keeps edges sharp and fills pinholes, but no larger hole."""
    missing = np.isnan(heights)
    # Missing readings count as very high and very low by turns, so that they pull neither way.
    turns = np.full_like(heights, 9)
    turns[::2, ::2] = turns[1::2, 1::2] = -9
    smooth = np.asarray(cv2.medianBlur(np.where(missing, turns, heights), 5), np.float32)
    smooth[np.abs(smooth) == 9] = np.nan
    return smooth
