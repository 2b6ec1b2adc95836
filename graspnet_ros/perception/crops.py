"""Pose-normalised pictures of single objects, for the recognizers."""

import math
from dataclasses import replace

import cv2
import numpy as np

from graspnet_ros.arrays import Image
from graspnet_ros.perception.detection import Detection, axes

OUTSIDE = 128
"""The grey level of everything outside the outline."""
ROUNDISH = 1.6
"""Below this length over width, a small change of outline can turn the long axis anywhere."""
_SUBPIXEL_BITS = 4


def turned(detection: Detection, angle: float) -> Detection:
    """The same outline, measured as if its long axis lay at `angle`."""
    length, width = np.ptp(detection.outline @ axes(angle).T, axis=0).tolist()
    return replace(detection, angle=angle, length=length, width=width)


def crop(image: Image, detection: Detection, size: int = 28) -> Image:
    """The object alone, stretched to fill a square: long axis horizontal, heavier end left."""
    turn = -axes(detection.angle)
    u, v = (turn @ detection.outline.T).tolist()
    left, top, width, height = min(u), min(v), max(u) - min(u), max(v) - min(v)
    # Sample at least as finely as the picture does, then average whole blocks of samples.
    columns, rows = (size * max(2, math.ceil(side / size)) for side in (width, height))
    (a, b, c, d), x, y = turn.ravel().tolist(), columns / width, rows / height
    transform = np.array([[a * x, b * x, -left * x - 0.5], [c * y, d * y, -top * y - 0.5]])
    upright = cv2.warpAffine(image, transform, (columns, rows), borderMode=cv2.BORDER_REPLICATE)
    corners = cv2.transform(detection.outline[None], transform * 2**_SUBPIXEL_BITS)
    inside = np.zeros((rows, columns), np.uint8)
    cv2.fillPoly(inside, [np.rint(corners).astype(np.int32)], (1,), shift=_SUBPIXEL_BITS)
    alone = cv2.copyTo(upright, inside, np.full(upright.shape, OUTSIDE, np.uint8))
    return np.asarray(cv2.resize(alone, (size, size), interpolation=cv2.INTER_AREA), np.uint8)
