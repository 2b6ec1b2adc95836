"""The detector's time and memory on large and crowded drawn frames. Run it to print the figures."""

import time
import tracemalloc

import cv2
import numpy as np
from test_detector_drawn import bar, noisy, table

from graspnet_ros.bench.speed.row import median_times
from graspnet_ros.perception.detector import Detector


def tools(shape, columns, rows, zoom=1):
    """A picture of tools 120 x `zoom` pixels long in a grid, and their middles."""
    image = table(shape=shape)
    places = (np.array(list(np.ndindex(columns, rows))) + 0.5) * shape[::-1] / (columns, rows)
    for u, v in places.tolist():
        bar(image, (u + 30 * zoom, v), (60 * zoom, 4 * zoom), colour=(90,) * 3)
        bar(image, (u - 30 * zoom, v), (60 * zoom, 18 * zoom))
    return image, places


def measure(shape, columns, rows, zoom, ignored):
    image, empty = noisy(tools(shape, columns, rows, zoom)[0]), noisy(table(shape=shape))
    arm = np.zeros(shape, np.uint8)
    arm[:, : round(ignored * shape[1])] = 255
    began, detector = time.process_time(), Detector(empty)
    found, first = len(detector.detect(image, arm)), time.process_time() - began
    (then,) = median_times(range(5), lambda _: detector.detect(image, arm))
    tracemalloc.start()
    detector.detect(image, arm)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return (
        f"{shape[1]}x{shape[0]}, {ignored:.0%} ignored: {found} of {columns * rows} objects, "
        f"{1000 * then:.1f} ms ({1000 * first:.0f} ms with the set-up), {peak / 1e6:.0f} MB"
    )


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print(measure((480, 640), 2, 3, 1.5, 0), measure((480, 640), 2, 3, 1.5, 0.5), sep="\n")
    for shape in (1080, 1920), (2160, 3840):
        print(measure(shape, 2, 3, shape[0] / 320, 0), measure(shape, 10, 6, 1, 0), sep="\n")
