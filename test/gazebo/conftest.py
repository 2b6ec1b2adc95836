"""One Gazebo server for all these tests, and a way to drive its arm without the planner."""

from collections.abc import Iterator
from contextlib import closing

import pytest
from gazebo_rig import Rig

from graspnet_ros.cell import load_cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.sim.gazebo_process import gazebo_prefix
from graspnet_ros.sim.gazebo_sim import GazeboSim


@pytest.fixture(scope="session")
def gazebo_installed() -> None:
    try:
        gazebo_prefix()
    except GraspnetError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def rig(gazebo_installed: None) -> Iterator[Rig]:
    cell = load_cell()
    with closing(GazeboSim(cell)) as sim:
        yield Rig(cell, sim)
