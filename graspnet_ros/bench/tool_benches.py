"""The detector's score on labelled overhead photos of hand tools."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import cv2
import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.detection import Detection, mask_of
from graspnet_ros.perception.detector import Detector
from graspnet_ros.perception.images import read_image

AREAS = {"pale": (20, 70, 620, 465), "black": (65, 0, 615, 480)}
"""Each bench's work area, as the data set gives it."""
APART = 5
"""A tool counts if it lies more than this many pixels from any other labelled object."""
MATCH = 0.5
"""The box IoU at which a tool is found."""


@dataclass(frozen=True)
class Label:
    """One labelled object."""

    name: str
    outline: Floats
    """N x 2, in pixels."""


@dataclass(frozen=True)
class Tally:
    """Counts over any number of photos."""

    tools: int = 0
    found: int = 0
    detections: int = 0
    ghosts: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


def read_labels(photo: Path, shape: tuple[int, ...]) -> list[Label]:
    """The labels of `BENCH/images/NAME.jpg`, a picture of the given array shape."""
    bench = photo.parents[1]
    names = (bench.parent / "classes.txt").read_text().splitlines()
    lines = (bench / "labels" / f"{photo.stem}.txt").read_text().splitlines()
    return [
        Label(names[int(words[0])], np.array(words[1:], float).reshape(-1, 2) * shape[1::-1] - 0.5)
        for words in map(str.split, lines)
        if words
    ]


def lone_tools(labels: Sequence[Label], shape: tuple[int, ...]) -> list[Label]:
    """Those that count: no hand, and nothing that lies against another object."""
    masks = [mask_of(label.outline, shape) for label in labels]
    cover = sum(masks, np.zeros(shape[:2], np.uint8))
    y, x = np.ogrid[-APART : APART + 1, -APART : APART + 1]
    disc = (x**2 + y**2 <= APART**2).astype(np.uint8)
    return [
        label
        for label, mask in zip(labels, masks, strict=True)
        if label.name != "Hand" and not (cv2.dilate(mask, disc) * (cover > mask)).any()
    ]


def match(tools: Sequence[Label], detections: Sequence[Detection]) -> list[tuple[Label, Detection]]:
    """The tools that are found, each with its detection. A detection finds at most one."""
    unused, pairs = list(detections), []
    for tool in tools:
        box = (*tool.outline.min(axis=0), *tool.outline.max(axis=0))
        overlaps = [box_iou(box, detection.box) for detection in unused]
        if max(overlaps, default=0) >= MATCH:
            pairs.append((tool, unused.pop(int(np.argmax(overlaps)))))
    return pairs


def score(
    detections: Sequence[Detection], labels: Sequence[Label], shape: tuple[int, ...]
) -> Tally:
    """Count one photo."""
    tools = lone_tools(labels, shape)
    cover = sum((mask_of(label.outline, shape) for label in labels), np.zeros(shape[:2], np.uint8))
    ghosts = sum(not (mask_of(each.outline, shape) * cover).any() for each in detections)
    return Tally(len(tools), len(match(tools, detections)), len(detections), ghosts)


def share(label: Label, detection: Detection, shape: tuple[int, ...]) -> float:
    """How much of a labelled object lies inside a detection."""
    mask = mask_of(label.outline, shape)
    return cv2.countNonZero(mask & mask_of(detection.outline, shape)) / max(
        1, cv2.countNonZero(mask)
    )


def box_iou(first: Sequence[float], second: Sequence[float]) -> float:
    """Intersection over union of two boxes, each x0, y0, x1, y1."""
    a, b = np.reshape(first, (2, 2)), np.reshape(second, (2, 2))
    shared = np.maximum(np.minimum(a[1], b[1]) - np.maximum(a[0], b[0]), 0).prod()
    return float(shared / ((a[1] - a[0]).prod() + (b[1] - b[0]).prod() - shared))


def photos_of(bench: Path) -> list[Path]:
    """The photos in one bench's folder."""
    if photos := sorted((bench / "images").glob("*.jpg")):
        return photos
    raise GraspnetError(f"{bench / 'images'} holds no photos: give the tool-benches folder")


def evaluate(bench: Path, photos: Iterable[Path]) -> Tally:
    """Detect with default settings, given the bench's empty picture and its work area."""
    detector, total = Detector(read_image(bench / "empty.jpg"), AREAS[bench.name]), Tally()
    for photo in photos:
        image = read_image(photo)
        total += score(detector.detect(image), read_labels(photo, image.shape), image.shape)
    return total
