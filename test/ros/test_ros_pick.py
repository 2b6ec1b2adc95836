"""The four nodes as separate processes, in a namespace and on simulated time."""

import time
from collections import Counter
from contextlib import ExitStack

import pytest

pytest.importorskip("rclpy")

from action_msgs.msg import GoalStatus, GoalStatusArray
from rcl_interfaces.srv import DescribeParameters
from rclpy.serialization import serialize_message
from ros_probe import LATCHED, probing
from ros_processes import start_node
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Header, String
from vision_msgs.msg import Detection2D, Detection2DArray
from visualization_msgs.msg import MarkerArray

from graspnet_ros.learning.recognizer import GRASP_TYPE_MODEL
from graspnet_ros.resources import shipped
from graspnet_ros.sim.catalogue import CATALOGUE

pytestmark = pytest.mark.ros
NAMESPACE = "/cell_a"


@pytest.fixture(scope="module")
def probe():
    with probing(NAMESPACE) as probe, ExitStack() as stack:
        extras = {"pick_place": {"planner": "builtin", "speed": 0.5}, "mujoco": {"seed": 1}}
        for name in ("mujoco", "detector", "recognizer", "pick_place"):
            node = start_node(name, NAMESPACE, use_sim_time="true", **extras.get(name, {}))
            probe.processes.append(stack.enter_context(node))
        probe.await_ready()
        yield probe


def start_moving(probe, arm, name):
    """Ask for an object, and wait until the arm is under way."""
    first, start = arm.names[0], probe.joints()
    serial = probe.send(name)
    probe.joints(lambda joints: abs(joints[first] - start[first]) > 0.01)
    return serial


def last_arm_goal(probe):
    topic = "arm_controller/follow_joint_trajectory/_action/status"
    goals = probe.next(GoalStatusArray, topic, qos=LATCHED).status_list
    return max(goals, key=lambda g: (g.goal_info.stamp.sec, g.goal_info.stamp.nanosec)).status


def test_markers_show_each_object_by_name(probe, arm):
    def names(message):
        return {marker.text.partition("#")[0] for marker in message.markers if marker.text}

    shown = probe.next(MarkerArray, "pick_place/markers")
    assert names(shown) == {item.name for item in CATALOGUE}
    assert {marker.header.frame_id for marker in shown.markers} == {arm.base}


def test_nodes_that_wait_do_not_spin(probe):
    waiting = probe.processes[2:]  # the recognizer and pick_place have little to do for a frame
    before = [process.cpu_seconds for process in waiting]
    time.sleep(2)
    assert [process.cpu_seconds for process in waiting] == pytest.approx(before, abs=0.4)


def test_a_request_on_the_topic_puts_the_object_in_the_bin(probe, cell):
    before = probe.in_bin(cell)
    result = probe.fetch("battery")
    assert result["outcome"] == "placed", result
    assert probe.in_bin(cell) - before == {"battery"}
    told = probe.statuses(serial=result["serial"], request="battery")
    assert [status["phase"] for status in told] == [
        *("accepted", "look", "plan", "approach", "grip", "carry", "release", "verify", "done")
    ]
    assert probe.fetch("battery")["outcome"] == "not_found"


def test_an_id_from_the_labels_fetches_that_object(probe, cell):
    labels = probe.next(Detection2DArray, "labels").detections
    ids = {each.results[0].hypothesis.class_id: each.id for each in labels}
    result = probe.fetch(f"#{ids['ball_caster']} -> bin")
    assert result["outcome"] == "placed", result
    assert "ball_caster" in probe.in_bin(cell)


def test_a_second_recognizer_s_grasp_type_reaches_the_task(probe, cell):
    """The other tests pick with no such node."""

    def first_results(topic):
        found = probe.next(Detection2DArray, topic).detections
        return {each.id: each.results[0].hypothesis.class_id for each in found}

    with start_node("recognizer", NAMESPACE, model=shipped(GRASP_TYPE_MODEL)):
        types, names = first_results("grasp_types"), first_results("labels")
        by_name = {names[number]: kind for number, kind in types.items()}
        assert by_name["green_screwdriver"] == "pinch"
        assert by_name["yellow_screwdriver"] == "palmar_pronated"
        probe.next(Detection2DArray, "grasp_types")
        result = probe.fetch("yellow_screwdriver")
    assert result["outcome"] == "placed", result
    assert "as palmar_pronated" in result["reason"], result
    assert "yellow_screwdriver" in probe.in_bin(cell)


def test_malformed_messages_kill_no_node(probe):
    header, blank = Header(frame_id="nowhere"), Detection2DArray(detections=[Detection2D()])
    mask = Image(header=header, width=640, height=480, step=640, encoding="mono8")
    mask.data.frombytes(bytes(640 * 480))
    messages = {
        "camera/image_raw": (Image(width=640, height=480, encoding="rgb8"), 1),
        "joint_states": (JointState(name=["a", "b"], position=[float("nan")]), 2),
        "detections": (blank, 1),
        "crops": (Image(width=28, height=3), 1),
        "labels": (blank, 1),
        "mask": (mask, 1),
    }
    for topic, (message, listeners) in messages.items():
        publisher = probe.create_publisher(type(message), topic, 1)
        probe.until(lambda p=publisher, n=listeners: p.get_subscription_count() >= n)
        probe.create_timer(0.3, lambda p=publisher, m=message: p.publish(m))
    _, detector, recognizer, pick_place = probe.processes
    probe.until(lambda: "0 bytes in rows of 0 are too few" in detector.output)
    probe.until(lambda: "are not 1 square crops" in recognizer.output)
    probe.until(lambda: "needs a number as its id" in pick_place.output)
    assert probe.fetch("x" * 100_000)["outcome"] == "unknown_name"
    for timer in list(probe.timers):
        probe.destroy_timer(timer)

    serial = int(probe.fetch("")["serial"]) + 1
    not_text = serialize_message(String(data="abc")).replace(b"abc", b"\xff\xfe\xfd")
    probe.requests.publish(not_text)
    assert probe.outcome(serial)["outcome"] == "unknown_name"


def test_parameters_are_described(probe):
    for node, names in {
        "mujoco": ["cell", "scene", "seed", "rate"],
        "detector": ["cell", "background", "max_rate"],
        "recognizer": ["cell", "model"],
        "pick_place": ["cell", "planner", "hardware", "speed", "patience"],
    }.items():
        request = DescribeParameters.Request(names=names)
        answer = probe.call(f"{node}/describe_parameters", DescribeParameters, request)
        assert [about.name for about in answer.descriptors if about.description] == names


def test_requests_while_busy_and_a_stop_get_one_outcome_each(probe, cell, arm):
    assert probe.call("pick_place/reset").success
    first = start_moving(probe, arm, "red screwdriver")
    second = probe.send("blue_screwdriver")
    assert probe.call("pick_place/stop").success
    assert probe.outcome(first)["outcome"] == "stopped"
    assert probe.outcome(second)["outcome"] == "busy"
    assert probe.fetch("blue_screwdriver")["outcome"] == "stopped"
    halted, until = probe.joints(), time.monotonic() + 0.5
    assert probe.joints(lambda _: time.monotonic() > until) == pytest.approx(halted, abs=0.005)

    assert probe.call("pick_place/reset").success
    result = probe.fetch("red_screwdriver")
    assert result["outcome"] == "placed", result
    assert "red_screwdriver" in probe.in_bin(cell)
    outcomes = Counter(status["serial"] for status in probe.statuses(phase="done"))
    assert outcomes == {str(serial + 1): 1 for serial in range(int(result["serial"]))}


def test_ctrl_c_in_mid_move_cancels_the_goal_and_every_process_exits_cleanly(probe, arm):
    serial = start_moving(probe, arm, "green_screwdriver")
    pick_place = probe.processes.pop()
    pick_place.interrupt()
    assert probe.outcome(serial)["outcome"] == "stopped"
    assert last_arm_goal(probe) == GoalStatus.STATUS_CANCELED
    for process in (pick_place, *probe.processes):
        process.assert_ends_cleanly()
