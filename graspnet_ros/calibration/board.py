"""The printed board: a ChArUco pattern, four marks for the fingertips, and a ruler.

Its frame starts at the middle of the page: x is right, y is up, and z leaves the print.
"""

import io
from dataclasses import dataclass

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont
from scipy.spatial import KDTree

from graspnet_ros.arrays import Floats, Image

PAGE = (0.297, 0.210)
"""A4. The print also fits Letter."""
SQUARE = 0.028
MARKS = {"A": (-0.114, 0.07), "B": (0.114, 0.07), "C": (0.114, -0.07), "D": (-0.114, -0.07)}
FEWEST_CORNERS = 12
_SQUARES = (7, 6)
_DOTS = 10_000  # a metre
_PATTERN = cv2.aruco.CharucoBoard(
    _SQUARES, SQUARE, 0.75 * SQUARE, cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
)
_TOP_LEFT = np.multiply(_SQUARES, SQUARE / 2) * (-1, 1)


@dataclass(frozen=True, eq=False)
class Sight:
    """The pattern's corners that one picture shows."""

    name: str
    points: Floats
    """N x 3, in the board's frame."""
    pixels: Floats


def find_board(picture: Image, name: str, enlarged: float = 1.0) -> Sight | None:
    """None if too little of it is seen. The print is `enlarged` times the page's true size."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    corners, ids, _, _ = cv2.aruco.CharucoDetector(_PATTERN).detectBoard(grey)
    if ids is None or len(ids) < FEWEST_CORNERS:
        return None
    # Some versions of OpenCV leave them half a pixel off. The window must miss the markers.
    pixels = np.asarray(corners, np.float32).reshape(-1, 2)
    half = max(2, round(np.median(KDTree(pixels).query(pixels, 2)[0][:, 1]) / 8))
    until = (cv2.TERM_CRITERIA_COUNT + cv2.TERM_CRITERIA_EPS, 50, 0.002)
    exact = cv2.cornerSubPix(grey, pixels.copy(), (half, half), (-1, -1), until)
    points = np.asarray(_PATTERN.getChessboardCorners(), float)[np.ravel(ids)] * (1, -1, 0)
    points[:, :2] += _TOP_LEFT
    return Sight(name, points * enlarged, np.asarray(exact, float).reshape(-1, 2))


def page() -> PIL.Image.Image:
    sheet = PIL.Image.new("L", _dots(PAGE[0] / 2, -PAGE[1] / 2), 255)
    size = [round(count * SQUARE * _DOTS) for count in _SQUARES]
    sheet.paste(PIL.Image.fromarray(_PATTERN.generateImage(size)), _dots(*_TOP_LEFT))
    pen = PIL.ImageDraw.Draw(sheet)

    def write(x: float, y: float, text: str, size: int) -> None:
        pen.text(_dots(x, y), text, 0, PIL.ImageFont.load_default(size), "mm")

    for letter, (x, y) in MARKS.items():
        for radius in (0.003, 0.006, 0.009, 0.012):
            pen.ellipse([_dots(x - radius, y + radius), _dots(x + radius, y - radius)], None, 0, 3)
        for dx, dy in ((0.013, 0), (0, 0.02)):
            pen.line([_dots(x - dx, y - dy), _dots(x + dx, y + dy)], 0, 3)
        write(x, y - np.sign(y) * 0.028, letter, 100)
    for millimetre in range(201):
        x, tick = (
            millimetre / 1000 - 0.1,
            0.0015 + 0.001 * sum(millimetre % n == 0 for n in (5, 10)),
        )
        pen.line([_dots(x, -0.088), _dots(x, -0.088 - tick)], 0, 2)
        if millimetre % 50 == 0:
            write(x, -0.094, str(millimetre), 28)
    write(0, 0.091, "graspnet calibrate. Print at 100%: the ruler is 200 mm, a square 28 mm.", 40)
    return sheet


def pdf() -> bytes:
    file = io.BytesIO()
    sheet = page().convert("1", dither=PIL.Image.Dither.NONE)
    sheet.save(file, "PDF", resolution=_DOTS * 0.0254, title="graspnet calibration board")
    return file.getvalue()


def _dots(x: float, y: float) -> tuple[int, int]:
    return round((PAGE[0] / 2 + x) * _DOTS), round((PAGE[1] / 2 - y) * _DOTS)
