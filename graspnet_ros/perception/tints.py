"""Bare steel in a hard shadow: as bright as the table, and of a hue that is lost in the noise.

In the light, soft shadows and reflections are as faintly tinted, so it is not looked for there.
Everything here works on pictures at half size.
"""

import cv2
import numpy as np

from graspnet_ros.perception.morphology import Flags, Pieces, grow
from graspnet_ros.perception.samples import around, some_of, values_at
from graspnet_ros.perception.scope import Scope
from graspnet_ros.perception.tones import Tones, deviation, spread

SIGMAS = 3.0
"""Of the table's colour, pooled over 3 x 3 pixels."""
FAINTEST = 0.018
SAME_LIGHT = 0.2
"""How near in brightness to the table a pixel must be, to be compared with it."""
SMALLEST = 25
"""Pixels that must be tinted together."""
WHITE = 0.6
"""Noise is white, and falls when pooled, if neighbours differ by this share of what pixels four
apart do. That of a compressed picture is not."""
_LAGS = np.array([[1, 0], [4, 0]])


def has_white_noise(tones: Tones, scope: Scope) -> bool:
    near, far = deviation(around(tones[1], scope.some, _LAGS) - tones[1].take(scope.some))
    return bool(near > WHITE * far > 0)


def tinted(tones: Tones, bare: Flags, share: float = 1.0) -> Flags:
    """What is as bright as the `bare` table, but off its colour by this `share` of the limit."""
    pooled = np.stack([tones[0], *(cv2.medianBlur(plane, 3) for plane in tones[1:])])
    off = np.abs(pooled - spread(tones[:, ::2, ::2], bare[::2, ::2], 3, bare.shape))
    noise = deviation(values_at(off[1:], some_of(bare)))
    green, red = share * np.maximum(SIGMAS * noise, FAINTEST)
    return (off[0] < SAME_LIGHT) & ((off[1] > green) | (off[2] > red))


def patches(odd: Flags, clear: Flags) -> Flags:
    """The `odd` pixels that lie together, and are more than the blurred rim of what is `clear`."""
    pieces = Pieces(odd & ~clear)
    return pieces.where(pieces.holding(odd & ~grow(clear, 1)) >= SMALLEST)
