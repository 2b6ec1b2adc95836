"""Which pixels are neither table nor shadow."""

from dataclasses import dataclass

import cv2
import numpy as np

from graspnet_ros.arrays import Image
from graspnet_ros.perception.background import EmptyTable
from graspnet_ros.perception.contrast import Pixels
from graspnet_ros.perception.halo import without_soft_shadows
from graspnet_ros.perception.morphology import Flags, closed, doubled, filled, grow, opened, shrink
from graspnet_ros.perception.survey import survey
from graspnet_ros.perception.tones import Plane, denoised, half_tones, morphed, sample
from graspnet_ros.perception.unshading import without_hard_shadows

PLAIN = 0.6
"""A grey that is nearer to the table's brightness than this counts only close to an edge."""
WEAK_EDGE = 0.5
OUTSIDE = 3.0
"""The strength that counts outside the work area, where less is known of the table."""
THIN = 2.0
"""The strength at which a line under 3 pixels wide counts."""
FRINGE = 0.35
"""An outermost pixel with less than this share of its neighbour's strength is mostly table."""
SURE = 10.0
"""But a pixel of this strength always counts."""
RULING, RULED = 4.0, 600
"""A table is ruled if it has faint lines, under this strength, of so many pixels."""
GLARE = 0.3
"""How much brighter than its median the table is where it glares."""


@dataclass(frozen=True)
class Foreground:
    mask: Flags
    strength: Plane
    """How much each pixel differs from both table and shadow."""
    edges: Plane
    """At half size; over 1 at an edge."""
    glare: Flags
    """At half size: where the table shines so that steel cannot be seen on it."""
    unmarked: Flags
    """Where the table is known to have no stain or fixture."""


def find_foreground(
    image: Image, area: Flags, hidden: Flags, empty: EmptyTable | None
) -> Foreground:
    """The table is learnt from `area`, which is at half size. `hidden` is never foreground."""
    image = denoised(image)
    table = survey(half_tones(image), area, empty)
    pixels = Pixels(image, np.flatnonzero(~doubled(table.lit | table.shaded) & ~hidden), table)
    lit = pixels.compare(pixels.at(table.level), pixels.tolerance(table.level, table.lit))
    found, contrast = without_hard_shadows(pixels, lit, area)
    strength = pixels.plane(lit.strength(contrast))

    plain = (lit.grey & (np.abs(lit.residual[0]) < PLAIN)) | (contrast < 2)
    found &= ~pixels.plane(plain & ~pixels.at(closed(table.edges > WEAK_EDGE, 2)))
    found &= doubled(area) | (strength > OUTSIDE)
    found = without_soft_shadows(pixels, lit, found, strength, doubled(area))
    if empty is None:
        found = _without_ruling(found, strength)
    fringe = np.minimum(FRINGE * morphed(strength, cv2.MORPH_DILATE, 3), SURE)
    found &= shrink(found, 1) | (strength > fringe)

    mask = opened(filled(closed(found, 1)), 1) | (found & (strength > THIN))
    glare = table.level[0] > np.median(sample(table.level[0], area)) + GLARE
    unmarked = np.zeros_like(mask) if empty is None else ~empty.marks
    return Foreground(mask & ~hidden, strength, table.edges, glare, unmarked)


def _without_ruling(found: Flags, strength: Plane) -> Flags:
    """On a ruled or scratched table, a thin part must be stronger than the table's own lines."""
    bodies = grow(opened(closed(found, 1), 2), 1)
    lines = found & ~grow(bodies, 3) & (strength < RULING)
    if np.count_nonzero(lines) < RULED:
        return found
    return found & (bodies | (strength > 1.2 * np.quantile(sample(strength, lines), 0.95)))
