"""Which object a picture is of."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from graspnet_ros.arrays import Image
from graspnet_ros.learning.views import View
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection
from graspnet_ros.perception.detector import Detector

STILL = 3
"""Frames in a row in which an object must not move."""
_MOVED = 0.1  # of an object's length


def largest(objects: Sequence[Detection]) -> Detection | None:
    """What runs off the picture counts for a third: it is more often a hand, or the floor."""
    return max(objects, key=lambda each: each.area / (3 if each.clipped else 1), default=None)


def view_in_cell(camera: CameraModel, raw: Image, found: Detection) -> View:
    """Of an object that was found in a raw picture of the cell's camera."""
    straightened = Detection.from_outline(camera.from_raw(found.outline))
    return View.of(camera.rectify(raw), straightened, camera.scale)


def view_in_photo(image: Image, found: Detection, scale: float, measured: bool) -> View:
    return View.of(image, replace(found, clipped=False), scale, measured)


def resting(
    frames: Iterable[Image], detector: Detector
) -> Iterator[tuple[Image, Detection] | None]:
    """For each frame: the frame and its object, if that has just come to rest in a new place.

    It must lie alone, so that nothing else on the table is taught by mistake.
    """
    taken: list[Detection] = []
    run: list[Detection] = []
    for frame in frames:
        objects = detector.detect(frame)
        found = largest(objects)
        if found is None or found.clipped or sum(it.area > found.area / 4 for it in objects) > 1:
            run = []
        else:
            run = [*run, found] if run and _shift(run[0], found) < _MOVED / 4 else [found]
        if len(run) == STILL and all(_shift(old, run[-1]) > _MOVED for old in taken):
            taken.append(run[-1])
            yield frame, run[-1]
        else:
            yield None


def _shift(before: Detection, after: Detection) -> float:
    return float(np.abs(np.subtract(before.box, after.box)).max() / before.length)
