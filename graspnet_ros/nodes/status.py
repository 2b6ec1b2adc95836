"""What pick_place says about each request."""

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue
from rclpy.duration import Duration
from std_msgs.msg import Bool

from graspnet_ros.grasping.jaw import Grasp
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.task.outcomes import Outcome, Result

KEPT = 100
"""Statuses that a late or slow subscriber still gets."""
IDLE, ACCEPTED, DONE = "idle", "accepted", "done"
"""The phases around the task's own."""
KILLED = "pick_place ended or was restarted before it had finished"
_LEVELS = {Outcome.PLACED: DiagnosticStatus.OK, Outcome.FAULT: DiagnosticStatus.ERROR}


class Reporter:
    def __init__(self, node: BaseNode) -> None:
        self._name, self._logger = node.get_name(), node.get_logger()
        qos = topics.latched(KEPT)
        self._publisher = node.create_publisher(DiagnosticStatus, topics.STATUS, qos)
        self._stops = node.create_publisher(Bool, topics.STOPPED, topics.latched())
        self.stopped(False)

    def stopped(self, stopped: bool) -> None:
        self._stops.publish(Bool(data=stopped))

    def phase(
        self, serial: int, request: str, phase: str, attempts: int = 0, grasp: Grasp | None = None
    ) -> None:
        values = {"request": request, "serial": serial, "phase": phase, "attempts": attempts}
        if grasp is not None:
            numbers = (*grasp.center, grasp.angle, grasp.opening)
            values["grasp"] = " ".join(f"{number:.4f}" for number in numbers)
        self._publish(DiagnosticStatus.OK, str(phase), values)

    def outcome(self, serial: int, result: Result) -> None:
        values = {
            "request": result.request,
            "serial": serial,
            "phase": DONE,
            "attempts": result.attempts,
            "outcome": result.outcome,
            "reason": result.reason,
            "seconds": f"{result.seconds:.2f}",
        }
        summary = f"{result.outcome}: {result.reason}"
        self._logger.info(f"request {serial}, {result.request!r}: {summary}")
        self._publish(_LEVELS.get(result.outcome, DiagnosticStatus.WARN), summary, values)

    def _publish(self, level: bytes, message: str, values: dict[str, object]) -> None:
        pairs = [KeyValue(key=key, value=str(value)) for key, value in values.items()]
        status = DiagnosticStatus(level=level, name=self._name, message=message, values=pairs)
        self._publisher.publish(status)

    def flush(self) -> None:
        """Before the process ends, let subscribers confirm what they have been sent."""
        self._publisher.wait_for_all_acked(Duration(seconds=0.5))
