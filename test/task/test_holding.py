"""What the fingers do to a rigid object, and what it may touch while they hold it."""

from dataclasses import replace

import numpy as np
import pytest

from graspnet_ros.errors import CollisionError
from graspnet_ros.geometry import apply, transform
from graspnet_ros.motion.builtin import BuiltinPlanner
from graspnet_ros.motion.moves import downward
from graspnet_ros.motion.surroundings import Box, Surroundings, fixtures
from graspnet_ros.sim.items import Item, slab

BLOCK = Item("block", (slab(-0.025, 0.025, 0.03, 0.02, (0.5, 0.1, 0.7)),))


def test_a_rigid_block_is_squeezed_without_flying_off_and_carried_without_slipping(
    lay, sim, arm, monkeypatch
):
    task, _ = lay((BLOCK, 0.35, 0, 0.5))
    sleep, grip, commands, in_hand = sim.sleep, sim.grip, [], []

    def watched(seconds):
        sleep(seconds)
        if commands and commands[-1] == 0:
            tool_T_base = np.linalg.inv(arm.base_T_tool(sim.joints().positions))
            in_hand.append(apply(tool_T_base, sim.data.qpos[8:11]))  # `poses` lags by a step

    monkeypatch.setattr(sim, "sleep", watched)
    monkeypatch.setattr(sim, "grip", lambda *given: (commands.append(given[0]), grip(*given)))
    assert task.fetch("#1").outcome == "placed"
    assert len(in_hand) > 30  # from the command to close fully, until it is let go over the bin
    assert np.linalg.norm(np.subtract(in_hand, in_hand[0]), axis=1).max() < 0.002


def test_a_held_object_may_touch_the_table_only_while_it_is_lifted(cell, arm, mover):
    held = Box("block", np.array([0.03, 0.05, 0.02]), transform((0, 0, -0.005)))
    lifting = Surroundings(fixtures(cell), 0.03)
    around = replace(lifting, payload=held)
    start = mover.goal(downward(0.35, 0, 0.005, 0), arm.home)  # the block lies on the table
    up = BuiltinPlanner(arm).straight(start, arm.base_T_tool(start) + rise(0.05), lifting)
    aside = mover.goal(downward(0.35, 0.05, 0.055, 0), start)
    assert mover.certify(np.vstack([up, aside]), around, lifting).trajectory is not None
    dragged = np.array([start, mover.goal(downward(0.35, 0.05, 0.005, 0), start)])
    assert mover.certify(dragged, lifting).trajectory is not None
    with pytest.raises(CollisionError, match="block would hit table"):
        mover.certify(dragged, around, lifting)


def rise(metres):
    return transform((0, 0, metres)) - np.eye(4)
