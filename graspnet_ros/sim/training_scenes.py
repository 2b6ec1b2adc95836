"""Crowded tables, so that one rendered picture shows the recognizer many objects."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from graspnet_ros.cell import Cell
from graspnet_ros.geometry import apply, transform
from graspnet_ros.sim.appearance import random_lighting, random_surface
from graspnet_ros.sim.decoys import decoy
from graspnet_ros.sim.items import Item
from graspnet_ros.sim.world import Placement, Scene

COPIES = {True: 2, False: 5}
"""By whether an object rolls. One that stands looks different from every side of the camera."""
DECOYS = 24
_GRID = 0.002  # metres a cell of the map of free space


def training_scene(cell: Cell, taught: Sequence[Item], rng: np.random.Generator) -> Scene:
    """Copies of the taught objects among decoys, as many as fit."""
    items = [_refinished(item, rng) for item in taught for _ in range(COPIES[item.rolls])]
    items += [decoy(rng, taught) for _ in range(DECOYS)]
    return crowded_scene(cell, items, rng)


def crowded_scene(cell: Cell, items: Sequence[Item], rng: np.random.Generator) -> Scene:
    """As many of the items as fit, numbered, on a random table in a random light."""
    items = [replace(item, name=f"{item.name}#{number}") for number, item in enumerate(items)]
    shadows, noise = rng.random() < 0.7, rng.choice([0, rng.uniform(1, 5)])
    lighting, earlier = (random_lighting(rng, shadows) for _ in range(2))
    surface = random_surface(rng, textured=rng.random() < 0.5)
    return Scene(_crowd(cell, items, rng), surface, lighting, earlier, noise)


def label_of(item: Item) -> str:
    """The taught object of which a training scene's item is a copy; empty for a decoy."""
    return item.name.rpartition("#")[0]


def _refinished(item: Item, rng: np.random.Generator) -> Item:
    """Every renderer and every lamp has its own idea of gloss, and above all of bare metal."""
    if rng.random() < 0.5:
        return item
    gloss, metal = rng.uniform(0, 1.5), rng.uniform(0.65, 1.2)
    parts = []
    for part in item.parts:
        red, green, blue = np.multiply(part.colour, metal if part.shine >= 0.7 else 1)
        parts.append(replace(part, colour=(red, green, blue), shine=min(1, part.shine * gloss)))
    return replace(item, parts=tuple(parts))


def _crowd(cell: Cell, items: Sequence[Item], rng: np.random.Generator) -> tuple[Placement, ...]:
    """Lay the items in the work area, a few millimetres apart: decoys last, else longest first."""
    low, high = np.transpose([cell.work_area.x, cell.work_area.y])
    taken = np.zeros(((high - low) / _GRID).astype(int)[::-1], np.uint8)
    placements = []
    for item in sorted(items, key=lambda item: (not label_of(item), -np.ptp(item.points[:, 0]))):
        for _ in range(3):
            pose = transform(rpy=rng.uniform(-np.pi, np.pi, 3) * (item.rolls, 0, 1))
            points = apply(pose, item.points)
            corner = points.min(0) - (2 * _GRID, 2 * _GRID, 0)
            hull = cv2.convexHull(((points - corner)[:, :2] / _GRID).round().astype(np.int32))
            shape = np.zeros(hull.max((0, 1))[::-1] + 3, np.uint8)
            shape = cv2.dilate(cv2.fillConvexPoly(shape, hull, (1,)), np.ones((3, 3), np.uint8))
            if np.greater(shape.shape, taken.shape).any():
                continue
            free = np.argwhere(cv2.matchTemplate(taken, shape, cv2.TM_CCORR) < 0.5)
            if len(free):
                row, column = free[rng.integers(len(free))]
                taken[row : row + shape.shape[0], column : column + shape.shape[1]] |= shape
                spot = low + _GRID * (np.array([column, row]) + rng.uniform(-0.25, 0.25, 2))
                pose[:3, 3] = np.array([*spot, cell.table.height]) - corner
                placements.append(Placement(item, pose))
                break
    return tuple(placements)
