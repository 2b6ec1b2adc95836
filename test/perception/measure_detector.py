"""The detector on rendered scenes, against the simulator's masks. Run it to print the figures."""

import argparse
import time
from contextlib import closing

import cv2
import numpy as np

from graspnet_ros.cell import load_cell
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection
from graspnet_ros.perception.detector import Detector
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene


def render(cell, kind, count, seed=0):
    """For each scene: the empty table in other light, the picture, and the true masks."""
    rng = np.random.default_rng(seed)
    with closing(MujocoSim(cell)) as sim:
        scenes = (random_scene(cell, DIFFICULTIES[kind], rng) for _ in range(count))
        return [(sim.load(scene), sim.frame().image, sim.masks()) for scene in scenes]


def distances(points, outline):
    polygon = outline.astype(np.float32)
    return [abs(cv2.pointPolygonTest(polygon, point, True)) for point in points.tolist()]


def compare(detections, masks):
    """Counts of missed, merged and ghost objects; and each outline's mean and worst error (px)."""
    overlaps = np.zeros((len(detections), masks.max() + 1))
    for row, each in zip(overlaps, detections, strict=True):
        corners = [np.rint(each.outline).astype(np.int32)]
        inside = cv2.fillPoly(np.zeros(masks.shape, np.uint8), corners, 1) > 0
        row += np.bincount(masks[inside], minlength=len(row))
    shares = (overlaps / np.bincount(masks.ravel()))[:, 1:]
    seen, errors = shares > 0.3, []
    for index in np.flatnonzero(seen.any(axis=0)):
        ours = detections[shares[:, index].argmax()].outline
        true = Detection.from_mask(masks == index + 1).outline
        both = distances(ours, true) + distances(true, ours)
        errors.append((np.mean(both), max(both)))
    counts = (~seen.any(axis=0)).sum(), (seen.sum(axis=1) > 1).sum(), (~shares.any(axis=1)).sum()
    return np.array(counts), errors


def measure(cell, frames, with_background):
    camera = CameraModel(cell)
    counts, errors, seconds, on_empty = np.zeros(3, int), [], [], 0
    for empty, image, masks in frames:
        detector = Detector(empty if with_background else None, camera.work_area)
        if not with_background:
            on_empty += len(detector.detect(empty))
        began = time.process_time()
        detections = detector.detect(image)
        seconds.append(time.process_time() - began)
        some, more = compare(detections, masks)
        counts, errors = counts + some, errors + more
    mean, worst = 1000 * camera.scale * np.transpose(errors)
    return {
        "objects": sum(int(masks.max()) for _, _, masks in frames),
        **dict(zip(("missed", "merged", "ghosts"), counts.tolist(), strict=True)),
        "on_empty_table": on_empty,
        "mean_mm": round(float(mean.mean()), 2),
        "median_worst_mm": round(float(np.median(worst)), 1),
        "worst_over_10_mm": int((worst > 10).sum()),
        "cpu_ms": round(1000 * float(np.median(seconds)), 1),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=11)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    cell = load_cell()
    for kind in DIFFICULTIES:
        frames = render(cell, kind, args.scenes, args.seed)
        for background in (True, False):
            print(kind, f"background={background}", measure(cell, frames, background), flush=True)
