"""One cluster for all of these tests, since its workers take seconds to load torch."""

from contextlib import closing

import pytest
from tuning_cluster import Cluster


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """It has one worker. A test that kills a worker adds its own."""
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as running:
        running.worker = running.add_worker("steady")
        yield running
