from contextlib import closing

import pytest

from graspnet_ros.bench.referee import Referee
from graspnet_ros.geometry import transform
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.world import Lighting, Placement, Scene, Surface

KNOWN = {item.name: item for item in CATALOGUE}


@pytest.fixture(scope="module")
def embedded(cell):
    with closing(EmbeddedCell(cell)) as embedded:
        yield embedded


@pytest.fixture
def sim(embedded):
    return embedded.sim


@pytest.fixture
def lay(cell, embedded):
    """Lay out (item or its name, x, y, heading) tuples. Gives the task and a referee."""

    def lay(*things):
        placements = []
        for item, x, y, heading in things:
            item = KNOWN.get(item, item)
            pose = transform((x, y, -item.points[:, 2].min()), (0, 0, heading))
            placements.append(Placement(item, pose))
        scene = Scene(tuple(placements), Surface(), Lighting(), Lighting())
        task = embedded.start(scene)
        return task, Referee(cell, embedded.sim, scene, task)

    return lay


@pytest.fixture
def when(sim, monkeypatch):
    """Do something once, at the first moment of simulated time at which a condition holds."""

    def when(condition, action):
        sleep, pending = sim.sleep, [action]

        def watched(seconds):
            sleep(seconds)
            if pending and condition():
                pending.pop()()

        monkeypatch.setattr(sim, "sleep", watched)

    return when
