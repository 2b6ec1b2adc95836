"""What depth adds to the colour detector: heights, and objects of the table's own colour."""

from dataclasses import replace

import cv2
import numpy as np

from graspnet_ros.arrays import Mask
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection, mask_of
from graspnet_ros.perception.relief import Relief

FRINGE = 0.004
"""Metres by which depth may widen an object."""
THINNEST = 0.006
"""Metres across what depth alone can show: anything thinner may be noise."""
_PEAK = 20  # pixels that make the top of a large object: a knob counts, a speck of noise does not
_READ = 0.7  # share of an object's pixels that need a reading for it to be given a height


def with_depth(
    found: list[Detection], relief: Relief, camera: CameraModel, hidden: Mask
) -> list[Detection]:
    """Colour's outlines are the sharper, so they stay unless it missed a part of the object."""
    raised = (relief.heights > relief.floor).view(np.uint8)
    thinnest = _disc(THINNEST / 2 / camera.scale)
    solid = cv2.morphologyEx(raised, cv2.MORPH_OPEN, thinnest)
    masks = {detection: mask_of(detection.outline, raised.shape) for detection in found}
    coloured = np.bitwise_or.reduce([np.zeros_like(raised), *masks.values()])
    explained = cv2.dilate(coloured, _disc(FRINGE / camera.scale))
    missed = cv2.morphologyEx(cv2.subtract(solid, explained), cv2.MORPH_OPEN, thinnest)
    pieces = cv2.connectedComponents(solid)[1]
    for number in np.unique(pieces[np.logical_and(missed, camera.work_area)]):
        whole = piece = (pieces == number).view(np.uint8)
        for part in [part for part, mask in masks.items() if (mask & piece).any()]:
            whole = whole | masks.pop(part)
        rim = cv2.dilate(whole, _disc(3))
        clipped = bool(hidden[rim != 0].any() or rim.sum() > rim[1:-1, 1:-1].sum())
        detection = Detection.from_mask(whole, clipped)
        u, v = np.rint(detection.center).astype(int)
        if camera.work_area[v, u] or (whole != piece).any():  # else it is furniture, as a bin
            masks[detection] = whole
    measured = (replace(each, height=_top(relief, mask)) for each, mask in masks.items())
    return sorted(measured, key=lambda detection: (detection.clipped, -detection.area))


def _top(relief: Relief, mask: Mask) -> float | None:
    """None unless it clearly stands up: glass reads as the table, and chrome not at all."""
    x, y, width, height = cv2.boundingRect(mask)
    box = np.s_[y : y + height, x : x + width]
    heights = relief.heights[box][mask[box] != 0]
    read = heights[np.isfinite(heights)]
    if len(read) <= _READ * len(heights) or np.mean(read > relief.floor) < 0.25:
        return None
    return float(np.quantile(read, max(0.98, 1 - _PEAK / len(read))))


def _disc(radius: float) -> cv2.typing.MatLike:
    side = 2 * max(1, round(radius)) + 1
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
