"""Taking hard shadows out of what differs from the lit table."""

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
    pieces,
    touching,
)
from graspnet_ros.perception.survey import LEVELS, POCKET
from graspnet_ros.perception.tones import Plane, sample, spread

CAST = 1.7
"""The tolerance of a small shadow's tone, as a multiple of the bare table's."""
CASTERS = 1.0
"""The least area of objects for each of shadow. With less, the tone is a grey object's own."""
SEAM = 2
"""Pixels over which a hard shadow blends into the light."""
SAME_TINT = 0.012
"""How near to the table's the mean colour of a patch of light is."""
REACH = 11
"""How far, at half size, a shadow may lie from the object that casts it."""


def without_hard_shadows(pixels: Pixels, lit: Comparison, area: Flags) -> tuple[Flags, Plane]:
    """What is neither lit nor shaded table, and each pixel's contrast with the likelier one."""
    table, contrast = pixels.survey, lit.contrast
    shade = _compare_with_shade(pixels, lit, area)
    if shade is None:
        return pixels.plane(contrast > 1), contrast
    if table.shaded.any():
        contrast = _in_broad_shadow(pixels, lit, shade, area)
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
        if tone is None:
            return None
        shade = pixels.compare(tone, CAST * lit.tolerance)
        shadow = found & pixels.plane(shade.contrast < 1)
        casters = np.count_nonzero(opened(found & ~shadow, 2))
        return shade if casters > CASTERS * np.count_nonzero(shadow) else None
    level = spread(table.tones, table.shaded, LEVELS)
    tone = np.median(sample(table.tones, table.shaded), axis=1, keepdims=True)
    near = pixels.at(cv2.blur(table.shaded.astype(np.float32), (33, 33)) > 0.01)
    shade = pixels.compare(
        np.where(near, pixels.at(level), tone), pixels.tolerance(level, table.shaded)
    )
    shade.contrast[~near] /= CAST
    return shade


def _in_broad_shadow(pixels: Pixels, lit: Comparison, shade: Comparison, area: Flags) -> Plane:
    """Contrast with the lit table. A patch of its tone in the shade is either light or steel.

    It is light if it joins the lit table, or if its mean colour is just the table's.
    """
    table = pixels.survey
    alike = (np.abs(lit.residual) < 1.3 * lit.tolerance + [[POCKET / 2], [0], [0]]).all(axis=0)
    alike &= shade.contrast > 1
    count, labels = pieces(pixels.plane(alike))
    patch = labels.take(pixels.where)
    sizes = np.bincount(patch, minlength=count)
    tints = np.abs([np.bincount(patch, tint, count) for tint in lit.residual[1:]]).max(axis=0)
    light = (sizes > 50) & (tints < SAME_TINT * sizes)
    joined = np.bincount(patch, pixels.at(grow(table.lit | ~area, 1)), count) > 0
    deep = alike & pixels.at(distance_to(table.shaded) < distance_to(table.lit) - 3)
    return np.select(
        [deep & light[patch], deep & ~joined[patch]], [np.float32(0), shade.contrast], lit.contrast
    )
