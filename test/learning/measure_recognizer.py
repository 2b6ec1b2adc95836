"""The shipped recognizer's figures, through the real detector. Run it with `--help`."""

import argparse
import json
import zipfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np

from graspnet_ros.bench import cornell, tool_benches
from graspnet_ros.cell import load_cell
from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detector import Detector
from graspnet_ros.perception.images import read_image
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.outline_errors import overlaps
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene

LOOKS = 3
PHOTO_SCALES = (0.0005, 0.00075, 0.001, 0.0015)
"""Metres a pixel. The photos state none, so each object is tried at all of these."""


def labels_of(recognizer, image, detections, scale):
    return [naming.label for naming in recognizer.name(image, detections, scale)]


def measure_scenes(recognizer, cell, difficulty, scenes, seed):
    """A name is right on an outline that holds over half of that object, and of no other."""
    camera, tally = CameraModel(cell), Counter(wrong=0)
    with closing(MujocoSim(cell)) as sim:
        for number in range(scenes):
            rng = np.random.default_rng([seed, number])
            scene = random_scene(cell, DIFFICULTIES[difficulty], rng)
            detector, masks = Detector(sim.load(scene), camera.work_area), sim.masks()
            names = np.array([placed.item.name for placed in scene.placements])
            areas = np.bincount(masks.ravel())[1:]
            missing, outlined = set(recognizer.labels), set()
            for look in range(LOOKS):
                image = sim.frame().image
                detections = detector.detect(image)
                labels = labels_of(recognizer, image, detections, camera.scale)
                for found, label in zip(detections, labels, strict=True):
                    held = names[overlaps(found.outline, masks)[1:] > areas / 2].tolist()
                    outlined.update(held if len(held) == 1 else [])
                    if held == [label]:
                        missing.discard(label)
                    elif label is not None:
                        tally["wrong"] += 1
                if look == 0:
                    tally["named_at_once"] += len(recognizer.labels) - len(missing)
                if not missing:
                    break
            tally["objects"] += len(recognizer.labels)
            tally["named"] += len(recognizer.labels) - len(missing)
            tally["never_outlined"] += len(missing - outlined)
            tally["untaught_outlined"] += len(outlined - set(recognizer.labels))
    return tally


def photos(data):
    """Each real photo with the detector for it."""
    for name, area in tool_benches.AREAS.items():
        bench = data / "tool-benches" / name
        detector = Detector(read_image(bench / "empty.jpg"), area)
        yield from ((read_image(path), detector) for path in sorted(bench.glob("images/*.jpg")))
    detector = Detector(None, cornell.AREA)
    with zipfile.ZipFile(data / "cornell" / "cornell.zip") as files:
        for name in sorted(name for name in files.namelist() if name.endswith("r.jpg")):
            with files.open(name) as file:
                yield read_image(file), detector


def measure_photos(recognizer, pictures):
    """None of the photos shows a taught object, so every name is wrong."""
    tally = Counter(wrong=0)
    for image, detector in pictures:
        detections = detector.detect(image)
        tries = [labels_of(recognizer, image, detections, scale) for scale in PHOTO_SCALES]
        tally["photos"] += 1
        tally["detections"] += len(detections)
        tally["wrong"] += sum(map(any, zip(*tries, strict=True)))
    return tally


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", help=f"{' or '.join(DIFFICULTIES)}, or the folder of public data")
    parser.add_argument("--scenes", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", type=Path)
    args = parser.parse_args()
    model = Recognizer(args.model)
    if args.what in DIFFICULTIES:
        print(json.dumps(measure_scenes(model, load_cell(), args.what, args.scenes, args.seed)))
    else:
        print(json.dumps(measure_photos(model, photos(Path(args.what)))))
