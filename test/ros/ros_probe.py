"""A node that uses the stack as a person would. It runs only while a test waits in `until`."""

import time
from contextlib import contextmanager
from functools import partial

import numpy as np
import rclpy
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from ros_processes import TIMEOUT, own_domain
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger
from vision_msgs.msg import Detection2DArray, Detection3DArray

LATCHED = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)


@contextmanager
def probing(namespace="/"):
    """A `Probe` on the tests' own domain. Start processes inside it, so that they share that."""
    with own_domain():
        rclpy.init(args=[], signal_handler_options=rclpy.SignalHandlerOptions.NO)
        try:
            probe = Probe(namespace)
            yield probe
            probe.destroy_node()
        finally:
            rclpy.shutdown()


class Probe(Node):
    """It spells out the public names, and so holds the nodes to them."""

    def __init__(self, namespace):
        super().__init__("probe", namespace=namespace)
        self.spinner = SingleThreadedExecutor()
        self.spinner.add_node(self)
        self.processes = []
        """A wait fails at once if one of these has died."""
        self._statuses = self.collect(DiagnosticStatus, "pick_place/status", LATCHED)
        self.requests = self.create_publisher(String, "object_request", 1000)

    def until(self, condition, what="the condition"):
        """Spin until `condition()` is true, and return it."""
        deadline = time.monotonic() + TIMEOUT
        while not (value := condition()):
            assert time.monotonic() < deadline, f"timed out waiting for {what}"
            for process in self.processes:
                assert process.alive, process.output
            self.spinner.spin_once(0.05)
        return value

    def collect(self, kind, topic, qos=10):
        """A list that grows with the topic's messages."""
        messages = []
        self.create_subscription(kind, topic, messages.append, qos)
        return messages

    def next(self, kind, topic, condition=lambda _: True, qos=qos_profile_sensor_data):
        """The first message from now on that meets the condition."""
        found = []
        listener = self.create_subscription(
            kind, topic, lambda message: condition(message) and found.append(message), qos
        )
        self.until(lambda: found, topic)
        self.destroy_subscription(listener)
        return found[0]

    def answer(self, future):
        self.until(future.done, "an answer")
        return future.result()

    def call(self, service, kind=Trigger, request=None):
        known = (client for client in self.clients if client.srv_name == service)
        client = next(known, None) or self.create_client(kind, service)
        self.until(client.service_is_ready, service)
        return self.answer(client.call_async(request or kind.Request()))

    def statuses(self, **wanted):
        """pick_place's statuses so far, as dictionaries, that have these values."""
        every = ({pair.key: pair.value for pair in status.values} for status in self._statuses)
        return [s for s in every if all(s.get(key) == str(wanted[key]) for key in wanted)]

    def forget_statuses(self):
        """For when pick_place is restarted, and may give out a serial again."""
        self._statuses.clear()

    def await_ready(self):
        """Until pick_place listens, and the recognizer has named something."""
        self.until(lambda: self._statuses and self.requests.get_subscription_count(), "pick_place")
        self.next(Detection2DArray, "labels", lambda labels: labels.detections)

    def send(self, text):
        """Publish a request. Returns the serial number that it is given."""
        self.until(lambda: self._statuses and self.requests.get_subscription_count(), "pick_place")
        serial = 1 + max(int(status["serial"]) for status in self.statuses())
        self.requests.publish(String(data=text))
        self.until(lambda: self.statuses(serial=serial), f"request {serial}")
        return serial

    def phase(self, serial, phase):
        """Wait for a request to enter a phase; its end in another way fails the test."""
        self.until(lambda: any(self.statuses(serial=serial, phase=p) for p in (phase, "done")))
        assert self.statuses(serial=serial, phase=phase), self.statuses(serial=serial)[-1]
        return self.statuses(serial=serial, phase=phase)[0]

    def outcome(self, serial):
        return self.phase(serial, "done")

    def fetch(self, text):
        """The last status of a request."""
        return self.outcome(self.send(text))

    def joints(self, condition=lambda _: True):
        """The next positions, by name, that meet the condition."""

        def by_name(message):
            return dict(zip(message.name, message.position, strict=True))

        return by_name(self.next(JointState, "joint_states", lambda m: condition(by_name(m))))

    def in_bin(self, cell):
        """The names of the objects in the first bin, by the MuJoCo node's ground truth."""
        place, names = next(iter(cell.places.values())), set()

        def seconds(message):
            return message.header.stamp.sec + message.header.stamp.nanosec / 1e9

        truth = partial(self.next, Detection3DArray, "mujoco/ground_truth")
        fallen = seconds(truth()) + 0.3
        for item in truth(lambda message: seconds(message) > fallen).detections:
            at = item.bbox.center.position
            inside = np.abs(np.subtract((at.x, at.y), place.center)) < np.divide(place.size, 2)
            if inside.all() and 0 < at.z - cell.table.height < place.rim:
                names.add(item.id)
        return names
