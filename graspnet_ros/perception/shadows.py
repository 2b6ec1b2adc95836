"""Telling shadows from objects.

A hard shadow is the table under ambient light alone, so all of them have one tone. A soft one
is a smooth grey ramp up from something darker.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.perception.morphology import (
    Flags,
    closed,
    distance_to,
    grow,
    halved,
    opened,
    pieces,
    shrink,
)
from graspnet_ros.perception.table import DEEPEST_SHADOW, Zones
from graspnet_ros.perception.tones import Tones, deviation, sample

FAINTEST = 0.14
"""How much darker than the lit table a hard shadow is at least."""
TINT = 0.07
"""How far a shadow's colour may be from the table's."""
EVEN = 0.09
"""The most that brightness varies within a broad shadow."""
SHARE = 0.07
ONE_SIDED = 0.5
REACH = 11
"""How far, at half size, a shadow lies from the object that casts it."""


def broad_shadow(tones: Tones, bare: Flags) -> Flags:
    """The zones of bare table that lie in the hard shadow of something big, such as the arm."""
    zones = Zones.of(bare, tones)
    lit = zones.tones[0, zones.areas >= 0.03 * zones.areas.sum()].max(initial=-np.inf)
    shaded = zones.where((zones.tones[0] < lit - FAINTEST) & (zones.areas > 100))
    if shaded.any():
        brightness = sample(tones[0], shaded)
        if deviation(brightness - np.median(brightness)) < EVEN:
            return shaded
    return np.zeros_like(bare)


def cast_tone(
    tones: Tones, residual: Tones, where: NDArray[np.intp], found: Flags, tolerance: Tones
) -> Tones | None:
    """The tone of the objects' own hard shadows, if they have any.

    It is the dark grey that lines their outlines on one side only, as no paint does.
    """
    body = opened(closed(found, 1), 1)
    inner = shrink(body, 1)
    ring = np.flatnonzero((inner & ~shrink(inner, 1)).take(where))
    darker, *tints = residual.take(ring, axis=1)
    grey = (np.abs(tints) < TINT + tolerance[1:] / 2).all(axis=0)
    dark = ring[grey & (darker < -FAINTEST) & (darker > -DEEPEST_SHADOW)]
    if len(dark) < 30:
        return None
    dark = dark[np.argsort(tones[0].take(dark))]
    seen = tones.take(dark, axis=1)
    blurred = cv2.blur(body.view(np.uint8) * np.uint8(255), (7, 7))
    du, dv = (slope.take(where[dark]) for slope in cv2.spatialGradient(blurred))
    normals = np.append(0, np.exp(1j * np.arctan2(dv, du)).cumsum())
    ends = np.searchsorted(seen[0], seen[0] + 1.2 * tolerance[0, 0])
    sidedness = np.abs(normals[ends] - normals[:-1])
    best = sidedness.argmax()
    if sidedness[best] < max(SHARE * len(ring), ONE_SIDED * (ends[best] - best)):
        return None
    return np.median(seen[:, best : ends[best]], axis=1, keepdims=True)


def uncast(shadow: Flags, objects: Flags, outside: Flags) -> Flags:
    """At half size, the pieces of `shadow` that nothing could cast: grey objects."""
    shadow = halved(shadow)
    count, labels = pieces(shadow)
    far = np.bincount(labels[shadow & (distance_to(halved(objects)) > REACH)], minlength=count) > 0
    far[labels[outside]] = False
    return grow(far.take(labels), 1)
