"""Where the table is bare: wide, smooth zones that run out to the edge of the work area.

Everything here works on pictures at half size.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from graspnet_ros.perception.morphology import Flags, Labels, flood, grow, pieces, shrink
from graspnet_ros.perception.tones import Plane, Tones, morphed, sample, uniform

EDGE_OVER_GRAIN = 3.4
"""An edge is this many times as steep as the table's grain."""
GRAIN_QUANTILE = 0.4
"""Of steepness: under the median, so that a crowded table does not count as a rough one."""
FAINTEST_EDGE = 0.045
FAINTEST_COLOUR_EDGE = 0.04
SLOPE = 2.0
"""The most edge strength that is put down to a broad slope."""
FIRM, SPECK = 1.5, 10
"""An edge bounds a zone only if so many of its pixels (SPECK) are this strong (FIRM)."""
NARROWEST = 5
"""Radius of the narrowest zone. The table cannot leak into an object through a smaller gap."""
SAME_COLOUR = 0.1
"""Between two zones of one table, in any light."""
DEEPEST_SHADOW = 1.1


@dataclass(frozen=True)
class Zones:
    """Connected parts of the bare table."""

    labels: Labels
    """Each pixel's zone; 0 where the table is not known to be bare."""
    areas: np.ndarray
    tones: np.ndarray
    """3 x zones: the mean of each."""

    @classmethod
    def of(cls, bare: Flags, tones: Tones) -> "Zones":
        count, labels = pieces(bare)
        some = labels[::2, ::2].ravel()
        areas = np.bincount(some, minlength=count)
        sums = np.stack([np.bincount(some, plane[::2, ::2].ravel(), count) for plane in tones])
        means = sums / np.maximum(areas, 1)
        areas[0] = 0
        return cls(labels, 4 * areas, means)

    def where(self, chosen: Flags) -> Flags:
        """The pixels of the chosen zones."""
        return (chosen & (self.areas > 0)).take(self.labels)


def steepness(tones: Tones) -> Tones:
    """The morphological gradient of each plane, without specks and scratches."""
    clean = (np.asarray(cv2.medianBlur(plane, 3), np.float32) for plane in tones)
    return np.stack([morphed(plane, cv2.MORPH_GRADIENT, 3) for plane in clean])


def edge_limits(steep: Tones, area: Flags) -> Tones:
    """How steep an edge must be in each channel, to stand out of the table's grain."""
    faintest = (FAINTEST_EDGE, FAINTEST_COLOUR_EDGE, FAINTEST_COLOUR_EDGE)
    return uniform(
        np.maximum(
            EDGE_OVER_GRAIN * np.quantile(sample(steep, area), GRAIN_QUANTILE, axis=1), faintest
        )
    )


def edge_strength(steep: Tones, limits: Tones) -> Plane:
    """Over 1 at an edge. The broad slopes of glare and of soft shadows do not count."""
    strength = (steep / limits).max(axis=0)
    slope = morphed(strength, cv2.MORPH_OPEN, 9)
    return strength - np.clip(slope - 0.3, 0, SLOPE)


def find_bare(tones: Tones, edges: Plane, area: Flags, empty: bool = False) -> Flags:
    """The table's open stretches. If it is known to be `empty`, enclosed ones count too."""
    count, labels = pieces(edges > 1)
    firm = np.bincount(labels[edges > FIRM], minlength=count) >= SPECK
    smooth = shrink(~firm.take(labels), 1)
    rim = area & ~shrink(np.pad(area, 1), 1)[1:-1, 1:-1]
    for radius in (2 if empty else NARROWEST, 1):
        zones = Zones.of(shrink(smooth, radius) & area, tones)
        if zones.areas.any():
            break
    else:
        return area
    contact = np.bincount(zones.labels[rim], minlength=len(zones.areas))
    main = np.argmax(zones.areas * (contact + 1.0))
    unlike = np.abs(zones.tones - zones.tones[:, main, None])
    table = (unlike[0] < DEEPEST_SHADOW) & (unlike[1:].max(axis=0) < SAME_COLOUR)
    table &= (contact > 4) | empty
    table[main] = True
    cores = zones.where(table)
    return (flood(cores, smooth, 60) if empty else grow(cores, radius)) & shrink(edges < 1, 1)
