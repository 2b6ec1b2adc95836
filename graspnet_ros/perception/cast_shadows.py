"""The hard shadows of the objects themselves, which are too small to be zones of the table."""

import cv2
import numpy as np

from graspnet_ros.perception.contrast import Comparison, Pixels
from graspnet_ros.perception.morphology import Flags, closed, grow, halved, opened, shrink
from graspnet_ros.perception.shadows import BORDER, FAINTEST
from graspnet_ros.perception.table import DEEPEST_SHADOW
from graspnet_ros.perception.tones import Tones, morphed

TINT = 0.07
"""How far a shadow's colour may be from the table's."""
STOUT = 3
"""Half-size radius of the thinnest part that counts: the dark side of a shaft proves nothing."""
FLAT = 1.0
"""In tolerances, how much darker a shadow may grow from one pixel to the next."""
SHARE = 0.05
"""The least share of all outlines that shadows line, counted by their summed normals."""
LEAST = 50
"""And the fewest pixels, so counted: less may be the dim side of one grey, round object."""
ONE_SIDED = 0.5
"""The least length of the mean normal there: 0 all round a thing, 1 on one flat side."""


def cast_tone(pixels: Pixels, lit: Comparison, found: Flags) -> Tones | None:
    """The 3 x 1 tone of the objects' own hard shadows, if they have any.

    It is the flat, dark grey that lines their outlines on one side only, as no paint does.
    """
    tones, where, tolerance = pixels.tones, pixels.where, lit.tolerance
    body = opened(closed(found, 1), 1)
    inner = shrink(body, 1)
    stout = grow(opened(halved(body), STOUT), 1)
    ring = np.flatnonzero((inner & ~shrink(inner, 1)).take(where) & pixels.at(stout))
    darker, *tints = lit.residual.take(ring, axis=1)
    grey = (np.abs(tints) < TINT + tolerance[1:] / 2).all(axis=0)
    darkest_near = morphed(pixels.plane(lit.residual[0]), cv2.MORPH_ERODE, 3).take(where[ring])
    flat = darker - darkest_near < FLAT * tolerance[0]
    dark = ring[grey & flat & (darker < -FAINTEST) & (darker > -DEEPEST_SHADOW)]
    if len(dark) < BORDER:
        return None
    dark = dark[np.argsort(tones[0].take(dark))]
    seen = tones.take(dark, axis=1)
    blurred = cv2.blur(body.view(np.uint8) * np.uint8(255), (7, 7))
    du, dv = (slope.take(where[dark]) for slope in cv2.spatialGradient(blurred))
    normals = np.append(0, np.exp(1j * np.arctan2(dv, du)).cumsum())
    ends = np.searchsorted(seen[0], seen[0] + max(0.06, 1.2 * tolerance[0, 0]))
    sidedness = np.abs(normals[ends] - normals[:-1])  # of each band of brightness
    best = sidedness.argmax()
    if sidedness[best] < max(SHARE * len(ring), LEAST, ONE_SIDED * (ends[best] - best)):
        return None
    return np.median(seen[:, best : ends[best]], axis=1, keepdims=True)
