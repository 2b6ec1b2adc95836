"""The morphology detector: from a picture of the table to the objects on it."""

import cv2
import numpy as np

from graspnet_ros.arrays import Image, Mask
from graspnet_ros.perception.detection import Detection


class Detector:
    """Finds what lies on the table, inside a work area."""

    def __init__(
        self, background: Image | None = None, area: tuple[int, int, int, int] | Mask | None = None
    ) -> None:
        self._background = background
        self._area = area

    def detect(self, image: Image, ignore: Mask | None = None) -> list[Detection]:
        """The objects in an RGB picture, largest first. `ignore` is where the arm is."""
        valid = np.ones(image.shape[:2], bool)
        if isinstance(self._area, np.ndarray):
            valid = self._area != 0
        elif self._area is not None:
            x0, y0, x1, y1 = self._area
            valid[:] = False
            valid[y0:y1, x0:x1] = True
        if ignore is not None:
            valid &= ignore == 0
        table = cv2.medianBlur(image, 101) if self._background is None else self._background
        ratio = np.log((image + 10.0) / (table + 10.0))
        ratio -= np.median(ratio[valid], axis=0)
        mask = ((np.abs(ratio).max(axis=2) > 0.3) & valid).astype(np.uint8)
        closed = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        count, labels, stats, _ = cv2.connectedComponentsWithStats(closed)
        found = [
            Detection.from_mask((labels == label).astype(np.uint8))
            for label in range(1, count)
            if stats[label, cv2.CC_STAT_AREA] > 100
        ]
        return sorted(found, key=lambda detection: -detection.area)
