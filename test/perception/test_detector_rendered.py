"""The detector on the simulator's pictures."""

import pytest
from measure_detector import measure, render

from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detector import Detector


@pytest.fixture(scope="module", params=["standard", "hard"])
def frames(request, cell):
    return render(cell, request.param, 5)


@pytest.mark.parametrize("with_background", [True, False])
def test_each_object_is_found_once_and_closely(cell, frames, with_background):
    result = measure(cell, frames, with_background)
    assert (result["missed"], result["merged"], result["ghosts"]) == (0, 0, 0)
    assert result["on_empty_table"] == 0
    assert result["mean_mm"] < 1.5
    assert result["worst_over_10_mm"] <= 0.07 * result["objects"]


def test_the_empty_table_in_other_light_gives_nothing(cell, frames):
    area = CameraModel(cell).work_area
    for empty, image, _ in frames:
        assert Detector(empty, area).detect((0.7 * empty).astype(image.dtype)) == []
