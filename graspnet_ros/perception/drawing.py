"""Marks on a picture, for people to check. Each function draws in place."""

import cv2
import numpy as np

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.perception.detection import Detection, axes

KNOWN, UNKNOWN, JAW, AREA = (0, 220, 60), (255, 170, 0), (255, 0, 200), (0, 170, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_BITS = 4  # of subpixel position


def _pen(picture: Image) -> int:
    return max(1, round(max(picture.shape) / 640))


def _lines(picture: Image, lines: list[Floats], colour: tuple[int, ...], weight: int = 1) -> None:
    points = [np.rint(line * 2**_BITS).astype(np.int32) for line in lines]
    cv2.polylines(picture, points, True, colour, weight * _pen(picture), cv2.LINE_AA, _BITS)


def draw_area(picture: Image, area: tuple[int, int, int, int]) -> None:
    cv2.rectangle(picture, area[:2], (area[2] - 1, area[3] - 1), AREA, _pen(picture))


def draw_object(
    picture: Image, detection: Detection, caption: str, known: bool, size: float = 0.45
) -> None:
    """The outline, with a caption above its highest point."""
    colour = KNOWN if known else UNKNOWN
    pen = min(_pen(picture), max(1, round(detection.length / 150)))  # or it hides a small object
    _lines(picture, [detection.outline], colour)
    (width, height), below = cv2.getTextSize(caption, _FONT, size * pen, pen)
    u, v = detection.outline[detection.outline[:, 1].argmin()]
    x = max(0, min(round(u - width / 2), picture.shape[1] - width))
    at = (x, max(height, round(v) - below - 2 * pen))
    draw_text(picture, caption, at, colour, size, pen=pen)


def draw_text(
    picture: Image,
    text: str,
    at: tuple[int, int],
    ink: tuple[int, ...],
    size: float,
    paper: tuple[int, ...] = (0, 0, 0),
    pen: int = 1,
) -> None:
    """`at` is the left end of its baseline."""
    x, y = at
    (width, height), below = cv2.getTextSize(text, _FONT, size * pen, pen)
    cv2.rectangle(picture, (x, y - height), (x + width, y + below), paper, cv2.FILLED)
    cv2.putText(picture, text, at, _FONT, size * pen, ink, pen, cv2.LINE_AA)


def pads(center: tuple[float, float], angle: float, opening: float, width: float) -> Floats:
    """The two ends of each of a jaw's two pads: 2 x 2 x 2."""
    ends = np.array([[[-1, -1], [-1, 1]], [[1, -1], [1, 1]]]) * (opening, width) / 2
    return np.asarray(ends @ axes(angle) + center)


def draw_grasp(picture: Image, center: tuple[float, float], angle: float, opening: float) -> None:
    """The two pads, and the line on which they close."""
    ends = pads(center, angle, opening, opening / 2)
    _lines(picture, list(ends), JAW, 2)
    _lines(picture, [ends.mean(axis=1)], JAW)
