"""Finding hard shadows. Each is the table under ambient light alone, so all have one tone."""

import numpy as np

from graspnet_ros.perception.morphology import Flags, Pieces, grow
from graspnet_ros.perception.samples import quantile, some_of
from graspnet_ros.perception.tones import Tones

FAINTEST = 0.14
"""How much darker than the lit table a hard shadow is at least."""
BROAD = 100
"""Half-size pixels of the smallest zone whose brightness is trusted."""
BORDER = 30
"""The fewest pixels that make the edge of a shadow."""


def broad_shadow(tones: Tones, bare: Flags) -> Flags:
    """The darkest zones of bare table, if a step parts them from the rest: the arm's shadow."""
    zones = Pieces(bare)
    (brightness,) = zones.means(tones[:1])
    levels = brightness[zones.areas() > BROAD]
    if len(levels) > 1 and np.ptp(levels) > FAINTEST / 2:
        darkest = brightness < levels.min() + min(FAINTEST, np.ptp(levels) / 2)
        shaded, lit = zones.where(darkest), zones.where(~darkest)
        border = grow(shaded, 5) & grow(lit, 5)
        if np.count_nonzero(border) > BORDER:
            near = grow(border, 6)
            light, dark = (quantile(tones[0].take(some_of(side & near))) for side in (lit, shaded))
            if light - dark > FAINTEST:
                return shaded
    return np.zeros_like(bare)
