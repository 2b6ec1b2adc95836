"""Which pixels are neither table nor shadow."""

from dataclasses import dataclass

import numpy as np

from graspnet_ros.arrays import Image
from graspnet_ros.perception import tints
from graspnet_ros.perception.background import EmptyTable
from graspnet_ros.perception.contrast import Pixels
from graspnet_ros.perception.halo import without_soft_shadows
from graspnet_ros.perception.morphology import (
    Flags,
    closed,
    doubled,
    filled,
    grow,
    opened,
    shrink,
)
from graspnet_ros.perception.samples import NEIGHBOURS, around, quantile
from graspnet_ros.perception.scope import Scope
from graspnet_ros.perception.survey import survey
from graspnet_ros.perception.tones import Plane, denoised, half_tones
from graspnet_ros.perception.unshading import without_hard_shadows
from graspnet_ros.perception.window import PIXELS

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
"""A table is ruled if it has faint lines, under this strength, of so many pixels in 640x480."""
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


def find_foreground(image: Image, scope: Scope, empty: EmptyTable | None) -> Foreground | None:
    """None if all is bare table. What is hidden is never foreground."""
    image = denoised(image)
    table = survey(half_tones(image), scope, empty)
    blocks = np.flatnonzero(~(table.lit | table.shaded | scope.hidden))
    if len(blocks) == 0:
        return None
    pixels = Pixels(image, blocks, table)
    lit = pixels.compare(pixels.at(table.level), pixels.tolerance(table.level, table.lit))
    found, contrast = without_hard_shadows(pixels, lit, scope.area)
    strength, area = lit.strength(contrast), pixels.at(scope.area)

    plain = (lit.grey & (np.abs(lit.residual[0]) < PLAIN)) | (contrast < 2)
    found &= ~plain | pixels.at(closed(table.edges > WEAK_EDGE, 2))
    found &= area | (strength > OUTSIDE)
    found = without_soft_shadows(pixels, lit, found, strength, area)
    if empty is None:
        found = _without_ruling(pixels, found, strength)
    mask, strengths = pixels.plane(found), pixels.plane(strength)
    outer = np.flatnonzero(found & ~pixels.of(shrink(mask, 1)))
    strongest = around(strengths, pixels.where[outer], NEIGHBOURS).max(axis=0)
    fringe = outer[strength[outer] <= np.minimum(FRINGE * strongest, SURE)]
    found[fringe] = mask.ravel()[pixels.where[fringe]] = False

    mask = opened(filled(closed(mask, 1)), 1)
    mask.ravel()[pixels.where[found & (strength > THIN) & ~pixels.of(mask)]] = True
    glare = table.level[0] > quantile(table.level[0].take(scope.some)) + GLARE
    mask &= doubled(~scope.hidden[pixels.box])
    whole = pixels.uncropped(mask.view(np.uint8)).view(bool)
    foreground = Foreground(whole, pixels.uncropped(strengths), table.edges, glare)
    if empty and table.shaded.any() and tints.has_white_noise(table.tones, scope):
        shade = scope.area & grow(table.shaded, 5) & ~grow(table.lit, 1)
        odd = tints.tinted(table.tones, table.shaded) & shade & ~empty.stains
        _add(foreground, tints.patches(odd, foreground.strength[::2, ::2] > THIN))
    return foreground


def _add(foreground: Foreground, patches: Flags) -> None:
    """Let half-size patches count as clear and sharp."""
    if patches.any():
        where = np.flatnonzero(doubled(patches))
        foreground.mask.ravel()[where] = True
        foreground.strength.ravel()[where] = np.maximum(foreground.strength.take(where), THIN)
        foreground.edges[patches] = np.maximum(foreground.edges[patches], THIN)


def _without_ruling(pixels: Pixels, found: Flags, strength: Plane) -> Flags:
    """On a ruled or scratched table, a thin part must be stronger than the table's own lines."""
    faint = found & (strength < RULING)
    least = RULED * max(1, 4 * pixels.survey.edges.size / PIXELS)
    if np.count_nonzero(faint) < least:
        return found
    bodies = grow(opened(closed(pixels.plane(found), 1), 2), 1)
    lines = faint & ~pixels.of(grow(bodies, 3))
    if np.count_nonzero(lines) < least:
        return found
    return found & (pixels.of(bodies) | (strength > 1.2 * quantile(strength[lines], 0.95)))
