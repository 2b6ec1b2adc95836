"""From the foreground's pieces to detections, without the pieces that are no objects."""

from collections.abc import Iterator

import cv2
import numpy as np

from graspnet_ros.perception.detection import Detection, trace
from graspnet_ros.perception.foreground import Foreground
from graspnet_ros.perception.fragments import join
from graspnet_ros.perception.morphology import Flags, Labels, closed, contours, grow
from graspnet_ros.perception.tones import Plane
from graspnet_ros.perception.window import Window

SMALLEST = 180
"""Pixels of the smallest object, at the working size."""
CLEAR = 1.3
"""A quarter as many must have this strength."""
LINE, CLEAR_LINE = 7, 2.6
"""And this strength if it is narrower on average: else it is a line of the table's pattern."""
SHARP = 1.0
"""The least mean edge strength round an object: stains and glare fade out, objects do not."""
SHARP_AT_BORDER = 1.8
"""The same for what crosses the border of the work area, as the table's own edge may."""
BOLD = 6.0
"""A piece with enough of this strength is an object, however soft its outline."""
DEPTH = 14
"""How many pixels something must reach into the work area from outside."""
DEEP = 70
"""What reaches this far in, like a hand, is not the table's edge."""
NOTCH = 3
"""Radius of the widest notch in an outline that is smoothed over."""


def find_objects(foreground: Foreground, window: Window, hidden: Flags) -> Iterator[Detection]:
    """In the picture's pixels. What touches `hidden` or the window's edge is marked as clipped."""
    blind = grow(np.pad(hidden, 1, constant_values=True), 2)[1:-1, 1:-1]
    for rim in contours(join(foreground)):
        if cv2.contourArea(rim) + len(rim) / 2 < SMALLEST:
            continue
        x, y, width, height = cv2.boundingRect(rim)
        box = np.s_[y : y + height, x : x + width]
        inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [rim - (x, y)], (1,)) > 0
        strength, depth = foreground.strength[box][inside], window.depth[box][inside]
        if _is_object(strength, depth, len(rim), _sharpness(rim, foreground.edges, window.depth)):
            whole = closed(np.pad(inside, NOTCH + 1), NOTCH)
            outline = trace(whole.view(np.uint8)) + np.subtract((x, y), NOTCH + 1)
            clipped = bool(blind[rim[:, 1], rim[:, 0]].any())
            yield Detection.from_outline(window.to_picture(outline), clipped)


def _sharpness(rim: Labels, edges: Plane, depth: Plane) -> float:
    """The mean edge strength along the part of a rim that is in the work area."""
    u, v = rim[depth[rim[:, 1], rim[:, 0]] > 0].T
    return float(np.minimum(edges[v // 2, u // 2], 4)[depth[v, u] > 1].sum() / max(1, len(u)))


def _is_object(strength: Plane, depth: Plane, perimeter: int, sharpness: float) -> bool:
    """`strength` and `depth` are those of the piece's pixels."""
    clear = CLEAR if 2 * len(strength) / perimeter > LINE else CLEAR_LINE
    if np.count_nonzero(strength > clear) <= SMALLEST / 4:
        return False
    if depth.min() <= 1 and depth.max() < DEEP:
        return bool(depth.max() > DEPTH and sharpness > SHARP_AT_BORDER)
    return bool(sharpness > SHARP or np.count_nonzero(strength > BOLD) > SMALLEST / 2)
