"""Scenes for a person to try things in."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from graspnet_ros.cell import Cell
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.items import Item
from graspnet_ros.sim.scenes import Difficulty, random_scene
from graspnet_ros.sim.strangers import KINDS, stranger
from graspnet_ros.sim.world import Scene

STRANGERS = 2
"""Untaught objects, at least."""


def shuffler(cell: Cell, difficulty: Difficulty, seed: int) -> Callable[[], Scene]:
    """Each call lays the same objects out anew, so one that was taught can be met again."""
    rng = np.random.default_rng(seed)
    strangers: dict[str, Item] = {}  # of different kinds: two bolts would rightly get one name
    while len(strangers) < min(max(STRANGERS, difficulty.strangers), len(KINDS)):
        item = stranger(rng, 0)
        strangers.setdefault(item.name, item)
    return partial(
        random_scene, cell, replace(difficulty, strangers=0), rng, [*CATALOGUE, *strangers.values()]
    )
