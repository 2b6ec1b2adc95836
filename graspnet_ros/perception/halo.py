"""Soft shadows. Under diffuse light every object has a dark halo, which joins it to others."""

import cv2
import numpy as np

from graspnet_ros.perception.contrast import Comparison, Pixels
from graspnet_ros.perception.morphology import (
    Flags,
    closed,
    contours,
    filled,
    grow,
    opened,
    shrink,
    stepped,
)
from graspnet_ros.perception.samples import quantile
from graspnet_ros.perception.tones import Plane, morphed

# In units of strength, as `Comparison.strength` gives it.
BOLD = 6.0
"""Surely an object, and no soft shadow."""
BOLD_SHARE = 0.1
"""Of all that was found, the least that must be bold for a halo to be measured."""
FAINTEST_HALO = 1.6
HALO = 3.5
"""A soft shadow is at most this many times as strong as its median beside the objects."""
HALO_SHARE = 0.8
"""And at most this share of the strongest thing near it."""
BRIGHT = 1.5

# In brightness.
LINE = 0.12
"""The depth of a thin dark line, such as the edge of chrome. No soft shadow has one."""
RIDGE = 0.18
"""The height of the strip of shaded table between two close objects."""
DEEPEST_GAP = 1.0

FADED = 3.0
"""In tolerances: a quarter of a halo's outer edge is fainter than this."""
COMPACT = 0.8
"""The share of its convex hull that one compact object fills."""
KEPT = 0.6
"""If less than this share of such a piece is left, it was a pale object and no halo."""


def without_soft_shadows(
    pixels: Pixels, lit: Comparison, found: Flags, strength: Plane, area: Flags
) -> Flags:
    """Measure the halo beside the bold pixels `found` in `area`, and cut it off. All are lists."""
    inside = found & area
    bold = opened(pixels.plane(inside & (lit.strength(lit.contrast) > BOLD)), 1)
    if np.count_nonzero(bold) <= BOLD_SHARE * np.count_nonzero(inside):
        return found  # pale objects, beside which no halo can be measured
    close = grow(bold, 2)
    near = stepped(close)
    ring = np.flatnonzero(pixels.of(near ^ close))
    halo = min(HALO * quantile(strength[ring] * lit.grey[ring]), BOLD) if len(ring) else 0
    if halo < FAINTEST_HALO:
        return found
    plane = pixels.plane(found)
    fringe = lit.contrast[pixels.of(shrink(plane, 1) & ~shrink(plane, 2) & ~near) & lit.grey & area]
    if len(fringe) and quantile(fringe, 0.25) > FADED:
        return found  # what does not fade outwards is a grey object around a bold part
    darker = lit.residual[0]
    brightness = pixels.plane(darker)
    strongest = pixels.of(morphed(pixels.plane(strength), cv2.MORPH_DILATE, 21))
    stronger = strength > np.minimum(halo, HALO_SHARE * strongest)
    line = pixels.of(morphed(brightness, cv2.MORPH_BLACKHAT, 7)) > LINE
    gap = pixels.of(morphed(brightness, cv2.MORPH_TOPHAT, 11)) > RIDGE
    gap &= lit.grey & (darker < 0) & (darker > -DEEPEST_GAP)
    kept = found & ~gap & (stronger | line | (darker > BRIGHT * lit.unit))
    return kept | pixels.of(_pale_objects(closed(plane, 1), filled(closed(pixels.plane(kept), 1))))


def _pale_objects(found: Flags, kept: Flags) -> Flags:
    """The compact pieces of `found` of which only the print and the dark parts were `kept`."""
    pale = np.zeros(found.shape, np.uint8)
    for rim in contours(found):
        area = cv2.contourArea(rim)
        if area > 100 and area > COMPACT * cv2.contourArea(cv2.convexHull(rim)):
            x, y, width, height = cv2.boundingRect(rim)
            box = np.s_[y : y + height, x : x + width]
            if np.count_nonzero(kept[box] & found[box]) < KEPT * area:
                cv2.fillPoly(pale, [rim], (1,))
    return shrink(pale.view(bool), 2)
