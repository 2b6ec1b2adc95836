"""A camera's picture with what was found in it, and its form on the wire."""

import base64
import math
import time
from dataclasses import dataclass
from functools import cached_property

import cv2

from graspnet_ros.arrays import Image
from graspnet_ros.task.sight import Sighting

STALE = 3.0
"""Seconds after which a picture takes no clicks."""
WIDEST = 1280
"""Pixels that are sent. Outlines stay in the camera's own pixels."""


def as_jpeg(image: Image) -> str:
    """A data URL."""
    if (scale := WIDEST / image.shape[1]) < 1:
        image = cv2.resize(image, None, None, scale, scale, cv2.INTER_AREA).astype(image.dtype)
    coded = cv2.imencode(".jpg", image[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    return "data:image/jpeg;base64," + base64.b64encode(coded.tobytes()).decode()


def title(sighting: Sighting) -> str:
    return f"{sighting.label or 'unknown object'} #{sighting.number}"


@dataclass(frozen=True, eq=False)
class Picture:
    image: Image
    sightings: tuple[Sighting, ...]
    taken: float
    """On `time.monotonic`'s clock, which goes on when a simulator's stands still."""

    @property
    def age(self) -> float:
        return time.monotonic() - self.taken

    def near(self, center: tuple[float, float]) -> list[Sighting]:
        """The objects whose middle is about there, the nearest first."""
        away = {s: math.dist(s.detection.center, center) for s in self.sightings}
        return sorted((s for s in away if away[s] < s.detection.width / 2), key=away.__getitem__)

    @cached_property
    def record(self) -> dict[str, object]:
        objects = [
            {
                "number": s.number,
                "label": s.label,
                "score": round(s.score, 3),
                "center": [round(value, 1) for value in s.detection.center],
                "outline": s.detection.outline.round(1).tolist(),
            }
            for s in sorted(self.sightings, key=lambda s: s.number)
        ]
        size = self.image.shape[1::-1]
        return {"jpeg": as_jpeg(self.image), "size": size, "taken": self.taken, "objects": objects}
