import numpy as np
import pytest

from graspnet_ros.errors import GraspnetError
from graspnet_ros.task.liveness import Liveness


def shown(pictures):
    liveness = Liveness(None, still=False)
    return [liveness.require(np.uint8(picture), None) for picture in [*pictures, pictures[-1]]]


def test_a_noisy_camera_that_repeats_itself_has_frozen():
    with pytest.raises(GraspnetError, match="frozen"):
        shown(np.random.default_rng(0).normal(120, 2, (3, 480, 640, 3)))


def test_something_large_that_moves_before_a_clean_camera_is_no_noise():
    v, u, _ = np.indices((480, 640, 3))
    assert shown([120 + 60 * np.sin((u + v) / 44.5 + turn) for turn in range(3)]) == [None] * 4
