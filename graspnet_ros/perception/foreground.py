"""Which pixels are neither table nor shadow."""

from dataclasses import dataclass

import cv2
import numpy as np

from graspnet_ros.arrays import Image
from graspnet_ros.perception import shadows
from graspnet_ros.perception.background import EmptyTable
from graspnet_ros.perception.contrast import Pixels
from graspnet_ros.perception.morphology import Flags, closed, doubled, filled, grow, opened
from graspnet_ros.perception.survey import LEVELS, Survey, survey
from graspnet_ros.perception.tones import (
    Plane,
    Tones,
    colourfulness,
    half_tones,
    sample,
    spread,
)

PLAIN = 0.45
"""A grey nearer to the table than this counts only close to an edge."""
PLAIN_COLOUR = 0.1
NEAR_EDGE = 2
WEAK_EDGE = 0.5
THIN = 3.0
"""The contrast at which a line under 3 pixels wide counts."""
GLARE = 0.3
"""How much brighter than its median the table is where it glares."""
CAST = 1.4
"""The tolerance of a small shadow's tone, as a multiple of the lit table's."""
CLOSE = 1
OUTSIDE = 3.0
BOLD = 6.0
HALO = 2.8
HALO_RING = 2
MOST_HALO = 6.0
LINE = 0.12
LINE_W = 7
BRIGHT = 1.5
SEAM = 2
"""Pixels over which a hard shadow blends into the light."""


@dataclass(frozen=True)
class Foreground:
    mask: Flags
    contrast: Plane
    """Over 1 where a pixel differs from both table and shadow."""
    edges: Plane
    """At half size; over 1 at an edge."""
    glare: Flags
    """At half size: where the table shines so that steel cannot be seen on it."""


def find_foreground(
    image: Image, area: Flags, hidden: Flags, empty: EmptyTable | None
) -> Foreground:
    """The table is learnt from `area`, which is at half size. `hidden` is never foreground."""
    image = np.asarray(cv2.medianBlur(image, 3), np.uint8)
    table = survey(half_tones(image), area, empty)
    pixels = Pixels(image, np.flatnonzero(~doubled(table.lit | table.shaded) & ~hidden), table)
    residual = pixels.tones - pixels.at(table.level)
    tolerance = pixels.tolerance(table.level, table.lit)
    contrast = pixels.contrast(residual, tolerance, empty)
    plain = (np.abs(residual[0]) < PLAIN) & (colourfulness(residual) < PLAIN_COLOUR)
    found = pixels.plane(contrast > 1)

    if table.shaded.any():
        tone = np.median(sample(table.tones, table.shaded), axis=1, keepdims=True)
    else:
        tone = shadows.cast_tone(
            pixels.tones, residual, pixels.where, found & doubled(area), tolerance
        )
    if tone is not None:
        shade, unlike = _against_shade(pixels, table, tone, tolerance, empty)
        shadow = opened(found & pixels.plane(unlike < 1), 1)
        between = (shade[0] > 0) & (residual[0] < 0) & (colourfulness(residual) < PLAIN_COLOUR)
        seam = (
            grow(shadow | doubled(table.shaded), SEAM)
            & grow(~found & ~doubled(table.shaded), SEAM)
            & pixels.plane(between)
        )
        objects = opened(found & ~shadow & ~seam, 1)
        grey = shadows.uncast(shadow, objects, grow(table.shaded | ~area, 1))
        contrast = np.where(pixels.at(grey), contrast, np.minimum(contrast, unlike))
        found &= doubled(grey) | ~(shadow | seam)
        plain |= (unlike < 2) & ~pixels.at(grey)
    found &= ~pixels.plane(plain & ~pixels.at(closed(table.edges > WEAK_EDGE, NEAR_EDGE)))
    strength = pixels.plane(contrast)
    found &= doubled(area) | (strength > OUTSIDE)
    bold = opened(found & (strength > BOLD), 1)
    ring = grow(bold, HALO_RING + 1) & ~grow(bold, HALO_RING)
    halo = HALO * np.median(sample(strength, ring)) if ring.any() else 0
    if halo > 1:
        darker = pixels.plane(residual[0])
        line = (
            cv2.morphologyEx(darker, cv2.MORPH_BLACKHAT, np.ones((LINE_W, LINE_W), np.uint8)) > LINE
        )
        found &= (strength > min(halo, MOST_HALO)) | line | (darker > BRIGHT * tolerance[0])

    solid = opened(filled(closed(found, CLOSE)), 1)
    mask = (solid | (found & (strength > THIN))) & ~hidden
    glare = table.level[0] > np.median(sample(table.level[0], area)) + GLARE
    return Foreground(mask, strength, table.edges, glare)


def _against_shade(
    pixels: Pixels, table: Survey, tone: Tones, tolerance: Tones, empty: EmptyTable | None
) -> tuple[Tones, Plane]:
    """Each pixel's residual and contrast, against the table in hard shadow."""
    if not table.shaded.any():
        residual = pixels.tones - tone
        return residual, pixels.contrast(residual, CAST * tolerance, empty)
    level = spread(table.tones, table.shaded, LEVELS)
    near = pixels.at(cv2.blur(table.shaded.astype(np.float32), (33, 33)) > 0.01)
    residual = pixels.tones - np.where(near, pixels.at(level), tone)
    contrast = pixels.contrast(residual, pixels.tolerance(level, table.shaded), empty)
    return residual, np.where(near, contrast, contrast / CAST)
