import numpy as np
import pytest
from test_detector_drawn import table
from test_detector_extremes import VGA

from graspnet_ros.perception.detection import Detection
from graspnet_ros.perception.robot_shadow import is_robot_shadow

STRIP = np.s_[360:, 300:350]
ROUNDED = np.linspace(0.3, 0.8, 50)[:, None]


def taken_for_shadow(light, strip=STRIP):
    image = table((170, 140, 105), VGA)
    where, robot = np.zeros((2, *VGA), np.uint8)
    where[strip] = robot[200:, 100:300] = 1
    image[strip] = image[strip] * np.asarray(light)
    found = Detection.from_mask(where, clipped=True)
    return is_robot_shadow(found, image, robot, np.ones(VGA, np.uint8))


@pytest.mark.parametrize("light", [0.3, 0.5, 0.8])
def test_even_shade_from_the_robot_to_the_edge_is_its_shadow(light):
    assert taken_for_shadow(light)


@pytest.mark.parametrize("light", [1.3, (0.55, 0.4, 0.35), ROUNDED], ids=["pale", "skin", "arm"])
def test_a_hand_there_is_not(light):
    assert not taken_for_shadow(light)


@pytest.mark.parametrize("strip", [np.s_[360:, 340:390], np.s_[300:420, 300:350]])
def test_nor_is_what_stops_short_of_either(strip):
    assert not taken_for_shadow(0.5, strip)
