"""The whole product in Gazebo: from pixels to objects in the bin."""

from contextlib import closing

import pytest

from graspnet_ros.bench.pick import Job, Setup, run_job
from graspnet_ros.cell import load_cell
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.embedded import EmbeddedCell

pytestmark = [pytest.mark.gazebo, pytest.mark.usefixtures("gazebo_installed")]


def test_a_table_is_cleared_into_the_bin() -> None:
    setup = Setup(load_cell(), "gazebo", "builtin", "standard", seed=0)
    with closing(EmbeddedCell(setup.cell, setup.sim, setup.planner)) as embedded:
        verdicts = run_job(embedded, setup, Job(0, whole_table=True))
    assert {v.result.request for v in verdicts} == {item.name for item in CATALOGUE}
    for verdict in verdicts:
        assert verdict.placed and not verdict.wrong_object and not verdict.collisions, verdict
