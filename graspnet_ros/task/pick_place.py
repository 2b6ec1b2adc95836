"""The sequence: look, choose, pick, verify, drop, verify; on a miss, look again and retry."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError, PlanningError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.planner import Planner
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.task.bodies import Body
from graspnet_ros.task.executor import PAUSES
from graspnet_ros.task.handling import SETTLING, Handling
from graspnet_ros.task.hardware import Robot
from graspnet_ros.task.load import Load
from graspnet_ros.task.outcomes import Changed, Outcome, Phase, Result, Retry, Setback
from graspnet_ros.task.picks import Pick, Table, doubt, plan_pick
from graspnet_ros.task.request import Request
from graspnet_ros.task.routes import Route, Router
from graspnet_ros.task.sentry import Sentry
from graspnet_ros.task.sight import Eyes, Sighting
from graspnet_ros.task.steadiness import Steadiness

ATTEMPTS = 3
LOOKS = 3
"""Pictures taken before giving up on finding an object, or a way to it."""
RECENT = 0.25
"""Seconds. A picture that the eyes have already is used if it is this new, and its view clear."""


@dataclass(frozen=True)
class Progress:
    phase: Phase
    attempt: int
    route: Route | None
    """The pick that is under way, once it is planned."""
    seen: tuple[Sighting, ...]
    """What the latest picture showed."""


class PickPlace:
    """Fetches one object at a time. `fetch`, `stop` and `reset` may be called from any thread."""

    def __init__(
        self,
        cell: Cell,
        arm: ArmModel,
        robot: Robot,
        eyes: Eyes,
        planner: Planner,
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> None:
        self._cell, self._robot, self._eyes = cell, robot, eyes
        self._camera, self._router = CameraModel(cell), Router(cell, arm, planner)
        self._sentry = Sentry(cell, arm, self._camera, robot, eyes)
        self._steadiness = Steadiness(self._camera.scale)
        self._handling = Handling(cell, arm, robot, self._router, self._sentry, self._enter)
        self._executor, self._on_progress = self._handling.executor, on_progress
        self._working = threading.Lock()
        self._attempt, self._aside = 0, ""
        self._pick: Pick | None = None
        """The latest that was planned. It outlasts a request that ends with its object held."""
        self._seen: tuple[Sighting, ...] = ()
        self._looked = 0.0

    @property
    def stopped(self) -> bool:
        """Whether it waits for `reset`."""
        return self._executor.stopping.is_set()

    def stop(self) -> None:
        """Halt, keep hold of any object, and answer `stopped` until `reset`."""
        self._executor.stopping.set()

    def reset(self) -> bool:
        """Take requests again, and the table as it is. Refused while a request is under way."""
        if not self._working.acquire(blocking=False):
            return False
        self._executor.stopping.clear()
        self._steadiness.reset()
        self._router.reset()
        self._sentry.expect(None)
        self._working.release()
        return True

    def fetch(self, text: str) -> Result:
        """Serve one request to its end."""
        if not self._working.acquire(blocking=False):
            return Result(text, Outcome.BUSY, "another request is being served", 0, 0.0)
        try:
            began, self._attempt, self._aside = self._robot.now(), 0, ""
            try:
                outcome, reason = Outcome.PLACED, self._serve(text)
            except Setback as setback:
                outcome, reason = setback.outcome, str(setback)
            except GraspnetError as error:
                outcome, reason = Outcome.FAULT, str(error)
            seconds = self._robot.now() - began
            return Result(text, outcome, reason + self._aside, self._attempt, seconds)
        finally:
            self._working.release()

    def _serve(self, text: str) -> str:
        self._executor.joints()
        request = Request.parse(text, self._eyes.names(), self._cell.places)
        if not self._sentry.alarmed:
            self._sentry.expect(None)
        if (load := self._handling.held()) is not None:  # since a stop, a fault or a restart
            if self._pick is not None and request.matches(self._pick.target):
                self._attempt = 1
                self._deliver_anew(replace(load, place=request.place))
                return self._verify(self._pick, request.place)
            self._deliver_anew(load)
            self._aside = f" ({load.box.name} was taken to {load.place} first)"
        failure: Retry | None = None
        while self._attempt < ATTEMPTS:
            try:
                pick = self._plan(request)
            except Setback as setback:
                if failure is None or setback.outcome == Outcome.STOPPED:
                    raise
                raise Setback(failure.outcome, f"{failure}; then {setback}") from None
            self._attempt, self._pick = self._attempt + 1, pick
            try:
                self._handling.grip(pick.route)
                try:
                    self._handling.deliver(pick.route.delivery, strict=True)
                except Changed:
                    self._deliver_anew(pick.route.delivery.load)
            except Retry as setback:
                failure = setback
                if self._handling.held() is not None:
                    raise
                self._executor.wait(SETTLING)
            else:
                return self._verify(pick, request.place)
        assert failure is not None
        self._handling.clear_view()
        raise failure

    def _enter(self, phase: Phase) -> None:
        route = self._pick.route if self._pick else None
        self._on_progress(Progress(phase, self._attempt, route, self._seen))

    def _look(self) -> Table:
        """A clear view of a table that nobody reaches over."""
        for again in range(PAUSES):
            self._handling.clear_view()
            now = self._robot.now()
            after = now if again else min(max(self._looked, now - RECENT), now)
            observation = self._eyes.look(after)
            self._executor.require_fresh(observation.stamp, "the camera's picture")
            self._looked = observation.stamp
            self._seen = observation.sightings
            self._sentry.way = None
            self._sentry.know(observation)
            if not self._sentry.alarmed:
                self._sentry.expect(None)
            if not (self._executor.await_clear() or self._handling.hid_table(self._looked)):
                break
        else:
            raise Setback(Outcome.BLOCKED, "the view of the table did not stay clear")
        self._steadiness.require([sighting.detection for sighting in self._seen])
        self._sentry.expect(observation)
        return {s: Body.of(s, self._cell, self._camera) for s in self._seen}

    def _plan(self, request: Request) -> Pick:
        self._pick = None
        for looks_left in reversed(range(LOOKS)):
            self._enter(Phase.LOOK)
            table = self._look()
            self._enter(Phase.PLAN)
            start = self._executor.joints().positions
            try:
                return plan_pick(self._cell, self._router, start, table, request, self._attempt > 0)
            except Setback:
                if not looks_left:
                    raise
        raise AssertionError

    def _deliver_anew(self, load: Load) -> None:
        """Take a held object to its place from wherever the arm was left."""
        self._enter(Phase.RECOVER)
        spot = self._cell.places[load.place].spot
        others = list(self._look().values()) if spot else None
        try:
            delivery = self._router.deliver(self._executor.joints().positions, load, others)
        except PlanningError as error:
            reason = f"the fingers still hold {load.box.name}: {error}"
            raise Setback(Outcome.BLOCKED, reason) from None
        self._handling.deliver(delivery, strict=spot)

    def _verify(self, pick: Pick, place: str) -> str:
        self._enter(Phase.VERIFY)
        name, carried = pick.table[pick.target].name, f"the fingers carried something to {place}"
        for _ in range(LOOKS):
            try:
                after = self._look()
            except (Setback, GraspnetError) as error:
                outcome = error.outcome if isinstance(error, Setback) else Outcome.FAULT
                raise Setback(outcome, f"{carried}, but it was not checked: {error}") from None
            if not (against := doubt(self._cell, pick, place, after)):
                kind = pick.target.grasp_type if self._attempt == 1 else None
                where = "on" if self._cell.places[place].spot else "in"
                return f"{name} is {where} {place}" + (f", gripped as {kind}" if kind else "")
        raise Setback(Outcome.MISSED, f"{carried}, but {against}")
