"""Serves requests. The task has a thread of its own, so a stop or a request is answered at once."""

import threading
import time
import traceback
from itertools import count
from typing import Annotated, Literal

from pydantic import Field, PositiveFloat
from std_msgs.msg import String
from std_srvs.srv import Trigger

from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.planners import make_planner
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.markers import Markers
from graspnet_ros.nodes.ros_eyes import RosEyes
from graspnet_ros.nodes.ros_robot import HALTING, RosRobot
from graspnet_ros.nodes.status import ACCEPTED, IDLE, KILLED, Reporter
from graspnet_ros.nodes.unfinished import Unfinished
from graspnet_ros.nodes.waiting import Patience
from graspnet_ros.task.outcomes import Outcome, Result, Setback
from graspnet_ros.task.pick_place import PickPlace, Progress
from graspnet_ros.task.request import LONGEST

WAITING = 1000
"""Requests that may wait for their answer. DDS drops any before those."""
Share = Annotated[float, Field(gt=0, le=1)]
Hardware = Literal["external", "simulated"]


class PickPlaceNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("pick_place")
        planner = self.parameter("planner", "moveit", "The motion planner: moveit or builtin.")
        about = "Seconds to wait for a silent clock, driver or camera before a request is a fault."
        self._patience = Patience(self.parameter("patience", 15.0, about, PositiveFloat))
        about = "external (real drivers) or simulated. The default is simulated with use_sim_time."
        usual = "simulated" if self.get_parameter("use_sim_time").value else "external"
        external = self.parameter("hardware", usual, about, Hardware) == "external"
        about = "Share of the pace that the cell file allows; by default 0.1 if external, else 1."
        pace = self.parameter("speed", 0.1 if external else 1.0, about, Share)
        speed = self.cell.arm.speed * pace
        slowed = self.cell.arm.model_copy(update={"speed": speed})
        self.cell = self.cell.model_copy(update={"arm": slowed})
        arm = ArmModel(self.cell)
        self._planner = make_planner(planner, arm)
        self._robot = RosRobot(self, arm, self._patience, external)
        eyes = RosEyes(self, self._patience, Markers(self, arm.base).show)
        self._task = PickPlace(self.cell, arm, self._robot, eyes, self._planner, self._on_progress)

        self._lock, self._unfinished = threading.Lock(), Unfinished(self)
        self._current = self._unfinished.left()
        """The serial number and text of the request that is being served."""
        self._reporter = Reporter(self)
        last, text = self._current or (0, "")
        self._serials = count(last + 1)
        self._end(Result(text, Outcome.FAULT, KILLED, 0, 0.0))
        self.create_service(Trigger, topics.STOP, self._on_stop)
        self.create_service(Trigger, topics.RESET, self._on_reset)
        requests = self.create_subscription(String, topics.REQUEST, self._on_request, WAITING)
        topic = requests.topic_name
        self._reporter.phase(0, "", IDLE)
        self.get_logger().info(f"ready, with the {planner} planner: publish a name on {topic}")

    def close(self) -> None:
        """Halt the arm and end the request. The gripper keeps what it holds."""
        self._stop()
        deadline = time.monotonic() + HALTING + 0.5
        self.spin_until(lambda: self._current is None or time.monotonic() > deadline)
        if current := self._current:  # the planner is still thinking, so nothing moves
            self._end(Result(current[1], Outcome.STOPPED, "the node was shut down", 0, 0.0))
        self._reporter.flush()
        self._planner.close()

    def _on_request(self, message: String) -> None:
        serial, text = next(self._serials), message.data[: LONGEST + 1]
        with self._lock:
            if self._current is not None:
                reason = f"{self._current[1]!r} is being served"
                self._reporter.outcome(serial, Result(text, Outcome.BUSY, reason, 0, 0.0))
                return
            self._current = (serial, text)
            self._unfinished.note(self._current)
            self._reporter.phase(serial, text, ACCEPTED)
        threading.Thread(target=self._serve, args=(text,), daemon=True).start()

    def _serve(self, text: str) -> None:
        try:
            self._robot.connect()
            result = self._task.fetch(text)
        except Setback as setback:
            result = Result(text, setback.outcome, str(setback), 0, 0.0)
        except GraspnetError as error:
            result = Result(text, Outcome.FAULT, str(error), 0, 0.0)
        except Exception as error:  # even a bug leaves no request unanswered
            self.warn(traceback.format_exc())
            result = Result(text, Outcome.FAULT, f"internal error: {error!r}", 0, 0.0)
        self._end(result)

    def _on_progress(self, progress: Progress) -> None:
        with self._lock:
            if self._current is not None:
                grasp = progress.route.grasp if progress.route else None
                self._reporter.phase(*self._current, progress.phase, progress.attempt, grasp)

    def _end(self, result: Result) -> None:
        with self._lock:
            if self._current is not None:
                self._unfinished.note(None)
                self._reporter.outcome(self._current[0], result)
                self._current = None

    def _stop(self) -> None:
        self._task.stop()
        self._patience.stopping.set()
        self._reporter.stopped(True)

    def _on_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._stop()
        response.success, response.message = True, f"stopping; call {topics.RESET} to go on"
        return response

    def _on_reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        with self._lock:
            response.success = self._current is None and self._task.reset()
        if response.success:
            self._patience.stopping.clear()
            self._reporter.stopped(False)
        response.message = "ready" if response.success else "a request has not ended yet"
        return response
