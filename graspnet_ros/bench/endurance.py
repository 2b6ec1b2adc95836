"""Many picks by one task in one process: whether memory grows, or a joint winds up."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import cast

import numpy as np
import psutil

from graspnet_ros.bench.referee import SETTLING, Referee, Verdict
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.meddling import put
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene


@dataclass(frozen=True)
class Lap:
    verdict: Verdict
    megabytes: float
    """Of resident memory, after the pick."""
    wound: float
    """The most radians that any joint is from home, after the pick."""


def laps(embedded: EmbeddedCell, seed: int) -> Iterator[Lap]:
    """Clears a standard table for ever. Its objects are laid out anew; nothing else is reset."""
    cell, sim, process = embedded.cell, cast(MujocoSim, embedded.sim), psutil.Process()
    rng = np.random.default_rng(seed)
    scenes = (random_scene(cell, DIFFICULTIES["standard"], rng) for _ in count())
    first = next(scenes)
    referee = Referee(cell, sim, first, embedded.start(first))
    for scene in scenes:
        for placed in scene.placements:
            put(sim, placed.item.name, placed.pose)
        sim.sleep(SETTLING)
        for placed in scene.placements:
            verdict = referee.judge(placed.item.name)
            wound = np.abs(sim.joints().positions - embedded.arm.home).max()
            yield Lap(verdict, process.memory_info().rss / 1e6, float(wound))
