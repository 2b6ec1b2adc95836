"""What the empty table tells of a smooth zone: is it table, or something of the same hue?"""

import numpy as np

from graspnet_ros.perception.background import EmptyTable
from graspnet_ros.perception.morphology import Flags, Pieces
from graspnet_ros.perception.table import FAINTEST, Steepness
from graspnet_ros.perception.tones import Plane

BRIGHTER = 0.4
"""A zone so much brighter than the main one is a patch of light only if that one has darkened."""
GRAINY = 0.1
"""In faintest edges, how much smoother a grainy table is without its grain."""
TELLING = 100
"""Half-size pixels of the smallest zone whose grain proves that it is table."""
CLIPPED = 5.35
"""A brightness at which white may hide the grain."""


def judge(
    empty: EmptyTable,
    brightness: Plane,
    roughened: Steepness | None,
    zones: Pieces,
    table: Flags,
    main: int,
) -> Flags:
    """Correct the guess that some zones are `table`, as a hand that reaches in is not.

    `roughened` is how much steeper each pixel became when the grain, if any, was taken away.
    """
    if np.count_nonzero(table) > 1:
        now, before = zones.means(np.stack([brightness, empty.brightness]))
        lighter = now - before
        too_bright = (now - now[main] > BRIGHTER) & (lighter + lighter[main] > BRIGHTER)
        table = table & ~(too_bright & (before - before[main] < BRIGHTER / 2))  # else it is glare
    if roughened is not None and zones.count > 2:
        now, rougher = zones.means(np.stack([brightness, roughened]))
        if rougher[main] < -GRAINY * FAINTEST[0]:
            grain = rougher / rougher[main]  # 1 on the table, and negative where it is covered
            table = table & ((grain > -0.5) | (now > CLIPPED))
            table |= (grain > 0.5) & (zones.areas() > TELLING)
    return table
