"""The recognizer's training data: rendered scenes, cropped as the product crops them."""

from collections.abc import Iterator, Sequence
from contextlib import closing

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from tqdm import tqdm

from graspnet_ros.arrays import Image, Mask
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.crops import crop
from graspnet_ros.perception.detection import Detection
from graspnet_ros.sim.items import Item
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.outline_errors import MARGIN, fragment, imperfect, merged, stray
from graspnet_ros.sim.training_scenes import training_scene

TAUGHT_OUTLINES, DECOY_OUTLINES = 6, 2
"""How many imperfect outlines each rendered object gives."""
_LEAST_AREA = 40  # pixels


def render_dataset(
    cell: Cell, taught: Sequence[Item], scenes: int, rng: np.random.Generator
) -> Dataset:
    """Crops of the taught objects, and of decoys and detector's mistakes as `other`."""
    labels, scale = tuple(item.name for item in taught), CameraModel(cell).scale
    rows = []
    with closing(MujocoSim(cell)) as sim:
        for number in tqdm(range(scenes), "rendering", unit="scene", disable=None):
            scene = training_scene(cell, taught, rng)
            sim.load(scene)
            names = [placed.item.name.rpartition("#")[0] for placed in scene.placements]
            targets = [labels.index(name) if name else len(labels) for name in names]
            views = _views(sim.frame().image, sim.masks(), targets, len(labels), rng)
            for image, mask, target in views:
                if cv2.countNonZero(mask) >= _LEAST_AREA:
                    found = Detection.from_mask(mask)
                    size = np.array([found.length, found.width], np.float32) * scale
                    rows.append((crop(image, found), size, target, number))
    if not rows:
        raise GraspnetError(
            "the camera sees no whole object: check the cell's camera and work area"
        )
    return Dataset(labels, *map(np.array, zip(*rows, strict=True)))


def _views(
    image: Image,
    masks: NDArray[np.int32],
    targets: Sequence[int],
    other: int,
    rng: np.random.Generator,
) -> Iterator[tuple[Image, Mask, int]]:
    """Small pictures, each with a mask and the target that this mask deserves."""
    blurred = [np.asarray(cv2.GaussianBlur(image, (0, 0), s), np.uint8) for s in (0.6, 1.0, 1.5)]
    lenses = [image, image, *blurred]
    objects = [
        (window, (masks[window] == number).astype(np.uint8), targets[number - 1])
        for number, window in _windows(masks)
    ]
    for window, mask, target in objects:
        for _ in range(DECOY_OUTLINES if target == other else TAUGHT_OUTLINES):
            yield lenses[rng.integers(len(lenses))][window], imperfect(mask, rng), target
        if target != other:
            picture = lenses[rng.integers(len(lenses))]
            mistake = fragment if rng.random() < 0.6 else stray
            yield (
                picture[window],
                mistake(mask, rng) & np.isin(masks[window], (0, masks[window][mask > 0][0])),
                other,
            )
            beside, its_mask, _ = objects[rng.integers(len(objects))]
            if its_mask.sum() > 0.3 * mask.sum():
                yield *merged((picture[window], mask), (picture[beside], its_mask), rng), other


def _windows(masks: NDArray[np.int32]) -> Iterator[tuple[int, tuple[slice, ...]]]:
    """Each object's number and surroundings, unless it is too near the picture's edge."""
    for number, box in enumerate(ndimage.find_objects(masks), 1):
        if box is not None:
            window = tuple(slice(side.start - MARGIN, side.stop + MARGIN) for side in box)
            if all(s.start >= 0 and s.stop <= n for s, n in zip(window, masks.shape, strict=True)):
                yield number, window
