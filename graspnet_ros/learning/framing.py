"""From a picture of any shape to the small square that a network takes."""

import math

import cv2
import numpy as np

from graspnet_ros.arrays import Image
from graspnet_ros.learning.dataset import Framing

INK_SHARE = 22 / 28
"""Of the square's side that a drawing fills."""
_FAINT = 24
"""Grey levels."""
_LONGEST = 8000
"""Pixels. The square around a longer drawing would take too much memory."""


def _rim(image: Image) -> Image:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def _ink(image: Image) -> Image:
    """How far each pixel is from the paper's grey."""
    grey = np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)
    paper = np.full_like(grey, np.median(_rim(grey).astype(float)))
    return np.asarray(cv2.absdiff(grey, paper), np.uint8)


def is_drawing(image: Image) -> bool:
    """Whether it is strong, colourless ink on plain paper."""
    if np.ptp(image[::2, ::2], axis=2).max() > _FAINT:
        return False
    ink = _ink(image)
    return bool((_rim(ink) > _FAINT).mean() < 0.1 and (ink > 180).sum() > 0.3 * (ink > 60).sum())


def detail(side: int, framing: Framing) -> int | None:
    """The `least` for `read_image`. A drawing may be small on its page, so it is read in full."""
    return 8 * side if framing == "whole" else None


def frame(image: Image, side: int, framing: Framing = "whole") -> Image:
    """`whole` squeezes all of it in. `ink` centres a drawing, light on black, in proportion."""
    if framing == "ink":
        ink = _ink(image)
        if (shrink := max(ink.shape) / _LONGEST) > 1:
            shape = [math.ceil(length / shrink) for length in ink.shape[::-1]]
            ink = np.asarray(cv2.resize(ink, shape, interpolation=cv2.INTER_AREA), np.uint8)
        x, y, width, height = cv2.boundingRect((ink > ink.max() // 3).astype(np.uint8))
        full = max(1, round(max(width, height) / INK_SHARE))
        top, left = (full - height) // 2, (full - width) // 2
        image = np.zeros((full, full, 3), np.uint8)
        image[top : top + height, left : left + width] = ink[y : y + height, x : x + width, None]
    method = cv2.INTER_AREA if max(image.shape[:2]) > side else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(image, (side, side), interpolation=method), np.uint8)
