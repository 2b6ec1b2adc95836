"""Whether a large picture shows objects so small that it needs a closer look."""

import numpy as np

from graspnet_ros.perception.foreground import Foreground
from graspnet_ros.perception.morphology import Pieces
from graspnet_ros.perception.objects import BOLD
from graspnet_ros.perception.window import Window

SPECK = 8
"""Bold pixels of the smallest piece that may be an object."""
FEWEST, MOST = 3, 400
"""Of such pieces. Fewer may be crumbs, and more are dirt or a pattern."""
SMALL, TINY = 900, 330
"""Pixels. If a third of the foreground is in smaller pieces, thin parts and objects are lost."""


def closeness(foreground: Foreground, window: Window) -> int:
    """1, 2 or 4: how many times as fine as this first look the picture is to be searched."""
    pieces = Pieces(foreground.mask & (window.depth > 0))
    areas = np.sort(pieces.areas()[1:][pieces.holding(foreground.strength > BOLD)[1:] >= SPECK])
    if not FEWEST <= len(areas) <= MOST:
        return 1
    typical = areas[np.searchsorted(areas.cumsum(), areas.sum() / 3)]
    return 1 if typical > SMALL else 2 if typical > TINY else 4
