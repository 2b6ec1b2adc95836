"""A strip of the robot's own shadow, which the detector can outline like a thing.

A flat glove of the table's hue can pass for one, and is then left to `Newcomers`.
"""

import cv2
import numpy as np

from graspnet_ros.arrays import Image, Mask
from graspnet_ros.perception.detection import Detection, mask_of
from graspnet_ros.perception.morphology import grow, shrink
from graspnet_ros.perception.samples import quantile
from graspnet_ros.perception.tones import to_tones

DARKER = 0.15
"""In brightness, than the table around it."""
HUE = 0.03
"""How far its hue may be from the table's, as that would look in so little light."""
EVEN = 0.06
"""How near to its middle brightness most of it is. The rest may be an object that lies there."""
_STEP = 4  # pixels between those that are looked at


def is_robot_shadow(found: Detection, image: Image, robot: Mask, area: Mask) -> bool:
    """Whether it runs from the robot to the area's edge, and is the table in even shade."""
    if not found.clipped:
        return False
    covered, within = (mask[::_STEP, ::_STEP] > 0 for mask in (robot, area))
    within[[0, -1]] = within[:, [0, -1]] = False
    where = mask_of(found.outline / _STEP, within.shape) > 0
    near, inner = grow(where, 2), shrink(where, 1)
    beside = grow(near, 4) & ~near & within & ~covered
    if not all(it.any() for it in (near & covered & within, near & ~within, inner, beside)):
        return False
    small = np.asarray(cv2.resize(image, within.shape[::-1], None, 0, 0, cv2.INTER_AREA), np.uint8)
    own, table = small[inner], quantile(small[beside].T, 0.6)
    shaded = table * min(1, own.mean() / max(1, table.mean()))
    tones, (lit, shade) = to_tones(own), to_tones(np.array([table, shaded.round()], np.uint8)).T
    middle = quantile(tones)
    return bool(
        middle[0] < lit[0] - DARKER
        and np.abs(middle - shade)[1:].max() < HUE
        and quantile(np.abs(tones[0] - middle[0]), 0.6) < EVEN
    )
