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
from graspnet_ros.sim.plan_view import outer_edge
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
    if item.parts[0].mesh is not None:  # it has many parts, and is only ever turned about z
        return outer_edge(item) @ pose[:2, :2].T + pose[:2, 3]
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
    spots = [place for place in cell.places.values() if place.spot]
    poses: list[Floats] = []
    taken = np.empty((0, 2))
    for item in items:
        tree, beside = KDTree(taken), len(poses) == 1
        for _ in range(40):
            pose = transform(rpy=rng.uniform(-np.pi, np.pi, 3) * (item.rolls, 0, 1))
            edge = footprint(item, pose)
            if (np.ptp(edge, axis=0) > high - low).any():
                continue
            shifts = rng.uniform(low - edge.min(0), high - edge.max(0), (50, 2))
            for spot in spots:  # they stay free
                off = np.abs(edge + shifts[:, None] - spot.center) - np.divide(spot.size, 2)
                shifts = shifts[off.max(axis=2).min(axis=1) >= gap]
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
    cell: Cell,
    difficulty: Difficulty,
    rng: np.random.Generator,
    items: Sequence[Item] = CATALOGUE,
    first: int | None = None,
) -> Scene:
    """`items` and the difficulty's strangers, at any position and heading.

    The first placement is `items[first]`, or any, and has a neighbour at just the least gap.
    """
    pool = [*items, *(stranger(rng, number) for number in range(difficulty.strangers))]
    order = [pool.pop(rng.integers(len(items)) if first is None else first)] if items else []
    order += [pool[index] for index in rng.permutation(len(pool))]
    layouts = (_scatter(cell, order, difficulty.gap, rng) for _ in range(20))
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
