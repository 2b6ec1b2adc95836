"""From a picture of six objects to their names, grasp types and grasps."""

from contextlib import closing
from dataclasses import dataclass, field

import cv2
import numpy as np
from tqdm import trange

from graspnet_ros.arrays import Image
from graspnet_ros.bench.speed.row import Row, Trial, median_times
from graspnet_ros.grasping.photo import PhotoGrasper
from graspnet_ros.learning.recognizer import GRASP_TYPE_MODEL, Recognizer
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection
from graspnet_ros.perception.detector import Detector
from graspnet_ros.resources import shipped
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene

SCENES = 30
_SQUARE = np.ones((45, 45), np.uint8)


@dataclass
class _View:
    """One scene. Its detector has seen the empty table in other light, and no other picture."""

    detector: Detector
    image: Image
    objects: list[Detection] = field(default_factory=list)


def _baseline(view: _View) -> None:
    grey = cv2.cvtColor(view.image, cv2.COLOR_RGB2GRAY)
    dark = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, _SQUARE)
    _, mask = cv2.threshold(dark, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    cv2.connectedComponentsWithStats(mask)


def measure(trial: Trial) -> Row:
    """The sum of each stage's median, over standard scenes."""
    cell, rng = trial.cell, np.random.default_rng(trial.seed)
    camera, views = CameraModel(cell), []
    with closing(MujocoSim(cell)) as sim:
        for _ in trange(SCENES, desc="frame", disable=None, leave=False):
            empty = sim.load(random_scene(cell, DIFFICULTIES["standard"], rng))
            views.append(_View(Detector(empty, camera.work_area), sim.frame().image))
    namer, typer = Recognizer(), Recognizer(shipped(GRASP_TYPE_MODEL))
    grasper = PhotoGrasper(cell, camera.scale)
    stages = {
        "detect_s": lambda view: view.objects.extend(view.detector.detect(view.image)),
        "name_s": lambda view: namer.name(view.image, view.objects, camera.scale),
        "grasp_type_s": lambda view: typer.name(view.image, view.objects, camera.scale),
        "grasp_s": lambda view: grasper.each(view.image, view.objects),
    }
    *ours, baseline = median_times(views, *stages.values(), _baseline)
    extra = dict(zip(stages, ours, strict=True))
    extra["objects"] = sum(len(view.objects) for view in views) / SCENES
    return Row("OpenCV black-hat (45x45), Otsu and components", sum(ours), baseline, extra=extra)
