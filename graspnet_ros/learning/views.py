"""What teaching keeps of an object: its surroundings in a picture, and its outline there."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.crops import ROUNDISH, crop, turned
from graspnet_ros.perception.detection import Detection

LARGEST = 640
"""Pixels along a view's side. A larger one is scaled down."""
_BORDER = 8  # pixels of table that are kept around the object
_TURNS = 24


@dataclass(frozen=True, eq=False)
class View:
    picture: Image
    outline: Floats
    """N x 2, in the pixels of `picture`."""
    scale: float
    """Metres a pixel."""
    measured: bool = True
    """False if the scale is only a guess."""
    height: float | None = None
    """In metres, if a depth image gave it."""

    @classmethod
    def of(cls, image: Image, detection: Detection, scale: float, measured: bool = True) -> "View":
        """One object in a whole picture."""
        if detection.clipped:
            raise GraspnetError("the object is only partly seen: lay it inside the work area")
        x0, y0 = (max(0, int(edge) - _BORDER) for edge in detection.box[:2])
        x1, y1 = (int(edge) + _BORDER + 1 for edge in detection.box[2:])
        picture, outline = image[y0:y1, x0:x1].copy(), detection.outline - (x0, y0)
        if (zoom := LARGEST / max(picture.shape)) < 1:
            small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            picture, outline = np.asarray(small, np.uint8), (outline + 0.5) * zoom - 0.5
        return cls(picture, outline, scale / min(zoom, 1), measured, detection.height)

    def upright(self, side: int) -> tuple[Image, tuple[float, float]]:
        """Its crop, with its length and width in metres, as the detector gives them."""
        return self._cut(Detection.from_outline(self.outline), side)

    def every_way(self, side: int) -> list[tuple[Image, tuple[float, float]]]:
        """The same for every way round that the detector may take it, and turned over."""
        found = Detection.from_outline(self.outline)
        turns = _TURNS // 2 if found.length < ROUNDISH * found.width else 1
        angles = found.angle + math.pi * np.arange(turns) / turns
        cuts = [self._cut(turned(found, angle), side) for angle in angles]
        return [(c[::i, ::j], size) for c, size in cuts for i in (1, -1) for j in (1, -1)]

    def _cut(self, found: Detection, side: int) -> tuple[Image, tuple[float, float]]:
        return crop(self.picture, found, side), (
            found.length * self.scale,
            found.width * self.scale,
        )
