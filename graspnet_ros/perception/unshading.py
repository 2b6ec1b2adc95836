"""Taking hard shadows out of what differs from the lit table."""

import cv2
import numpy as np

from graspnet_ros.perception.cast_shadows import cast_tone
from graspnet_ros.perception.contrast import Comparison, Pixels
from graspnet_ros.perception.morphology import (
    Flags,
    Pieces,
    distance_to,
    doubled,
    grow,
    halved,
    opened,
    touching,
)
from graspnet_ros.perception.samples import quantile, some_of, values_at
from graspnet_ros.perception.survey import LEVELS, POCKET
from graspnet_ros.perception.tones import Plane, spread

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
_LEEWAY = np.array([[POCKET / 2], [0], [0]], np.float32)


def without_hard_shadows(pixels: Pixels, lit: Comparison, area: Flags) -> tuple[Flags, Plane]:
    """Which pixels are neither lit nor shaded table, and their contrast with the likelier one."""
    table, contrast = pixels.survey, lit.contrast
    shade = _compare_with_shade(pixels, lit, area)
    if shade is None:
        return contrast > 1, contrast
    if table.shaded.any():
        contrast = _in_broad_shadow(pixels, lit, shade, area)
    found, shaded = contrast > 1, doubled(table.shaded[pixels.box])
    shadow = opened(pixels.plane(found & (shade.contrast < 1)), 1)
    between = (shade.residual[0] > 0) & (lit.residual[0] < 0) & lit.grey
    seam, dark = between & pixels.of(grow(shadow | shaded, SEAM)), pixels.of(shadow)
    by_light = pixels.of(grow(~(pixels.plane(found) | shaded), SEAM))
    objects = opened(pixels.plane(found & ~dark & ~(seam & by_light)), 1)
    # A patch that nothing could cast is a grey object.
    patches, broad = halved(shadow), grow(table.shaded, 7) | grow(~area, 1)
    far = touching(patches, ~grow(halved(objects), REACH))
    uncast = pixels.of(doubled(grow(far & ~touching(far, broad[pixels.box]), 1)))
    found &= uncast | ~(dark | (seam & ~pixels.of(objects)))
    return found, np.where(uncast, contrast, np.minimum(contrast, shade.contrast))


def _compare_with_shade(pixels: Pixels, lit: Comparison, area: Flags) -> Comparison | None:
    table = pixels.survey
    if not table.shaded.any():
        found = (lit.contrast > 1) & pixels.at(area)
        tone = cast_tone(pixels, lit, pixels.plane(found))
        if tone is None:
            return None
        shade = pixels.compare(tone, CAST * lit.tolerance)
        shadow = found & (shade.contrast < 1)
        casters = np.count_nonzero(opened(pixels.plane(found & ~shadow), 2))
        return shade if casters > CASTERS * np.count_nonzero(shadow) else None
    level = spread(table.tones, table.shaded, LEVELS)
    tone = quantile(values_at(table.tones, some_of(table.shaded)))[:, None]
    near = pixels.at(cv2.blur(table.shaded.astype(np.float32), (33, 33)) > 0.01)
    shade = pixels.compare(
        np.where(near, pixels.at(level), tone), pixels.tolerance(level, table.shaded)
    )
    np.divide(shade.contrast, CAST, out=shade.contrast, where=~near)
    return shade


def _in_broad_shadow(pixels: Pixels, lit: Comparison, shade: Comparison, area: Flags) -> Plane:
    """Contrast with the lit table. A patch of its tone in the shade is either light or steel.

    It is light if it joins the lit table, or if its mean colour is just the table's.
    """
    table = pixels.survey
    alike = (np.abs(lit.residual) < 1.3 * lit.tolerance + _LEEWAY).all(axis=0)
    alike &= shade.contrast > 1
    deep = alike & pixels.at(distance_to(table.shaded) < distance_to(table.lit) - 3)
    if not deep.any():
        return lit.contrast
    pieces, chosen = Pieces(pixels.plane(alike)), np.flatnonzero(alike)
    patch = pieces.labels.take(pixels.where[chosen])
    sizes, by_light = np.bincount(patch), pixels.at(grow(table.lit | ~area, 1))
    tints = np.abs([np.bincount(patch, tint[chosen]) for tint in lit.residual[1:]]).max(axis=0)
    light = (sizes > 50) & (tints < SAME_TINT * sizes)
    joined = np.bincount(patch, by_light[chosen]) > 0
    contrast, steel = lit.contrast.copy(), chosen[deep[chosen] & ~joined[patch]]
    contrast[steel] = shade.contrast[steel]
    contrast[chosen[deep[chosen] & light[patch]]] = 0
    return contrast
