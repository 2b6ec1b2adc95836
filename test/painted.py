"""Photos of a few painted things on a plain table, for the tests of teaching."""

import cv2
import numpy as np
import PIL.Image

from graspnet_ros.learning.views import View
from graspnet_ros.perception.detector import Detector

SCALE = 0.00075
THINGS = {  # rectangles: x0, x1, half the width, colour
    "mallet": [(-70, 50, 7, (200, 150, 40)), (50, 80, 28, (40, 40, 45))],
    "glue": [(-45, 25, 16, (150, 40, 170)), (25, 45, 9, (30, 160, 160))],
    "brick": [(-26, 26, 22, (190, 60, 30))],
    "peg": [(-60, 60, 9, (30, 120, 60))],
}


def photo(name, seed, zoom=1.0, size=(640, 480)):
    """At a random place and heading, in a random light."""
    rng = np.random.default_rng(seed)
    image = np.full((*size[::-1], 3), 205, np.uint8)
    middle, turn = rng.uniform(0.35, 0.65, 2) * size, np.exp(2j * np.pi * rng.random()) * zoom
    for x0, x1, half, colour in THINGS[name]:
        corners = np.array([x0 - 1j * half, x1 - 1j * half, x1 + 1j * half, x0 + 1j * half]) * turn
        points = np.column_stack([corners.real, corners.imag]) + middle
        cv2.fillPoly(image, [points.round().astype(np.int32)], colour, cv2.LINE_AA)
    return cv2.convertScaleAbs(image, alpha=rng.uniform(0.85, 1.1))


def saved(folder, name, seed, **how):
    folder.mkdir(parents=True, exist_ok=True)
    PIL.Image.fromarray(photo(name, seed, **how)).save(path := folder / f"{name}{seed}.jpg")
    return path


def view(name, seed, zoom=1.0, measured=True):
    image = photo(name, seed, zoom)
    return View.of(image, Detector().detect(image)[0], SCALE, measured)


def label(recognizer, name, seed=99, zoom=1.0):
    crop, size = view(name, seed, zoom).upright(recognizer.side)
    return recognizer.recognize([crop], [size])[0].label
