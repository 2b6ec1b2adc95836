"""Small data sets, drawn and written in each layout."""

import gzip

import cv2
import numpy as np
import PIL.Image

COLOURS = {"red": (200, 40, 40), "green": (40, 180, 40), "blue": (40, 60, 200)}


def blob(colour, rng):
    image = rng.integers(90, 130, (30, 40, 3), np.uint8)
    return cv2.circle(image, rng.integers(12, 22, 2).tolist(), 9, colour, -1)


def letter(text, rng):
    """Dark on white, anywhere on the page and of any size."""
    page, corner = np.full((90, 120, 3), 255, np.uint8), rng.integers((5, 45), (80, 75)).tolist()
    return cv2.putText(page, text, corner, 0, rng.uniform(1, 1.6), (0, 0, 0), 3)


def write(path, image, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    PIL.Image.fromarray(image).save(path, **options)
    return path


def write_folders(root, contents, count=4, seed=0, draw=blob):
    """`contents` gives each folder what `draw` takes."""
    rng = np.random.default_rng(seed)
    for folder, content in contents.items():
        for number in range(count):
            write(root / folder / f"{number}.png", draw(content, rng))
    return root


def write_idx(path, array):
    content = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
    content += array.astype(np.uint8).tobytes()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
