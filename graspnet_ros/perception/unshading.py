"""Taking shadows, hard and soft, out of what differs from the lit table."""

import cv2
import numpy as np

from graspnet_ros.perception.cast_shadows import cast_tone
from graspnet_ros.perception.contrast import Comparison, Pixels
from graspnet_ros.perception.morphology import (
    Flags,
    distance_to,
    doubled,
    grow,
    halved,
    opened,
    touching,
)
from graspnet_ros.perception.survey import LEVELS
from graspnet_ros.perception.tones import Plane, morphed, sample, spread

CAST = 1.7
"""The tolerance of a small shadow's tone, as a multiple of the bare table's."""
SEAM = 2
"""Pixels over which a hard shadow blends into the light."""
REACH = 11
"""How far, at half size, a shadow may lie from the object that casts it."""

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


def without_hard_shadows(pixels: Pixels, lit: Comparison, area: Flags) -> tuple[Flags, Plane]:
    """What is neither lit nor shaded table, and each pixel's contrast with the likelier one."""
    table, contrast = pixels.survey, lit.contrast
    shade = _compare_with_shade(pixels, lit, area)
    if shade is None:
        return pixels.plane(contrast > 1), contrast
    if table.shaded.any():  # steel in the shade can have the tone of the lit table
        alike = pixels.plane((contrast < 1.3) & (shade.contrast > 1))
        astray = alike & ~touching(alike, doubled(grow(table.lit | ~area, 1)))
        deep = pixels.at(grow(table.shaded, 4) & ~grow(table.lit, 3))
        contrast = np.where(deep & astray.take(pixels.where), shade.contrast, contrast)
    found, shaded = pixels.plane(contrast > 1), doubled(table.shaded)
    shadow = opened(found & pixels.plane(shade.contrast < 1), 1)
    between = pixels.plane((shade.residual[0] > 0) & (lit.residual[0] < 0) & lit.grey)
    seam = between & grow(shadow | shaded, SEAM)
    objects = opened(found & ~shadow & ~(seam & grow(~found & ~shaded, SEAM)), 1)
    # A patch that nothing could cast is a grey object.
    patches, broad = halved(shadow), grow(table.shaded, 7) | grow(~area, 1)
    uncast = touching(patches & ~touching(patches, broad), distance_to(halved(objects)) > REACH)
    uncast = grow(uncast, 1)
    found &= doubled(uncast) | ~(shadow | (seam & ~objects))
    return found, np.where(pixels.at(uncast), contrast, np.minimum(contrast, shade.contrast))


def _compare_with_shade(pixels: Pixels, lit: Comparison, area: Flags) -> Comparison | None:
    table = pixels.survey
    if not table.shaded.any():
        found = pixels.plane(lit.contrast > 1) & doubled(area)
        tone = cast_tone(pixels, lit, found)
        return None if tone is None else pixels.compare(tone, CAST * lit.tolerance)
    level = spread(table.tones, table.shaded, LEVELS)
    tone = np.median(sample(table.tones, table.shaded), axis=1, keepdims=True)
    near = pixels.at(cv2.blur(table.shaded.astype(np.float32), (33, 33)) > 0.01)
    shade = pixels.compare(
        np.where(near, pixels.at(level), tone), pixels.tolerance(level, table.shaded)
    )
    shade.contrast[~near] /= CAST
    return shade


def without_soft_shadows(pixels: Pixels, lit: Comparison, found: Flags, strength: Plane) -> Flags:
    """Under diffuse light every object has a dark halo. Its strength is measured, and cut off."""
    bold = opened(found & pixels.plane(lit.strength(lit.contrast) > BOLD), 1)
    if np.count_nonzero(bold) <= BOLD_SHARE * np.count_nonzero(found):
        return found  # pale objects, beside which no halo can be measured
    ring = grow(bold, 3) & ~grow(bold, 2)
    grey = pixels.plane(lit.grey)
    beside = sample(strength, ring) * sample(grey, ring)
    halo = min(HALO * float(np.median(beside)), BOLD) if ring.any() else 0
    if halo < FAINTEST_HALO:
        return found
    darker = lit.residual[0]
    brightness = pixels.plane(darker)
    stronger = strength > np.minimum(halo, HALO_SHARE * morphed(strength, cv2.MORPH_DILATE, 21))
    line = morphed(brightness, cv2.MORPH_BLACKHAT, 7) > LINE
    gap = morphed(brightness, cv2.MORPH_TOPHAT, 11) > RIDGE
    gap &= pixels.plane(lit.grey & (darker < 0) & (darker > -DEEPEST_GAP))
    return found & ~gap & (stronger | line | (brightness > BRIGHT * lit.unit))
