"""Labelled detections to teach from and to test on, all outlined by the real detector."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from graspnet_ros.bench import tool_benches
from graspnet_ros.cell import Cell
from graspnet_ros.learning.views import View
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detector import Detector
from graspnet_ros.perception.images import read_image
from graspnet_ros.sim.items import Item
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.outline_errors import overlaps
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.sim.training_crops import look_at


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    view: View
    whole: bool = True
    """False if it runs off the picture, so that nobody would teach from it."""


def bench_samples(bench: Path, scale: float) -> Iterator[list[Sample]]:
    """For each photo, the detections that `bench detect` counts as a tool found."""
    detector = Detector(read_image(bench / "empty.jpg"), tool_benches.AREAS[bench.name])
    for photo in tool_benches.photos_of(bench):
        image = read_image(photo)
        tools = tool_benches.lone_tools(tool_benches.read_labels(photo, image.shape), image.shape)
        yield [
            Sample(
                tool.name, View.of(image, replace(found, clipped=False), scale), not found.clipped
            )
            for tool, found in tool_benches.match(tools, detector.detect(image))
        ]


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
                        view = View.of(image, replace(found, clipped=False), camera.scale)
                        samples.append(Sample(held[0], view, not found.clipped))
                yield samples
