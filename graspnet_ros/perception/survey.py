"""A first look, at half size: where the table is bare, and what it looks like in this light."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from graspnet_ros.perception import shadows, table
from graspnet_ros.perception.background import EmptyTable, distrust
from graspnet_ros.perception.morphology import Flags, shrink
from graspnet_ros.perception.scope import Scope
from graspnet_ros.perception.tones import Plane, Tones, mixed, spread, uniform
from graspnet_ros.perception.zones import judge

POCKET = 0.1
"""How near in brightness to the open table a smooth patch between objects must be."""
POCKET_COLOUR = 0.03
LEVELS = 2
"""The table's tone is a mean over about 2**LEVELS pixels."""


@dataclass(frozen=True)
class Survey:
    """Its planes are at half size."""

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
    empty: EmptyTable | None
    gains: NDArray[np.float32] | None
    """How strongly the empty table's grains show, if it has any."""
    doubt: Plane | None
    """The share of them that is not trusted, if any."""


def survey(tones: Tones, scope: Scope, empty: EmptyTable | None) -> Survey:
    """Learn the table from a half-size picture, whose `tones` lose their grain in place."""
    steep, gains, doubt, roughened = table.steepness(tones), None, None, None
    if empty is None or empty.plain:
        limits = table.edge_limits(steep, scope)
    else:
        gains, before = empty.gains(tones[0], scope), steep[0]
        grain = mixed(empty.half_grains, gains)
        tones[0] -= grain
        steep[:1] = table.steepness(tones[:1])
        limits = table.edge_limits(steep, scope)
        if (doubt := distrust(before, steep[0], limits[0])) is not None:
            tones[0] += doubt * grain
        roughened, steep[0] = steep[0] - before, np.minimum(steep[0], before)
    edges = table.edge_strength(steep, limits)
    judged = partial(judge, empty, tones[0], roughened) if empty else None
    bare, zones = table.find_bare(tones, edges, scope, judge=judged)
    shaded = shadows.broad_shadow(tones, bare) if zones > 1 else np.zeros_like(bare)
    lit = bare & ~shaded
    off = spread(tones[:, ::2, ::2], lit[::2, ::2], 2, lit.shape)
    off -= tones
    alike = (np.abs(off, out=off) < uniform([POCKET, POCKET_COLOUR, POCKET_COLOUR])).all(axis=0)
    lit |= shrink(alike & (edges < 1), 2) & ~shaded
    return Survey(tones, edges, lit, shaded, spread(tones, lit, LEVELS), empty, gains, doubt)
