"""Crops with random print and grain on them, as real things have and sketches lack."""

import cv2
import numpy as np
from tqdm import tqdm

from graspnet_ros.arrays import Image
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.perception.crops import OUTSIDE
from graspnet_ros.sim.outline_errors import ripple

COPIES = 3
"""Printed ones, of each crop."""
_SIDE = 56  # pixels of the canvas


def with_prints(data: Dataset, seed: int) -> Dataset:
    """The crops, and then their printed copies, each mirrored at random."""
    rng = np.random.default_rng(seed)
    copies = data.select(np.tile(np.arange(len(data)), 1 + COPIES))
    for crop in tqdm(copies.images[len(data) :], "printing", unit="crop", disable=None):
        crop[:] = _printed(crop, rng)[:: rng.choice([1, -1]), :: rng.choice([1, -1])]
    return copies


def _printed(crop: Image, rng: np.random.Generator) -> Image:
    side = len(crop)
    inks = rng.uniform(0, 255, (5, 1)) + rng.normal(0, 105, (5, 3)) * rng.random((5, 1)) ** 2
    inks = np.vstack([crop[side // 2, side // 2], inks[1:].clip(0, 255)])
    canvas = np.asarray(cv2.resize(crop, (_SIDE, _SIDE)), np.uint8)
    if rng.random() < 0.5:
        canvas[:] = inks[1]
    for _ in range(int(rng.lognormal(2, 0.9))):
        _mark(canvas, (rng.choice(inks) * rng.uniform(0.7, 1.2)).tolist(), rng)
    small = cv2.resize(canvas, (side, side), interpolation=cv2.INTER_AREA).astype(np.float32)
    paint = cv2.GaussianBlur(small, (3, 3), rng.uniform(0.2, 0.8))
    for pitch in (rng.uniform(8, 25), rng.uniform(1.5, 6)):  # shading, and grain
        waves = 0.3 * rng.random() ** 2 * ripple((side, side), pitch, rng)
        paint = paint * np.exp(waves)[..., None]
    inside = (np.abs(crop - np.float32(OUTSIDE)).sum(2, keepdims=True) / 6).clip(0, 1)
    return np.asarray((OUTSIDE + inside * (paint - OUTSIDE)).clip(0, 255).round(), np.uint8)


def _mark(canvas: Image, ink: list[float], rng: np.random.Generator) -> None:
    x, y, u, v = rng.integers(0, _SIDE, 4).tolist()
    a, b = (1 + rng.lognormal(1.6, 0.9, 2)).astype(int).tolist()
    match rng.integers(5):
        case 0:
            cv2.ellipse(canvas, (x, y), (a, b), 7 * u, 0, 360, ink, int(rng.choice([-1, -1, 1, 3])))
        case 1:
            cv2.rectangle(canvas, (x - a, y - b), (x + a, y + b), ink, cv2.FILLED)
        case 2:
            cv2.line(canvas, (x, y), (u, v), ink, 1 + a // 4)
        case 3:
            cv2.fillPoly(canvas, [rng.integers(-10, _SIDE + 10, (3, 2), np.int32)], ink)
        case _:
            word = "".join(map(chr, rng.integers(ord("0"), ord("Z"), 5)))
            font = cv2.FONT_HERSHEY_SIMPLEX
            cv2.putText(canvas, word, (x - 20, y), font, 0.2 + a / 25, ink, 1 + b // 8)
