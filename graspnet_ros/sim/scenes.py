"""Random scenes."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial import KDTree

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import apply, transform
from graspnet_ros.sim.appearance import random_lighting, random_surface
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.items import Item
from graspnet_ros.sim.strangers import stranger
from graspnet_ros.sim.world import FRICTION, Placement, Scene


@dataclass(frozen=True)
class Difficulty:
    gap: float
    """The least distance between two objects, seen from above."""
    shadows: bool = False
    textures: bool = False
    noise: float = 0.0
    calibration_error: float = 0.0
    """How far the camera is shifted along the table, in a random direction."""
    spread: float = 0.0
    """Mass and friction vary by up to this share."""
    strangers: int = 0


DIFFICULTIES = {
    "standard": Difficulty(0.03),
    "hard": Difficulty(0.01, True, True, 4.0, 0.002, 0.5, 3),
}


def footprint(item: Item, pose: Floats) -> Floats:
    """Points, at most 1 mm apart, on the edges of the item's parts as seen from above."""
    edges = []
    for part in item.parts:
        if part.density:
            hull = cv2.convexHull(apply(pose, part.points)[:, :2].astype(np.float32))[:, 0]
            ring = np.vstack([hull, hull[:1]])
            run = np.r_[0, np.linalg.norm(np.diff(ring, axis=0), axis=1).cumsum()]
            steps = np.union1d(np.arange(0, run[-1], 0.001), run)
            edges.append(np.column_stack([np.interp(steps, run, axis) for axis in ring.T]))
    return np.vstack(edges)


def _scatter(
    cell: Cell, items: Sequence[Item], gap: float, rng: np.random.Generator
) -> list[Floats] | None:
    """Poses inside the work area. The second item lies `gap` from the first, within 1 mm."""
    low, high = np.transpose([cell.work_area.x, cell.work_area.y])
    poses: list[Floats] = []
    taken = np.empty((0, 2))
    for item in items:
        tree, beside = KDTree(taken), len(poses) == 1
        for _ in range(40):
            pose = transform(rpy=rng.uniform(-np.pi, np.pi, 3) * (item.rolls, 0, 1))
            edge = footprint(item, pose)
            shifts = rng.uniform(low - edge.min(0), high - edge.max(0), (50, 2))
            for shift in shifts:
                nearest = tree.query(edge + shift, distance_upper_bound=gap + 0.001)[0].min()
                if nearest >= gap and (np.isfinite(nearest) or not beside):
                    break
            else:
                continue
            solid = cv2.convexHull((edge + shift).astype(np.float32))
            if not _overlaps(solid, items, poses):
                break
        else:
            return None
        pose[:3, 3] = *shift, cell.table.height - item.points[:, 2].min()
        poses.append(pose)
        taken = np.vstack([taken, edge + shift])
    return poses


def _overlaps(solid: cv2.typing.MatLike, items: Sequence[Item], poses: Sequence[Floats]) -> bool:
    """Whether one lies wholly within another, which the distance between edges does not show."""
    for item, pose in zip(items, poses, strict=False):
        other = cv2.convexHull(apply(pose, item.points)[:, :2].astype(np.float32))
        for inner, outer in ((solid, other), (other, solid)):
            if cv2.pointPolygonTest(outer, inner.mean((0, 1)).tolist(), False) >= 0:
                return True
    return False


def random_scene(
    cell: Cell, difficulty: Difficulty, rng: np.random.Generator, items: Sequence[Item] = CATALOGUE
) -> Scene:
    """`items` and the difficulty's strangers, at any position and heading.

    The first placement is a random one of `items`, and has a neighbour at just the least gap.
    """
    pool = [*items, *(stranger(rng, number) for number in range(difficulty.strangers))]
    first = [pool.pop(rng.integers(len(items)))] if items else []
    order = first + [pool[index] for index in rng.permutation(len(pool))]
    area = cell.work_area
    longest = max((np.linalg.norm(np.ptp(item.points, axis=0)) for item in order), default=0)
    tries = range(20 if longest < min(np.ptp(area.x), np.ptp(area.y)) else 0)
    layouts = (_scatter(cell, order, difficulty.gap, rng) for _ in tries)
    poses = next((layout for layout in layouts if layout is not None), None)
    if poses is None:
        raise GraspnetError(f"the work area is too small for {len(order)} simulated objects")
    factors = 1 + difficulty.spread * rng.uniform(-1, 1, (len(order), 2))
    error = difficulty.calibration_error * np.exp(2j * np.pi * rng.random())
    return Scene(
        tuple(
            Placement(item, pose, mass, FRICTION * friction)
            for item, pose, (mass, friction) in zip(order, poses, factors, strict=True)
        ),
        random_surface(rng, difficulty.textures),
        random_lighting(rng, difficulty.shadows),
        random_lighting(rng, difficulty.shadows),
        difficulty.noise,
        (error.real, error.imag, 0.0),
        int(rng.integers(2**32)),
    )
