"""Objects that show only by their shadows, like a steel bolt on a table of the same grey."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from graspnet_ros.perception.morphology import (
    Flags,
    Labels,
    contours,
    grow,
    opened,
    shrink,
    touching,
)
from graspnet_ros.perception.tones import Plane

# All at half size.
STRONG = 2.5
"""The edge strength of a hard shadow."""
REACH = 9
"""Pixels from an object within which an edge may be that of its own shadow."""
SMALLEST, LARGEST = 40, 1500
"""Pixels of such a shadow's edges."""
MARGIN = 3
"""By which the edges are widened, to cover what casts them."""
_AROUND = REACH + MARGIN + 2


def orphan_shadows(edges: Plane, rims: Sequence[Labels], inside: Flags) -> Iterator[Labels]:
    """Full-size rims around compact, strong edges that none of the objects' `rims` accounts for.

    `edges` and `inside` are at half size. An edge that leaves `inside` has another cause.
    """
    objects = np.zeros(edges.shape, np.uint8)
    cv2.fillPoly(objects, [rim[::2] >> 1 for rim in rims], (1,))
    strong = edges > STRONG
    apart = strong & inside & ~grow(objects.view(bool), REACH)
    # A shadow has two edges close together, and is thicker than a seam.
    if not shrink(apart, 2).any():
        return
    orphans = opened(apart & ~touching(strong, ~inside), 2)
    for rim in contours(orphans):
        if SMALLEST <= cv2.contourArea(rim) + len(rim) / 2 <= LARGEST:
            low = np.maximum(rim.min(axis=0) - _AROUND, 0)
            box = tuple(map(slice, low[::-1], rim.max(axis=0)[::-1] + _AROUND))
            shadow = cv2.fillPoly(np.zeros_like(objects[box]), [rim - low], (1,)) > 0
            own = grow(shadow, REACH) & strong[box] & ~grow(objects[box] > 0, MARGIN + 1)
            yield 2 * (max(contours(grow(own, MARGIN)), key=len) + low)
