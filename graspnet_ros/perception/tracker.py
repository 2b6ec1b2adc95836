"""Numbers that stay with an object from frame to frame."""

import math
from collections.abc import Sequence
from itertools import count

from graspnet_ros.arrays import Mask
from graspnet_ros.perception.detection import Detection


class Tracker:
    """An object keeps its number while it stays put, also through a spell behind the arm."""

    def __init__(self) -> None:
        self._known: dict[int, Detection] = {}
        self._numbers = count(1)

    def follow(self, detections: Sequence[Detection], hidden: Mask | None = None) -> list[int]:
        """The number of each detection. Objects under `hidden` are remembered, others forgotten."""
        pairs = sorted(
            (math.dist(old.center, new.center), number, index)
            for number, old in self._known.items()
            for index, new in enumerate(detections)
            if _same(old, new)
        )
        matched: dict[int, int] = {}
        for _, number, index in pairs:
            if index not in matched and number not in matched.values():
                matched[index] = number
        numbers = [matched.get(index) or next(self._numbers) for index in range(len(detections))]
        whole = dict(self._known)
        self._known = {n: old for n, old in whole.items() if _covered(old, hidden)}
        for number, new in zip(numbers, detections, strict=True):
            self._known[number] = whole.get(number, new) if new.clipped else new
        return numbers


def _same(old: Detection, new: Detection) -> bool:
    if old.clipped or new.clipped:  # a part of it
        return math.dist(old.center, new.center) < max(old.length, new.length) / 2
    near = math.dist(old.center, new.center) < max(old.width, new.width) / 2
    return near and 0.5 < new.area / old.area < 2


def _covered(detection: Detection, hidden: Mask | None) -> bool:
    x0, y0, x1, y1 = (max(0, round(edge)) for edge in detection.box)
    return hidden is not None and bool(hidden[y0 : y1 + 1, x0 : x1 + 1].any())
