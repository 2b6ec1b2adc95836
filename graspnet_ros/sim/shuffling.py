"""Scenes for a person to try things in."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from graspnet_ros.cell import Cell
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.scenes import Difficulty, random_scene
from graspnet_ros.sim.strangers import stranger
from graspnet_ros.sim.world import Scene

STRANGERS = 2
"""Untaught objects, at least."""


def shuffler(cell: Cell, difficulty: Difficulty, seed: int) -> Callable[[], Scene]:
    """Each call lays the same objects out anew, so one that was taught can be met again."""
    rng = np.random.default_rng(seed)
    strangers = [stranger(rng, number) for number in range(max(STRANGERS, difficulty.strangers))]
    return partial(
        random_scene, cell, replace(difficulty, strangers=0), rng, [*CATALOGUE, *strangers]
    )
