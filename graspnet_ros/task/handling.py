"""What the arm and the fingers do with one object: grip it, deliver it, and get out of the way."""

from collections.abc import Callable

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.task.arm_mask import ArmMask
from graspnet_ros.task.executor import OPEN_ENOUGH, Executor
from graspnet_ros.task.fingers import EMPTY, Fingers
from graspnet_ros.task.guards import FingersReady, NoContact
from graspnet_ros.task.hardware import Robot, nearest
from graspnet_ros.task.load import Load
from graspnet_ros.task.outcomes import Changed, Outcome, Phase, Retry, Setback
from graspnet_ros.task.routes import Delivery, Route, Router
from graspnet_ros.task.sentry import Sentry
from graspnet_ros.task.ways import RELEASE

SETTLING = 0.3
"""Seconds for a disturbed object to come to rest."""
_CLOSING = 0.0003  # m in a few hundredths of a second


def require_clear_home(cell: Cell, arm: ArmModel) -> None:
    camera = CameraModel(cell)
    if (ArmMask(camera, arm)(arm.home, cell.gripper.opening) & camera.work_area).any():
        raise GraspnetError("arm.home: the arm must wait outside the camera's view of the work")


class Handling:
    def __init__(
        self,
        cell: Cell,
        arm: ArmModel,
        robot: Robot,
        router: Router,
        sentry: Sentry,
        enter: Callable[[Phase], None],
    ) -> None:
        self._cell, self._arm, self._router, self._sentry = cell, arm, router, sentry
        self.executor = Executor(cell, arm, robot, sentry)
        self._fingers, self._enter = Fingers(cell.gripper, robot, self.executor), enter
        self._camera = CameraModel(cell)
        self._arm_mask = ArmMask(self._camera, arm)
        self._just_started, self._force = True, cell.gripper.force
        require_clear_home(cell, arm)

    def held(self) -> Load | None:
        """What the fingers hold. They are asked, unless they are known to be empty."""
        load = self._sentry.load
        if load is not None:
            load = load if self._fingers.close(self._force) >= EMPTY else None
        elif self._just_started:
            z = self._arm.base_T_tool(self.executor.joints().positions)[2, 3]
            aloft = z > self._cell.table.height + self._cell.work_area.tallest
            if self._fingers.hold_something(free_to_close=aloft):
                load = Load.unknown(self._cell, self._fingers.opening)
        self._sentry.load, self._just_started = load, False
        return load

    def clear_view(self) -> None:
        joints = self.executor.joints()
        if self._hides_table(joints.positions):
            home = self._router.go_home(joints.positions, joints.opening, self.held())
            self.executor.run(home, strict=False)

    def hid_table(self, stamp: float) -> bool:
        return self._hides_table(nearest(self.executor.trail, stamp).positions)

    def grip(self, route: Route) -> None:
        """Go to the object and close on it. Raises `Retry` if another attempt may do better."""
        executor, load = self.executor, route.delivery.load
        self._enter(Phase.APPROACH)
        executor.wait(self._fingers.start(route.grasp.opening) - route.approach.duration / 4)
        ready = FingersReady(self._arm, route)
        executor.run(route.approach, ready)
        ready(executor.joints())
        if route.feel is not None:
            feeling = NoContact(self._arm, executor.joints(), route.feel)
            try:
                executor.run(route.feel, feeling)
            except Setback:
                if feeling.met:  # do not go on pressing
                    executor.wait(SETTLING)
                    self.clear_view()
                raise
        self._enter(Phase.GRIP)
        self._sentry.load, self._force = load, route.force
        if self._fingers.close(route.force, below=route.grasp.opening - OPEN_ENOUGH) < EMPTY:
            self._fingers.open(route.grasp.opening)
            self._sentry.load = None
            reason = f"the fingers closed on nothing where {load.box.name} was seen"
            raise Retry(Outcome.MISSED, reason)

    def deliver(self, delivery: Delivery, strict: bool) -> None:
        """Carry and let go. `strict` if the moves lean on what the latest look showed."""
        load, widths = delivery.load, [self._fingers.opening]
        self._enter(Phase.CARRY)
        self._sentry.load = load
        dropped = Retry(Outcome.DROPPED, f"{load.box.name} slipped out of the fingers on the way")
        try:
            for move in delivery.moves:
                self.executor.run(move, lambda joints: widths.append(joints.opening), strict)
        except Changed:
            if self.held() is None:
                raise dropped from None
            raise
        # As an object slides out, the fingers follow it: they may not have met yet.
        if max(widths[-4:]) > widths[-1] + _CLOSING:
            self.executor.wait(SETTLING)
            widths.append(self._fingers.opening)
        slipped = min(widths) < EMPTY or widths[-1] < min(widths[0], load.width) / 2
        if not slipped:
            self._enter(Phase.RELEASE)
        self._router.let_go(delivery)
        self._fingers.open(min(self._fingers.opening + RELEASE, self._cell.gripper.opening))
        self._sentry.load = None
        if slipped:
            raise dropped

    def _hides_table(self, positions: Floats) -> bool:
        covered = self._arm_mask(positions, self._cell.gripper.opening)
        return bool((covered & self._camera.work_area).any())
