"""From the foreground's pieces to detections, without the pieces that are no objects."""

from collections.abc import Iterator

import cv2
import numpy as np

from graspnet_ros.perception.detection import Detection, trace
from graspnet_ros.perception.foreground import Foreground
from graspnet_ros.perception.fragments import join
from graspnet_ros.perception.morphology import Flags, Labels, closed, contours, grow, halved
from graspnet_ros.perception.orphans import orphan_shadows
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
    rims = [rim for rim in contours(join(foreground)) if _is_object(rim, foreground, window)]
    inside = halved((window.depth > 2) & ~blind & foreground.unmarked)
    for rim in [*rims, *orphan_shadows(foreground.edges, rims, inside)]:
        whole = closed(np.pad(_filled(rim), NOTCH + 1), NOTCH)
        outline = trace(whole.view(np.uint8)) + rim.min(axis=0) - (NOTCH + 1)
        clipped = bool(blind[rim[:, 1], rim[:, 0]].any())
        yield Detection.from_outline(window.to_picture(outline), clipped)


def _filled(rim: Labels) -> Flags:
    """The pixels within a rim, in its bounding box."""
    x, y, width, height = cv2.boundingRect(rim)
    return cv2.fillPoly(np.zeros((height, width), np.uint8), [rim - (x, y)], (1,)) > 0


def _sharpness(rim: Labels, edges: Plane, depth: Plane) -> float:
    """The mean edge strength along the part of a rim that is in the work area."""
    u, v = rim[depth[rim[:, 1], rim[:, 0]] > 0].T
    return float(np.minimum(edges[v // 2, u // 2], 4)[depth[v, u] > 1].sum() / max(1, len(u)))


def _is_object(rim: Labels, foreground: Foreground, window: Window) -> bool:
    if cv2.contourArea(rim) + len(rim) / 2 < SMALLEST:
        return False
    (x, y), inside = rim.min(axis=0), _filled(rim)
    box = np.s_[y : y + inside.shape[0], x : x + inside.shape[1]]
    strength, depth = foreground.strength[box][inside], window.depth[box][inside]
    sharpness = _sharpness(rim, foreground.edges, window.depth)
    clear = CLEAR if 2 * len(strength) / len(rim) > LINE else CLEAR_LINE
    if np.count_nonzero(strength > clear) <= SMALLEST / 4:
        return False
    if depth.min() <= 1 and depth.max() < DEEP:
        return bool(depth.max() > DEPTH and sharpness > SHARP_AT_BORDER)
    return bool(sharpness > SHARP or np.count_nonzero(strength > BOLD) > SMALLEST / 2)
