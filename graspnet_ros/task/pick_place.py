"""The sequence: look, choose, pick, verify, drop, verify; on a miss, look again and retry."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.grasping.grasp_types import GRIPS
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.planner import Planner
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.task.arm_mask import ArmMask
from graspnet_ros.task.bodies import Body
from graspnet_ros.task.choice import choose_route
from graspnet_ros.task.executor import EMPTY, Executor
from graspnet_ros.task.guards import FingersReady, NoContact
from graspnet_ros.task.hardware import Robot
from graspnet_ros.task.outcomes import Outcome, Phase, Result, Setback
from graspnet_ros.task.request import Request
from graspnet_ros.task.routes import RELEASE, Load, Route, Router
from graspnet_ros.task.sight import Eyes, Sighting

ATTEMPTS = 3
LOOKS = 3
"""Pictures taken before giving up on finding an object, or a way to it."""
SETTLING = 0.3
"""Seconds for a disturbed object to come to rest."""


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
        self._cell, self._arm, self._robot, self._eyes = cell, arm, robot, eyes
        self._camera = CameraModel(cell)
        self._arm_mask = ArmMask(self._camera, arm)
        self._router, self._executor = Router(cell, arm, planner), Executor(cell, arm, robot)
        self._on_progress = on_progress
        self._working = threading.Lock()
        self._held: Load | None = None
        self._attempt = 0
        self._route: Route | None = None
        self._seen: tuple[Sighting, ...] = ()
        if self._hides_table(arm.home):
            raise GraspnetError("arm.home: the arm must wait outside the camera's view of the work")

    @property
    def stopped(self) -> bool:
        """Whether it waits for `reset`."""
        return self._executor.stopping.is_set()

    def stop(self) -> None:
        """Halt, keep hold of any object, and answer `stopped` until `reset`."""
        self._executor.stopping.set()

    def reset(self) -> bool:
        """Take requests again. Refused while a request is still being ended."""
        if self._working.locked():
            return False
        self._executor.stopping.clear()
        return True

    def fetch(self, text: str) -> Result:
        """Serve one request to its end."""
        if not self._working.acquire(blocking=False):
            return Result(text, Outcome.BUSY, "another request is being served", 0, 0.0)
        try:
            began, self._attempt, self._route = self._robot.now(), 0, None
            try:
                outcome, reason = Outcome.PLACED, self._serve(text)
            except Setback as setback:
                outcome, reason = setback.outcome, str(setback)
            except GraspnetError as error:
                outcome, reason = Outcome.FAULT, str(error)
            return Result(text, outcome, reason, self._attempt, self._robot.now() - began)
        finally:
            self._working.release()

    def _serve(self, text: str) -> str:
        self._executor.joints()
        request = Request.parse(text, self._eyes.names(), self._cell.places)
        if self._held is not None:
            self._finish_delivery(self._held)
        failure: Setback | None = None
        for _ in range(ATTEMPTS):
            try:
                target, seen, route = self._plan(request)
            except Setback as setback:
                if failure is None or setback.outcome == Outcome.STOPPED:
                    raise
                raise Setback(failure.outcome, f"{failure}; then {setback}") from None
            self._attempt, self._route = self._attempt + 1, route
            failure = self._pick(route)
            if failure is None:
                self._verify(target, seen, route)
                kind = target.grasp_type if self._attempt == 1 else None
                how = f", gripped as {kind}" if kind else ""
                return f"{route.load.box.name} is in {request.place}{how}"
            self._robot.sleep(SETTLING)
        assert failure is not None
        self._clear_view()
        raise failure

    def _enter(self, phase: Phase) -> None:
        self._on_progress(Progress(phase, self._attempt, self._route, self._seen))

    def _hides_table(self, positions: Floats) -> bool:
        covered = self._arm_mask(positions, self._cell.gripper.opening)
        return bool((covered & self._camera.work_area).any())

    def _clear_view(self) -> None:
        joints = self._executor.joints()
        if self._hides_table(joints.positions):
            self._executor.run(self._router.go_home(joints.positions, joints.opening))

    def _look(self) -> tuple[Sighting, ...]:
        self._clear_view()
        observation = self._eyes.look(self._robot.now())
        self._executor.require_fresh(observation.stamp, "the camera's picture")
        self._seen = observation.sightings
        return self._seen

    def _plan(self, request: Request) -> tuple[Sighting, tuple[Sighting, ...], Route]:
        """The object, all that was seen with it, and the moves that fetch it."""
        setback, self._route = None, None
        for _ in range(LOOKS):
            self._enter(Phase.LOOK)
            seen = self._look()
            self._enter(Phase.PLAN)
            bodies = {s: Body.of(s, self._cell, self._camera) for s in seen}
            start = self._executor.joints().positions
            for target in sorted(filter(request.matches, seen), key=lambda s: -s.score):
                body, others = bodies[target], [b for s, b in bodies.items() if s is not target]
                try:
                    if not self._cell.work_area.contains(*body.outline.mean(axis=0)):
                        raise Setback(Outcome.UNREACHABLE, f"{body.name} is outside the work area")
                    # The grasp type may be why an attempt failed, so a retry goes without it.
                    grip = GRIPS[None if self._attempt else target.grasp_type]
                    route = choose_route(
                        self._cell, self._router, start, body, others, request.place, grip
                    )
                    return target, seen, route
                except Setback as problem:
                    setback = problem
        names = ", ".join(sorted(body.name for body in bodies.values())) or "nothing"
        raise setback or Setback(
            Outcome.NOT_FOUND, f"{request.wanted} was not found; the camera sees {names}"
        )

    def _pick(self, route: Route) -> Setback | None:
        """Make one attempt. Returns what went wrong, if another attempt may do better."""
        executor, name = self._executor, route.load.box.name
        self._enter(Phase.APPROACH)
        seconds = executor.start_grip(route.grasp.opening)
        if (head_start := seconds - route.approach.duration / 4) > 0:
            self._robot.sleep(head_start)
        ready = FingersReady(self._arm, route)
        executor.run(route.approach, ready)
        if route.feel is not None:
            ready(executor.joints())
            try:
                executor.run(route.feel, NoContact(self._arm, executor.joints(), route.feel))
            except Setback as setback:
                if setback.outcome == Outcome.BLOCKED:  # do not go on pressing
                    self._robot.sleep(SETTLING)
                    self._clear_view()
                raise
        self._enter(Phase.GRIP)
        self._held = route.load
        if executor.close(route.force) < EMPTY:
            executor.open(route.grasp.opening)
            self._held = None
            return Setback(Outcome.MISSED, f"the fingers closed on nothing where {name} was seen")
        self._enter(Phase.CARRY)
        widths = [executor.joints().opening]
        executor.run(route.carry, lambda joints: widths.append(joints.opening))
        # As an object slides out, the fingers follow it: they may not have met yet.
        if min(widths) < EMPTY or widths[-1] < min(widths[0], route.grasp.width) / 2:
            self._release()
            return Setback(Outcome.DROPPED, f"{name} slipped out of the fingers on the way")
        self._enter(Phase.RELEASE)
        self._release()
        return None

    def _release(self) -> None:
        self._executor.open(
            min(self._executor.joints().opening + RELEASE, self._cell.gripper.opening)
        )
        self._held = None
        self._router.drops += 1

    def _finish_delivery(self, load: Load) -> None:
        """After a stop or fault with something in the fingers, take it where it was bound."""
        self._enter(Phase.RECOVER)
        self._executor.close()
        self._executor.run(self._router.deliver(self._executor.joints().positions, load))
        self._release()

    def _verify(self, target: Sighting, before: tuple[Sighting, ...], route: Route) -> None:
        """The object has left the table: its spot is bare, and its like is one fewer."""
        self._enter(Phase.VERIFY)
        for _ in range(LOOKS):
            after = self._look()
            alike = [sum(s.label == target.label for s in seen) for seen in (before, after)]
            bodies = (Body.of(s, self._cell, self._camera) for s in after)
            if alike[1] < alike[0] and not any(b.contains(route.grasp.center) for b in bodies):
                return
        raise Setback(
            Outcome.MISSED,
            f"the fingers carried something to {route.load.place}, but {route.load.box.name} "
            "is still on the table",
        )
