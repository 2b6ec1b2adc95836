"""How near a pick comes to the least time that the joints' limits allow.

python test/task/measure_cycle.py
"""

from collections import Counter
from contextlib import closing

import numpy as np

from graspnet_ros.cell import load_cell
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene

TABLES = 5


def least_time(arm, turns):
    """Of the slowest joint, from rest to rest, with nothing in the way."""
    peak = np.minimum(arm.velocity, np.sqrt(turns * arm.acceleration)).clip(1e-9)
    return (turns / peak + peak / arm.acceleration).max()


def main():
    cell, rng, seconds, picks = load_cell(), np.random.default_rng(0), Counter(), 0
    with closing(EmbeddedCell(cell)) as embedded:
        sim, follow = embedded.sim, embedded.sim.follow

        def measured(trajectory):
            turns = np.abs(trajectory.positions[-1] - trajectory.positions[0])
            seconds.update(moves=trajectory.duration, bound=least_time(embedded.arm, turns))
            follow(trajectory)

        sim.follow = measured
        for _ in range(TABLES):
            scene = random_scene(cell, DIFFICULTIES["standard"], rng)
            task = embedded.start(scene)
            for placed in scene.placements:
                sim.sleep(0.5)
                seconds["pick"] += task.fetch(placed.item.name).seconds
                picks += 1
    print({name: round(float(total) / picks, 2) for name, total in seconds.items()})


if __name__ == "__main__":
    main()
