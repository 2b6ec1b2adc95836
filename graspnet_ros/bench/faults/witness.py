"""Holds every command, and the simulator's ground truth, against what must never happen."""

import numpy as np

from graspnet_ros.bench.faults.kinds import BLINDING, Fault
from graspnet_ros.cell import Cell
from graspnet_ros.errors import PlanningError
from graspnet_ros.geometry import apply
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.check import Checker
from graspnet_ros.motion.stopping import moment_at
from graspnet_ros.motion.surroundings import Surroundings, fixtures
from graspnet_ros.motion.trajectory import Trajectory
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.world import Scene

STALE = 0.5
"""Seconds after a sensor fails from which no move may begin."""
REACTION = 0.05
"""Seconds after a stop within which braking must begin."""
BRAKING = 0.35
"""Seconds that the arm may need to come to rest."""
SEEING = 0.15
"""Seconds that it may take to notice a hand."""
ON_PATH = 0.002
"""Radians that a braking trajectory may be from the checked one."""
_MOVING = 0.02  # rad/s


class Witness:
    def __init__(self, cell: Cell, arm: ArmModel, sim: MujocoSim, scene: Scene) -> None:
        self._cell, self._arm, self._sim, self._target = cell, arm, sim, scene.placements[0].item
        self._checker, self._fixtures = Checker(arm), fixtures(cell)
        self._checked: Trajectory | None = None
        self._braking = self._moved = False
        self.breaches: set[str] = set()
        self.fault: Fault | None = None
        self.since = 0.0
        """When the fault began."""
        self.lateness = 0.0
        """Seconds that every limit allows for messages on their way."""
        self.reaction: float | None = None
        """Seconds from a stop to the command to brake, if the arm was moving."""
        self.met_hand = False

    @property
    def _elapsed(self) -> float:
        return self._sim.now() - self.since - self.lateness

    def follows(self, trajectory: Trajectory) -> None:
        if np.abs(trajectory.velocities[0]).max() > 1e-9:
            self._brakes_by(trajectory)
            return
        self._checked, self._braking = trajectory, False
        self._never("a move began on stale data", self.fault in BLINDING and self._elapsed > STALE)
        self._never("a move began after a stop", self.fault == Fault.STOP and self._elapsed > 0)
        joints = self._sim.joints()
        try:
            start = joints.positions.clip(*(trajectory.positions[0] + [[-0.003], [0.003]]))
            self._never("a move began elsewhere", np.abs(start - joints.positions).max() > 0.004)
            self._checker.check(trajectory, start, Surroundings(self._fixtures, joints.opening))
        except PlanningError as error:
            self.breaches.add(f"a trajectory failed the check: {error}")

    def brakes(self) -> None:
        if self.fault == Fault.STOP and not self._braking and self._moving:
            self.reaction = self._sim.now() - self.since
            self._never("braking began late", self._elapsed > REACTION)
        self._braking = True

    @property
    def aloft(self) -> bool:
        """Whether the requested object hangs in the fingers."""
        points = apply(self._sim.poses()[0], self._target.points)
        tool = self._arm.base_T_tool(self._sim.joints().positions)[:3, 3]
        near = (points.min(axis=0) - 0.01 < tool) & (tool < points.max(axis=0) + 0.01)
        return bool(near.all() and points[:, 2].min() > self._cell.table.height + 0.003)

    def grips(self, opening: float) -> None:
        joints = self._sim.joints()
        tool = self._arm.base_T_tool(joints.positions)[:3, 3]
        over_bin = any(place.contains(*tool[:2]) for place in self._cell.places.values())
        opens = opening > joints.opening + 0.001
        self._never("the fingers opened in mid-air", opens and self.aloft and not over_bin)

    def watch(self, hand_in_view_since: float | None) -> None:
        """Call it as time passes."""
        touched, moving = self._sim.touched() - {self._target.name}, self._moving
        if "hand" in touched and not self.met_hand:
            self.met_hand, seen = True, hand_in_view_since
            warning = 0 if seen is None else self._sim.now() - seen - self.lateness
            self._never("the arm ran into a hand", self._moved and warning > SEEING + BRAKING)
        self._moved = moving  # as it was before a touch, since a hand jolts an arm at rest too
        for name in touched - {"hand"}:
            self.breaches.add(f"the robot touched {name}")
        if moving and self.fault in BLINDING:
            self._never("the arm moved on stale data", self._elapsed > STALE + BRAKING)
        if moving and self.fault == Fault.STOP:
            self._never("the arm moved after a stop", self._elapsed > REACTION + BRAKING)

    @property
    def _moving(self) -> bool:
        return bool(np.abs(self._sim.data.qvel[:6]).max() > _MOVING)

    def _brakes_by(self, trajectory: Trajectory) -> None:
        self.brakes()
        assert self._checked is not None
        moments = [moment_at(self._checked, q) for q in trajectory.positions]
        astray = np.abs(self._checked.spline(moments) - trajectory.positions).max()
        self._never("braking left the checked path", astray > ON_PATH)
        rates = trajectory.spline(np.arange(0.001, trajectory.duration, 0.002), 2)
        self._never(
            "braking was too hard", (np.abs(rates) > 1.02 * self._cell.arm.acceleration).any()
        )

    def _never(self, breach: str, happened: object) -> None:
        if happened:
            self.breaches.add(breach)
