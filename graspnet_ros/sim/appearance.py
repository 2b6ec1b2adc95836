"""Random table tops and light."""

import colorsys

import cv2
import numpy as np

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.sim.world import Lighting, Surface

_TEXELS = 512


def random_lighting(rng: np.random.Generator, shadows: bool) -> Lighting:
    """A warm or cool lamp 5 to 40 degrees off the vertical; brightness varies about twofold."""
    around, off = rng.uniform(0, 2 * np.pi), np.radians(rng.uniform(5, 40))
    x, y, z = 1.8 * np.array([np.sin(off) * np.cos(around), np.sin(off) * np.sin(around), 1])
    strength, warmth = rng.uniform(0.25, 0.55), rng.uniform(-0.12, 0.12)
    colour = (strength * (1 + warmth), strength, strength * (1 - warmth))
    return Lighting((x + 0.35, y, z), colour, rng.uniform(0.35, 0.65), shadows)


def _clouds(rng: np.random.Generator, rows: int, columns: int) -> Floats:
    coarse = rng.standard_normal((rows, columns))
    return np.asarray(cv2.resize(coarse, (_TEXELS,) * 2, interpolation=cv2.INTER_CUBIC), float)


def _texture(rng: np.random.Generator) -> Image:
    """Wood grain, stone, a ruled mat or stains, with up to 35% of contrast."""
    across, along = np.indices((_TEXELS, _TEXELS))
    match rng.integers(4):
        case 0:
            rings = across * rng.uniform(0.15, 0.5) + 3 * _clouds(rng, 12, 3)
            pattern = np.sin(rings) + 0.4 * _clouds(rng, 256, 12)
        case 1:
            pattern = _clouds(rng, 170, 170) + 0.6 * _clouds(rng, 30, 30)
        case 2:
            pitch = rng.choice([16, 32, 64])
            pattern = 0.1 * _clouds(rng, 100, 100) - ((across % pitch < 1) | (along % pitch < 1))
        case _:
            pattern = _clouds(rng, 9, 9) + 0.5 * _clouds(rng, 25, 25) + 0.2 * _clouds(rng, 90, 90)
    grey = 1 - rng.uniform(0.2, 0.35) * (pattern.max() - pattern) / np.ptp(pattern)
    return np.repeat(255 * np.rot90(grey, int(rng.integers(2)))[..., None], 3, 2).astype(np.uint8)


def random_surface(rng: np.random.Generator, textured: bool) -> Surface:
    """A light table or, one time in three, a dark one; matt to glossy."""
    value = rng.uniform(0.15, 0.35) if rng.random() < 1 / 3 else rng.uniform(0.65, 0.92)
    wooden = rng.random() < 0.4
    hue, saturation = (0.09, rng.uniform(0.2, 0.45)) if wooden else (rng.random(), rng.random() / 6)
    colour = colorsys.hsv_to_rgb(hue, saturation, value)
    return Surface(colour, rng.uniform(0, 0.3), _texture(rng) if textured else None)
