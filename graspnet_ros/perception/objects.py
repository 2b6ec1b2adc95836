"""From the foreground's pieces to detections, without the pieces that are no objects."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.perception.detection import Detection, trace
from graspnet_ros.perception.foreground import Foreground
from graspnet_ros.perception.fragments import joined_rims
from graspnet_ros.perception.morphology import Flags, Labels, closed
from graspnet_ros.perception.orphans import orphan_shadows
from graspnet_ros.perception.scope import Scope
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
_PAD = NOTCH + 1


class _Piece:
    """A rim, and the pixels within it."""

    def __init__(self, rim: Labels) -> None:
        x, y, width, height = cv2.boundingRect(rim)
        self.rim, self.origin = rim, (x - _PAD, y - _PAD)
        self.box = np.s_[y : y + height, x : x + width]
        padded = np.zeros((height + 2 * _PAD, width + 2 * _PAD), np.uint8)
        self.padded = cv2.fillPoly(padded, [rim], (1,), offset=(_PAD - x, _PAD - y)).view(bool)
        self.inside = self.padded[_PAD:-_PAD, _PAD:-_PAD]

    def on_rim(self, plane: NDArray, halvings: int = 0) -> NDArray:
        rim = self.rim >> halvings
        return plane[rim[:, 1], rim[:, 0]]


def find_objects(
    foreground: Foreground, window: Window, scope: Scope, unmarked: Flags | None
) -> Iterator[Detection]:
    """In the picture's pixels. What touches the arm or the window's edge is marked as clipped.

    `unmarked`, at half size, is where the work area is known to have no stain or fixture.
    """
    rims = joined_rims(foreground)
    large = (_Piece(rim) for rim in rims if cv2.contourArea(rim) + len(rim) / 2 >= SMALLEST)
    pieces = [piece for piece in large if _is_object(piece, foreground, window)]
    if unmarked is not None:
        rims = [piece.rim for piece in pieces]
        pieces += map(_Piece, orphan_shadows(foreground.edges, rims, unmarked & ~scope.blind))
    for piece in pieces:
        outline = trace(closed(piece.padded, NOTCH).view(np.uint8)) + piece.origin
        clipped = bool(piece.on_rim(scope.blind, 1).any())
        yield Detection.from_outline(window.to_picture(outline), clipped)


def _is_object(piece: _Piece, foreground: Foreground, window: Window) -> bool:
    strength, inside = foreground.strength[piece.box], piece.inside
    clear = CLEAR if 2 * np.count_nonzero(inside) / len(piece.rim) > LINE else CLEAR_LINE
    bold = np.count_nonzero((strength > BOLD) & inside) > SMALLEST / 2
    if not bold and np.count_nonzero((strength > clear) & inside) <= SMALLEST / 4:
        return False
    depth = piece.on_rim(window.depth)
    if depth.min() <= 1 and (deepest := window.depth[piece.box][inside].max()) < DEEP:
        return bool(deepest > DEPTH and _sharpness(piece, foreground, depth) > SHARP_AT_BORDER)
    return bool(bold or _sharpness(piece, foreground, depth) > SHARP)


def _sharpness(piece: _Piece, foreground: Foreground, depth: NDArray[np.float32]) -> float:
    """The mean edge strength along the part of a rim that is in the work area."""
    edges = np.minimum(piece.on_rim(foreground.edges, 1), 4)
    return float(edges[depth > 1].sum() / max(1, np.count_nonzero(depth)))
