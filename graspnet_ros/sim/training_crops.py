"""The recognizer's training data: rendered scenes, cropped as the product crops them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from tqdm import tqdm

from graspnet_ros.arrays import Image, Mask
from graspnet_ros.cell import Cell
from graspnet_ros.cell.camera import CameraSpec, Simulation
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.crops import crop
from graspnet_ros.perception.detection import Detection
from graspnet_ros.perception.detector import Detector
from graspnet_ros.sim import outline_errors as errors
from graspnet_ros.sim.items import Item
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.rehearsal import unknown_camera
from graspnet_ros.sim.training_scenes import label_of, training_scene
from graspnet_ros.sim.world import Scene
from graspnet_ros.workers import workers as on_workers

TAUGHT_OUTLINES, DECOY_OUTLINES = 4, 2
"""How many imperfect outlines each rendered object gives."""
_TILTS = np.radians([16, 28])
_LEAST_AREA = 40  # pixels
_SCENES_A_JOB = 20

_Row = tuple[Image, NDArray[np.float32], int, int]  # a crop, its size, its target and its scene
_Lay = Callable[[np.random.Generator], Scene]
_Render = Callable[[range], list[_Row]]


def render_dataset(
    cell: Cell,
    taught: Sequence[Item],
    scenes: int,
    seed: int,
    workers: int = 1,
    side: int = 28,
    tilted: bool = False,
) -> Dataset:
    """Crops of the taught objects, and of decoys and a detector's mistakes as `other`."""
    labels, lay = tuple(item.name for item in taught), partial(training_scene, cell, taught)
    return render_crops(cell, labels, lay, scenes, seed, workers, side, tilted)


def render_crops(
    cell: Cell,
    labels: tuple[str, ...],
    lay: _Lay,
    scenes: int,
    seed: int,
    workers: int,
    side: int,
    tilted: bool = False,
) -> Dataset:
    """Crops of the scenes that `lay` makes. They are the same for any number of workers.

    If `tilted`, a third of the scenes are seen from the side, which shows the objects' flanks.
    """
    jobs = [range(scenes)[first:][:_SCENES_A_JOB] for first in range(0, scenes, _SCENES_A_JOB)]
    rows: list[_Row] = []
    start = partial(_start, partial(_render, cell, labels, lay, side, seed, tilted))
    with (
        on_workers(start, min(workers, len(jobs))) as spread,
        tqdm(desc="rendering", total=scenes, unit="scene", disable=None) as progress,
    ):
        for job, some in zip(jobs, spread(jobs), strict=True):
            rows += some
            progress.update(len(job))
    if not rows:
        raise GraspnetError("the camera sees no whole object: check the camera and the work area")
    return Dataset(labels, *map(np.array, zip(*rows, strict=True)))


def look_at(
    scene: Scene, sim: MujocoSim, camera: CameraModel
) -> tuple[Image, Image, NDArray[np.int32]]:
    """The empty table, the scene, and each pixel's object, as seen from straight above."""
    empty, image = camera.rectify(sim.load(scene)), camera.rectify(sim.frame().image)
    masks = np.nan_to_num(camera.view.nearest(sim.masks().astype(np.float32)))
    return empty, image, masks.astype(np.int32)


@contextmanager
def _start(render: _Render) -> Iterator[_Render]:
    cv2.setNumThreads(1)
    yield render


def _render(
    cell: Cell, labels: Sequence[str], lay: _Lay, side: int, seed: int, tilted: bool, numbers: range
) -> list[_Row]:
    targets = {label: target for target, label in enumerate(labels)}
    if tilted and numbers.start // _SCENES_A_JOB % 3 == 2:
        cell = _from_the_side(cell, np.random.default_rng([seed, numbers.start]))
    camera, other, rows = CameraModel(cell), len(labels), []
    with closing(MujocoSim(cell)) as sim:
        for number in numbers:
            rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[number]))
            scene = lay(rng)
            empty, image, masks = look_at(scene, sim, camera)
            kinds = [targets.get(label_of(placed.item), other) for placed in scene.placements]
            detector = Detector(empty if rng.random() < 0.8 else None, camera.work_area)
            views = list(_detected(detector, image, masks, kinds, other))
            for picture, mask, target in _views(image, masks, kinds, other, rng):
                if cv2.countNonZero(mask) >= _LEAST_AREA:
                    views.append((picture, Detection.from_mask(mask), target))
            for picture, found, target in views:
                size = np.array([found.length, found.width], np.float32) * camera.scale
                rows.append((crop(picture, found, side), size, target, number))
    return rows


def _from_the_side(cell: Cell, rng: np.random.Generator) -> Cell:
    lens = unknown_camera(cell, rng, rng.uniform(*_TILTS))
    return cell.model_copy(update={"camera": CameraSpec(**dict(lens)), "simulation": Simulation()})


def _detected(
    detector: Detector, image: Image, masks: NDArray[np.int32], targets: Sequence[int], other: int
) -> Iterator[tuple[Image, Detection, int]]:
    """The detector's own outlines that are clearly one whole object, or clearly not."""
    areas = np.bincount(masks.ravel())[1:].clip(1)
    for found in detector.detect(image) if len(areas) else []:
        table, *pixels = errors.overlaps(found.outline, masks)
        main = int(np.argmax(pixels))
        share, spill = pixels[main] / areas[main], table / areas[main]
        foreign = (sum(pixels) - pixels[main]) / areas[main]
        if share < 0.5 or foreign > 0.3 or spill > 2:
            yield image, found, other
        elif share > 0.7 and foreign < 0.05 and spill < 0.8:
            yield image, found, targets[main]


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
            picture = lenses[rng.integers(len(lenses))][window]
            if rng.random() < 0.35:
                yield picture, errors.camouflaged(picture, mask, rng), target
            else:
                yield picture, errors.imperfect(mask, rng), target
        if target == other:
            continue
        picture, mistake = lenses[rng.integers(len(lenses))], rng.random()
        beside, its_mask, _ = objects[rng.integers(len(objects))]
        if mistake < 0.4 and its_mask.sum() > 0.3 * mask.sum():
            yield *errors.merged((picture[window], mask), (picture[beside], its_mask), rng), other
        elif mistake < 0.8:
            yield picture[window], errors.fragment(mask, rng), other
        else:
            yield picture[window], errors.stray(mask, rng) & (masks[window] == 0), other


def _windows(masks: NDArray[np.int32]) -> Iterator[tuple[int, tuple[slice, ...]]]:
    """Each object's number and surroundings, unless it is too near the picture's edge."""
    for number, box in enumerate(ndimage.find_objects(masks), 1):
        if box is not None:
            window = tuple(slice(s.start - errors.MARGIN, s.stop + errors.MARGIN) for s in box)
            if all(s.start >= 0 and s.stop <= n for s, n in zip(window, masks.shape, strict=True)):
                yield number, window
