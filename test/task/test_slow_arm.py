"""An arm at a tenth of its pace, as a real one starts."""

import pytest

from graspnet_ros.cell import load_cell


@pytest.fixture(scope="module")
def cell():
    cell = load_cell()
    return cell.model_copy(update={"arm": cell.arm.model_copy(update={"speed": 0.1})})


def test_it_brakes_as_hard_as_a_fast_one(lay, sim, when):
    task, _ = lay(("battery", 0.38, 0.1, 0.4))
    moments = []
    when(lambda: sim.data.qvel[0] > 0.15, lambda: (moments.append(sim.now()), task.stop()))
    assert task.fetch("battery").outcome == "stopped"
    assert sim.now() - moments[0] < 0.1 and abs(sim.data.qvel[:6]).max() < 0.03
