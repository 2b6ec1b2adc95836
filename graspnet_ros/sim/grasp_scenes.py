"""Crowded tables of random objects, each labelled with its grasp type by the geometric rule."""

from dataclasses import replace

import cv2
import numpy as np

from graspnet_ros.cell import Cell
from graspnet_ros.geometry import apply
from graspnet_ros.grasping.grasp_types import GraspType
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.decoys import decoy
from graspnet_ros.sim.items import Item, Part, ball, disc, rod, slab
from graspnet_ros.sim.training_scenes import crowded_scene
from graspnet_ros.sim.world import Placement, Scene

DECOYS, STANDING, LYING = 14, 9, 12


def grasp_scene(cell: Cell, rng: np.random.Generator) -> Scene:
    """Its items are named as copies of their grasp types."""
    items = [CATALOGUE[int(index)] for index in rng.choice(len(CATALOGUE), 3, replace=False)]
    items += [decoy(rng, CATALOGUE) for _ in range(DECOYS)]
    items += [Item("", _standing(rng, cell.work_area.tallest)) for _ in range(STANDING)]
    items += [Item("", _lying(rng)) for _ in range(LYING)]
    scene = crowded_scene(cell, items, rng)
    placements = (
        replace(placed, item=replace(placed.item, name=f"{true_grasp_type(placed)}#{number}"))
        for number, placed in enumerate(scene.placements)
    )
    return replace(scene, placements=tuple(placements))


def true_grasp_type(placed: Placement) -> GraspType:
    """By the rule, from the solids' own points."""
    points = apply(placed.pose, placed.item.points)
    _, sides, _ = cv2.minAreaRect(points[:, :2].astype(np.float32))
    return GraspType.by_rule(max(sides), min(sides), float(np.ptp(points[:, 2])))


def _paints(rng: np.random.Generator) -> list[tuple[float, float, float]]:
    return [(red, green, blue) for red, green, blue in rng.uniform(0.04, 0.95, (2, 3)).tolist()]


def _standing(rng: np.random.Generator, tallest: float) -> tuple[Part, ...]:
    """A carton, or a can or bottle with a label and a lid."""
    (body, trim), shine, form = _paints(rng), rng.random(), rng.random()
    height = tallest * rng.uniform(0.5, 1)
    width = height * rng.uniform(0.3, 0.7)
    if form < 0.3:
        return (slab(0, width, width * rng.uniform(0.5, 1), height, body, shine),)
    shoulder = height * (rng.uniform(0.65, 0.9) if form < 0.65 else 0.99)
    return (
        disc(0, shoulder, width, body, shine),
        disc(0.2 * shoulder, shoulder * rng.uniform(0.4, 0.9), width + 4e-4, trim, shine, 0),
        disc(shoulder, height, width * rng.uniform(0.35, 0.9), _paints(rng)[0], shine),
    )


def _lying(rng: np.random.Generator) -> tuple[Part, ...]:
    """A box, a ball, a puck or a can on its side."""
    (body, trim), shine, form = _paints(rng), rng.random(), rng.random()
    width = rng.uniform(0.012, 0.05)
    length, height = width * (1 + 2 * rng.random() ** 2), width * rng.uniform(0.15, 0.8)
    if form < 0.4:
        return (slab(0, length, width, height, body, shine),)
    if form < 0.55:
        return (ball((0, 0, 0), 1.3 * width, body, shine),)
    if form < 0.8:
        boss = disc(0, height + 0.002, width * rng.uniform(0.2, 0.9), trim, shine)
        return disc(0, height, width, body, shine), boss
    return rod(0, length, width, body, shine), rod(0, length / 3, width + 4e-4, trim, shine, 0)
