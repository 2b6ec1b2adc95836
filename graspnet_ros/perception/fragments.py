"""Joining the pieces of an object whose middle looks like the table: steel under glare, say."""

import cv2
import numpy as np

from graspnet_ros.perception.foreground import Foreground
from graspnet_ros.perception.morphology import Flags, Labels, contours

SMALLEST = 20
"""Pixels round the smallest piece that is worth joining."""
CRACK = 7
"""A gap that is always bridged, in pixels."""
FAINT_GAP = 25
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


def join(foreground: Foreground) -> Flags:
    """The mask, with a line from each long piece to what continues it."""
    mask = foreground.mask.copy()
    rims = [rim for rim in contours(mask) if len(rim) > SMALLEST]
    if len(rims) < 2:
        return mask
    points = np.vstack(rims)
    owners = np.repeat(np.arange(len(rims)), [len(rim) for rim in rims])
    centers = np.array([rim.mean(axis=0) for rim in rims])
    centred = [rim - center for rim, center in zip(rims, centers, strict=True)]
    all_spreads, all_axes = np.linalg.eigh([rim.T @ rim / len(rim) for rim in centred])
    slender = all_spreads[:, 0] < (SLENDER / 2) ** 2
    for index, rim in enumerate(rims):
        spreads, (across, along) = all_spreads[index], all_axes[index].T
        if spreads[1] < ELONGATED * spreads[0]:
            continue
        for ahead in (along, -along):
            offsets = centers - centers[index]
            in_line = np.abs(offsets @ across) < ALIGNED * (offsets @ ahead)
            if not in_line.any():
                continue
            others, reach = points[in_line[owners]], rim @ ahead
            tip = rim[reach > reach.max() - 6].mean(axis=0)
            gaps, aside = (others - tip) @ ahead, np.abs((others - tip) @ across)
            gaps[(gaps < 0) | (aside > 3 + 0.1 * gaps)] = np.inf
            if gaps.min(initial=np.inf) < GLARE_GAP:
                ends = np.rint([tip, others[gaps.argmin()]]).astype(np.int32)
                other = owners[in_line[owners]][gaps.argmin()]
                parallel = abs(all_axes[other][:, 1] @ along) > np.cos(ALIGNED)
                shaft = slender[other] and parallel and gaps.min() < SHAFT_GAP
                if shaft or _continues(ends, foreground):
                    cv2.line(mask.view(np.uint8), ends[0], ends[1], (1,), 3)
    return mask


def _continues(ends: Labels, foreground: Foreground) -> bool:
    """Whether the line between two pixels may lie on an object."""
    start, stop = ends
    path = np.linspace(start, stop, int(np.linalg.norm(stop - start)) + 2).round().astype(int)
    u, v = path[~foreground.mask[path[:, 1], path[:, 0]]].T
    return bool(
        len(u) <= CRACK
        or foreground.glare[v // 2, u // 2].mean() > 0.5
        or (len(u) < FAINT_GAP and _trace_of(foreground, u, v) > 0.9)
    )


def _trace_of(foreground: Foreground, u: Labels, v: Labels) -> float:
    """The share of these pixels that have some contrast round them."""
    around = [
        cv2.getRectSubPix(foreground.strength, (5, 5), point)
        for point in zip(u.tolist(), v.tolist(), strict=True)
    ]
    return float(np.mean(np.minimum(around, 1.5).mean(axis=(1, 2)) > FAINT))
