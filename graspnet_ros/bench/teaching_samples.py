"""Labelled detections to teach from and to test on, all outlined by the real detector."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from graspnet_ros.bench import tool_benches
from graspnet_ros.cell import Cell
from graspnet_ros.learning.archive import Archive
from graspnet_ros.learning.subjects import largest, view_in_photo
from graspnet_ros.learning.views import View
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detector import Detector
from graspnet_ros.perception.images import read_image
from graspnet_ros.sim.decoys import decoy
from graspnet_ros.sim.items import Item
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.outline_errors import overlaps
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.sim.strangers import stranger
from graspnet_ros.sim.training_crops import look_at

MERGED = "untaught_pair"
MISLABELLED = {"2023-08-17_17-10-25"}
"""Photos that are left out. This one calls the black bench's screwdriver a spanner."""


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    view: View
    whole: bool = True
    """False if it runs off the picture, so that nobody would teach from it."""


def bench_samples(bench: Path, scale: float) -> Iterator[list[Sample]]:
    """For each photo, the detections that `bench detect` counts as a tool found.

    One that also takes in a quarter of another labelled object is `MERGED`, and deserves no name.
    """
    detector = Detector(read_image(bench / "empty.jpg"), tool_benches.AREAS[bench.name])
    for photo in tool_benches.photos_of(bench):
        if photo.stem in MISLABELLED:
            continue
        image, samples = read_image(photo), []
        labels = tool_benches.read_labels(photo, image.shape)
        tools = tool_benches.lone_tools(labels, image.shape)
        for tool, found in tool_benches.match(tools, detector.detect(image)):
            others = [label for label in labels if label is not tool]
            merged = any(tool_benches.share(it, found, image.shape) > 0.25 for it in others)
            view = view_in_photo(image, found, scale, True)
            samples.append(Sample(MERGED if merged else tool.name, view, not found.clipped))
        yield samples


def scene_samples(
    cell: Cell, items: Sequence[Item], rounds: int, together: int, rng: np.random.Generator
) -> Iterator[list[Sample]]:
    """For each scene, the outlines that hold over half of one object, and of no other.

    Each round shows every item once. Standard and hard scenes take turns, each with its own
    table and light; the hard ones add objects that are seen only once.
    """
    camera = CameraModel(cell)
    with closing(MujocoSim(cell)) as sim:
        for number in range(rounds):
            order = rng.permutation(len(items))
            for start in range(0, len(items), together):
                some = [items[index] for index in order[start : start + together]]
                scene = random_scene(
                    cell, DIFFICULTIES[("standard", "hard")[number % 2]], rng, some
                )
                empty, image, masks = look_at(scene, sim, camera)
                names = np.array([placed.item.name for placed in scene.placements])
                areas = np.bincount(masks.ravel(), minlength=len(names) + 1)[1:]
                samples = []
                for found in Detector(empty, camera.work_area).detect(image):
                    held = names[overlaps(found.outline, masks)[1:] > areas / 2].tolist()
                    if len(held) == 1:
                        view = view_in_photo(image, found, camera.scale, True)
                        samples.append(Sample(held[0], view, not found.clipped))
                yield samples


def invented(count: int, rng: np.random.Generator) -> list[Item]:
    """Workbench objects, and half as many decoys: near copies, or things in their paint."""
    items = [stranger(rng, number) for number in range(count)]
    items = [replace(item, name=item.name.removeprefix("untaught_")) for item in items]
    return items + [replace(decoy(rng, items), name=f"decoy_{n}") for n in range(count // 2)]


def coil_samples(folder: Path, scale: float) -> Iterator[list[Sample]]:
    """COIL-100's side views, 20 degrees apart. They have no scale."""
    archive, detector = Archive(folder), Detector()
    for file in archive.files:
        if file.suffix == ".jpg" and int(file.stem.rpartition("_")[2]) % 20 == 0:
            image = read_image(archive.open(file))
            if found := largest(detector.detect(image)):
                yield [Sample(file.parent.name, view_in_photo(image, found, scale, False))]
