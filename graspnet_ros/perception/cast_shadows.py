"""The hard shadows of the objects themselves, which are too small to be zones of the table."""

import numpy as np

from graspnet_ros.perception.contrast import Comparison, Pixels
from graspnet_ros.perception.morphology import Flags, closed, doubled, grow, halved, opened, shrink
from graspnet_ros.perception.samples import NEIGHBOURS, around, quantile
from graspnet_ros.perception.shadows import FAINTEST
from graspnet_ros.perception.table import DEEPEST_SHADOW
from graspnet_ros.perception.tones import Tones

TINT = 0.07
"""How far a shadow's colour may be from the table's."""
STOUT = 3
"""Half-size radius of the thinnest part that counts: the dark side of a shaft proves nothing."""
FLAT = 1.0
"""In tolerances, how much darker a shadow may grow from one pixel to the next."""
SHARE = 0.05
"""The least share of all outlines that shadows line, counted by their summed normals."""
LEAST = 65
"""And the fewest pixels, so counted: less may be the dim side of one grey, round object."""
ONE_SIDED = 0.5
"""The least length of the mean normal there: 0 all round a thing, 1 on one flat side."""

_COMPASS = np.exp(2j * np.pi * np.arange(16) / 16).astype(np.complex64)
_CIRCLE = np.rint(3.6 * np.column_stack([_COMPASS.real, _COMPASS.imag])).astype(np.intp)


def cast_tone(pixels: Pixels, lit: Comparison, found: Flags) -> Tones | None:
    """The 3 x 1 tone of the objects' own hard shadows, if they have any.

    It is the flat, dark grey that lines their outlines on one side only, as no paint does.
    """
    tones, where, tolerance = pixels.tones, pixels.where, lit.tolerance
    inner = shrink(closed(found, 1), 1)
    body = grow(inner, 1)
    stout = grow(opened(halved(body), STOUT), 1)
    ring = np.flatnonzero(pixels.of((inner ^ shrink(inner, 1)) & doubled(stout)))
    darker, *tints = lit.residual.take(ring, axis=1)
    grey = (np.abs(tints) < TINT + tolerance[1:] / 2).all(axis=0)
    dark = ring[grey & (darker < -FAINTEST) & (darker > -DEEPEST_SHADOW)]
    least = max(SHARE * len(ring), LEAST)
    if len(dark) < least:
        return None
    darkest_near = around(pixels.plane(lit.residual[0]), where[dark], NEIGHBOURS).min(axis=0)
    dark = dark[lit.residual[0].take(dark) - darkest_near < FLAT * tolerance[0]]
    if len(dark) < least:
        return None
    dark = dark[np.argsort(tones[0].take(dark))]
    seen = tones.take(dark, axis=1)
    inward = (_COMPASS[:, None] * around(body, where[dark], _CIRCLE)).sum(axis=0)
    normals = np.append(0, (inward / (np.abs(inward) + 1e-6)).cumsum())
    ends = np.searchsorted(seen[0], seen[0] + max(0.06, 1.2 * tolerance[0, 0]))
    sidedness = np.abs(normals[ends] - normals[:-1])  # of each band of brightness
    best = sidedness.argmax()
    if sidedness[best] < max(least, ONE_SIDED * (ends[best] - best)):
        return None
    return quantile(seen[:, best : ends[best]])[:, None]
