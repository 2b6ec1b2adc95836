"""Marks on a picture, for people to check. Each function draws in place."""

import cv2
import numpy as np

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.perception.detection import Detection, axes

KNOWN, UNKNOWN, JAW, AREA = (0, 220, 60), (255, 170, 0), (255, 0, 200), (0, 170, 255)
_BITS = 4  # of subpixel position


def _pen(picture: Image) -> int:
    return max(1, round(max(picture.shape) / 640))


def _lines(picture: Image, lines: list[Floats], colour: tuple[int, ...], weight: int = 1) -> None:
    points = [np.rint(line * 2**_BITS).astype(np.int32) for line in lines]
    cv2.polylines(picture, points, True, colour, weight * _pen(picture), cv2.LINE_AA, _BITS)


def draw_area(picture: Image, area: tuple[int, int, int, int]) -> None:
    cv2.rectangle(picture, area[:2], (area[2] - 1, area[3] - 1), AREA, _pen(picture))


def draw_object(picture: Image, detection: Detection, caption: str, known: bool) -> None:
    """The outline, with a caption above its highest point."""
    colour, pen = KNOWN if known else UNKNOWN, _pen(picture)
    _lines(picture, [detection.outline], colour)
    font = cv2.FONT_HERSHEY_SIMPLEX, 0.45 * pen
    (width, height), below = cv2.getTextSize(caption, *font, pen)
    u, v = detection.outline[detection.outline[:, 1].argmin()]
    x = max(0, min(round(u - width / 2), picture.shape[1] - width))
    y = max(height, round(v) - below - 2 * pen)
    cv2.rectangle(picture, (x, y - height), (x + width, y + below), (0, 0, 0), cv2.FILLED)
    cv2.putText(picture, caption, (x, y), *font, colour, pen, cv2.LINE_AA)


def draw_grasp(picture: Image, center: tuple[float, float], angle: float, opening: float) -> None:
    """The two pads, and the line on which they close."""
    corners = np.array([[-2, -1], [-2, 1], [2, -1], [2, 1]]) * opening / 4 @ axes(angle) + center
    pads = corners.reshape(2, 2, 2)
    _lines(picture, list(pads), JAW, 2)
    _lines(picture, [pads.mean(axis=1)], JAW)
