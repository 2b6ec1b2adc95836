"""Joining the pieces of an object whose middle looks like the table: steel under glare, say."""

from collections.abc import Iterator

import cv2
import numpy as np

from graspnet_ros.perception.foreground import Foreground
from graspnet_ros.perception.morphology import Labels, contours
from graspnet_ros.perception.samples import around, square

SMALLEST = 20
"""Pixels round the smallest piece that is worth joining."""
CRACK = 7
"""A gap that is always bridged, in pixels."""
FAINT_GAP = 32
"""The longest gap that is bridged over a trace of the object."""
GLARE_GAP = 110
"""And over glare."""
SLENDER, SHAFT_GAP = 6, 45
"""A piece this narrow is the end of a shaft, if it is in line and no further off than this."""
FAINT = 0.5
"""The mean strength that is a trace."""
ALIGNED = 0.2
"""How far, in radians, the next piece's centre may be off a piece's axis."""
ELONGATED = 2.5
"""The least ratio of a piece's two variances at which it has an axis."""
MOST = 300
"""Of more pieces than this, only the largest are joined."""
_AROUND = square(2)


def joined_rims(foreground: Foreground) -> list[Labels]:
    """The rims of the mask's pieces, with a line from each long one to what continues it."""
    rims = contours(foreground.mask)
    large = sorted((rim for rim in rims if len(rim) > SMALLEST), key=len)[-MOST:]
    if len(large) < 2 or not (bridges := list(_bridges(large, foreground))):
        return rims
    mask = foreground.mask.copy()
    cv2.polylines(mask.view(np.uint8), bridges, False, (1,), 3)
    return contours(mask)


def _bridges(rims: list[Labels], foreground: Foreground) -> Iterator[Labels]:
    """The two ends of each line. Points and directions are complex numbers, u + vj."""
    sizes = np.array([len(rim) for rim in rims])
    starts = sizes.cumsum() - sizes
    points = np.concatenate(rims).astype(float).view(complex)[:, 0]
    centers = np.add.reduceat(points, starts) / sizes
    centred = points - centers.repeat(sizes)
    radii = np.abs(centred)
    stretch, spread = (np.add.reduceat(each**2, starts) / sizes for each in (centred, radii))
    along, across = (spread + np.abs(stretch)) / 2, (spread - np.abs(stretch)) / 2  # variances
    axes, radii = np.exp(0.5j * np.angle(stretch)), np.maximum.reduceat(radii, starts)
    longest = GLARE_GAP if foreground.glare.any() else SHAFT_GAP
    offsets = (centers - centers[:, None]) / axes[:, None]
    in_line = np.abs(offsets.imag) < ALIGNED * np.abs(offsets.real)
    in_line &= np.abs(offsets) < radii + radii[:, None] + longest
    in_line &= (along >= ELONGATED * across)[:, None]
    for sign in (1, -1):
        ahead = in_line & (sign * offsets.real > 0)
        for index in np.flatnonzero(ahead.any(axis=1)):
            own, axis = points[starts[index] :][: sizes[index]], sign * axes[index]
            reach = (own / axis).real
            tip = own[reach > reach.max() - 6].mean()
            others = np.flatnonzero(ahead[index].repeat(sizes))
            seen = (points[others] - tip) / axis
            fits = (seen.real >= 0) & (np.abs(seen.imag) <= 3 + 0.1 * seen.real)
            gaps = np.where(fits, seen.real, np.inf)
            if (gap := gaps.min()) < longest:
                nearest = others[gaps.argmin()]
                other, end = np.searchsorted(starts, nearest, "right") - 1, points[nearest]
                ends = np.rint([[tip.real, tip.imag], [end.real, end.imag]]).astype(np.int32)
                parallel = abs((axes[other] / axis).real) > np.cos(ALIGNED)
                shaft = across[other] < (SLENDER / 2) ** 2 and parallel and gap < SHAFT_GAP
                if shaft or _continues(ends, foreground):
                    yield ends


def _continues(ends: Labels, foreground: Foreground) -> bool:
    """Whether the line between two pixels may lie on an object."""
    start, stop = ends
    path = np.linspace(start, stop, int(np.linalg.norm(stop - start)) + 2).round().astype(int)
    u, v = path[~foreground.mask[path[:, 1], path[:, 0]]].T
    if len(u) <= CRACK or foreground.glare[v // 2, u // 2].mean() > 0.5:
        return True
    near = around(foreground.strength, v * foreground.mask.shape[1] + u, _AROUND)
    return len(u) < FAINT_GAP and np.mean(np.minimum(near, 1.5).mean(axis=0) > FAINT) > 0.9
