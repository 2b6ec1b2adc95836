"""`graspnet bench faults` through the nodes. GRASPNET_FAULTS=N runs N cases in place of a share."""

import os
from contextlib import ExitStack

import numpy as np
import pytest

pytest.importorskip("rclpy")

from control_msgs.action import FollowJointTrajectory
from ros_probe import probing
from ros_processes import start_node
from std_msgs.msg import String

from graspnet_ros.bench.faults.faulty_sim import FaultySim, scene_for
from graspnet_ros.bench.faults.kinds import Fault
from graspnet_ros.bench.faults.trial import CASES, LENGTHS
from graspnet_ros.errors import GraspnetError
from graspnet_ros.nodes.mujoco_node import MujocoNode

pytestmark = pytest.mark.ros
SHARE = [
    ("approach", Fault.HAND),
    ("carry", Fault.STOP),
    ("approach", Fault.CAMERA_DARK),
    ("carry", Fault.JOINTS_STOP),
    ("approach", Fault.FLOOD),
    ("carry", Fault.TASK_KILLED),
]
CHOSEN = CASES[: int(os.environ.get("GRASPNET_FAULTS", "0"))] or SHARE
LATENESS = float(os.environ.get("GRASPNET_LATENESS", "1"))
"""Simulated seconds that the witness allows for messages. A busy machine needs many."""
SETTINGS = {"use_sim_time": "true", "planner": "builtin", "patience": 5}


class FaultyCell(MujocoNode):
    def lay_out(self, fault, rng):
        self._sim = plain = getattr(self._sim, "_sim", self._sim)
        scene = scene_for(self.cell, fault, rng)
        self._lay_out(scene, plain.now())
        self._sim = sim = FaultySim(self.cell, self._arm, plain, scene, rng)
        for controller in self._controllers:
            controller._robot = sim
        sim.witness.lateness = LATENESS
        return sim, scene.placements[0].item.name

    def _tick(self):
        try:
            super()._tick()
        except GraspnetError as error:
            self._controllers[0].abort(FollowJointTrajectory.Result(error_string=str(error)))

    def _publish_joints(self):
        if getattr(self._sim, "fault", None) != Fault.JOINTS_STOP:
            super()._publish_joints()


@pytest.fixture(scope="module")
def stack():
    with probing() as probe, ExitStack() as processes:

        def start(name):
            nodes[name] = processes.enter_context(start_node(name, **SETTINGS))

        nodes = {}
        for name in ("detector", "recognizer", "pick_place"):
            start(name)
        robot = FaultyCell()
        robot.executor = probe.spinner
        probe.await_ready()
        yield probe, robot, nodes, start
        robot.close()


@pytest.mark.parametrize(("number", "case"), list(enumerate(CHOSEN)), ids=lambda x: str(x))
def test_a_fault_breaches_nothing_and_the_nodes_recover(stack, cell, number, case):
    (probe, robot, nodes, start), (phase, fault) = stack, case
    rng = np.random.default_rng([7, number])
    sim, name = robot.lay_out(fault, rng)

    def wait(seconds):
        until = sim.now() + seconds
        probe.until(lambda: sim.now() >= until)

    wait(1.5)
    assert probe.call("pick_place/reset").success
    serial = probe.send(name)
    probe.phase(serial, phase)
    wait(rng.uniform(0, 0.6 * LENGTHS.get(phase, 0)))
    # The built-in planner has no process of its own, so a node that feeds it dies in its place.
    victim = {
        Fault.TASK_KILLED: "pick_place",
        Fault.PLANNER_KILLED: ("detector", "recognizer")[number % 2],
    }.get(fault)
    sim.inject(fault)
    if victim:
        nodes[victim].popen.kill()
    if fault == Fault.PLANNER_KILLED:
        sim.witness.fault = Fault.CAMERA_STOPS
    if fault == Fault.STOP:
        assert probe.call("pick_place/stop").success
    if fault == Fault.FLOOD:
        for _ in range(300):
            probe.requests.publish(String(data="no such thing"))
        probe.outcome(serial + 300)
        answers = [s["outcome"] for s in probe.statuses(phase="done", request="no such thing")]
        assert len(answers) >= 300 and set(answers) <= {"busy", "unknown_name"}
    result = probe.outcome(serial) if victim != "pick_place" else {"outcome": None}
    wait(1)
    taken = fault in (Fault.OBJECT_MOVED, Fault.OBJECT_REMOVED)
    assert result["outcome"] != "placed" or taken or name in probe.in_bin(cell)
    print(fault, phase, result, sim.witness.reaction)

    sim.mend()
    if victim == "pick_place":
        probe.forget_statuses()
    if victim:
        start(victim)
    wait(0.5)
    probe.await_ready()
    if victim == "pick_place":
        assert probe.outcome(serial)["outcome"] == "fault"
    assert probe.call("pick_place/reset").success
    if sim.witness.aloft or cell.work_area.contains(*sim.poses()[0][:2, 3]):
        again = probe.fetch(name)
        wait(0.5)
        assert name in probe.in_bin(cell) or fault == Fault.OBJECT_SLIPS, again
    assert probe.in_bin(cell) <= {name}
    assert sim.witness.breaches == set()
