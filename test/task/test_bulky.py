"""Objects that are taller than the bin's rim."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from graspnet_ros.motion.surroundings import Box
from graspnet_ros.sim.items import Item, slab
from graspnet_ros.task.heap import Heap
from graspnet_ros.task.load import Load


def test_a_tall_tin_beside_the_edge_is_not_taken_for_an_arm(lay):
    tin = Item("tin", (slab(-0.05, 0.05, 0.057, 0.084, (0.3, 0.4, 0.1)),))
    _, referee = lay(("battery", 0.28, 0, 0), (tin, 0.465, 0.1, np.pi / 2))
    assert referee.judge("battery").flaws == ""


def test_low_objects_leave_a_bin_as_high_as_its_rim():
    heap = Heap(0.06)
    for _ in range(20):
        heap.add(np.array([0.16, 0.028, 0.028]), np.zeros(2), 0.072)
    assert heap.height == 0.06 and heap.freest(np.eye(2)) == 0


def test_a_bin_in_which_a_stack_would_topple_takes_no_more_until_a_reset(lay, sim):
    tins = [Item(name, (slab(-0.025, 0.025, 0.058, 0.03, (0.3, 0.4, 0.1)),)) for name in "ab"]
    task, _ = lay((tins[0], 0.3, 0.1, 0), (tins[1], 0.4, -0.1, 0))
    task._router.drops.heaps["bin"].add(np.array([0.1, 0.06, 0.085]), np.zeros(2), 0.1)
    result = task.fetch("#1")
    assert (result.outcome, result.attempts) == ("blocked", 0) and "empty it" in result.reason
    assert task.reset() and task.fetch("#1").outcome == "placed"


@given(st.floats(0.06, 0.2))
def test_a_tall_object_raises_the_heap_and_the_next_drop_keeps_away(height):
    heap, tips = Heap(0.06), 0.072 + height - 0.029
    heap.add(np.array([0.1, 0.05, height]), np.zeros(2), tips)
    assert height < heap.height < tips
    assert heap.freest(np.array([[0.01, 0], [0.08, 0]])) == 1


@given(st.floats(0.02, 0.3))
def test_only_a_long_load_is_carried_higher(length):
    load = Load(Box("bar", np.array([0.02, length, 0.01]), np.eye(4)), 0.02, "bin")
    low = load.sagging()
    assert np.isclose(low.corners[:, 2].min(), load.corners[:, 2].min())
    assert (low.hang > load.hang + 0.02) if length > 0.2 else low.hang >= load.hang
    assert length > 0.17 or low.hang == load.hang
