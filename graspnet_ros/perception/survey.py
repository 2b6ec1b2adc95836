"""A first look, at half size: where the table is bare, and what it looks like in this light."""

from dataclasses import dataclass

import numpy as np

from graspnet_ros.perception import shadows, table
from graspnet_ros.perception.background import EmptyTable, trust
from graspnet_ros.perception.morphology import Flags, shrink
from graspnet_ros.perception.tones import Plane, Tones, colourfulness, halve, resized, spread

POCKET = 0.1
"""How near in brightness to the open table a smooth patch between objects must be."""
POCKET_COLOUR = 0.03
LEVELS = 2
"""The table's tone is a mean over about 2**LEVELS pixels."""


@dataclass(frozen=True)
class Survey:
    """All but `grain` and `doubt` are at half size."""

    tones: Tones
    """The picture without the table's grain."""
    edges: Plane
    """Over 1 at an edge."""
    lit: Flags
    """Bare table, in the light."""
    shaded: Flags
    """Bare table, in a broad and hard shadow."""
    level: Tones
    """What the lit table would look like if it were all bare."""
    grain: Plane
    """The table's pattern, as far as the picture of the empty table is trusted."""
    doubt: Plane
    """What the pattern may add where it is not."""
    empty: EmptyTable | None


def survey(tones: Tones, area: Flags, empty: EmptyTable | None) -> Survey:
    """Learn the table from the `area` of a half-size picture."""
    steep = table.steepness(tones)
    grain = trusted = np.zeros(np.multiply(area.shape, 2), np.float32)
    if empty is None:
        limits = table.edge_limits(steep, area)
    else:
        grain, before = empty.grain(tones[0], area), steep[0].copy()
        steep[:1] = table.steepness(tones[:1] - halve(grain))
        limits = table.edge_limits(steep, area)
        trusted = grain * resized(trust(before, steep[0], limits[0, 0, 0]), grain.shape)
        tones = np.stack([tones[0] - halve(trusted), *tones[1:]])
        steep[0] = np.minimum(steep[0], before)
    edges = table.edge_strength(steep, limits)
    bare = table.find_bare(tones, edges, area)
    shaded = shadows.broad_shadow(tones, bare)
    lit = bare & ~shaded
    off = tones - spread(tones, lit, 3)
    alike = (np.abs(off[0]) < POCKET) & (colourfulness(off) < POCKET_COLOUR)
    lit |= shrink(alike & (edges < 1), 2) & ~shaded
    level = spread(tones, lit, LEVELS)
    return Survey(tones, edges, lit, shaded, level, trusted, grain - trusted, empty)
