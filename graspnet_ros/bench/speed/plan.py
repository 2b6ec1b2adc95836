"""From a pose goal to a checked, timed trajectory, among a table and five boxes."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from itertools import groupby, pairwise

import numpy as np
from tqdm import tqdm

from graspnet_ros.bench.speed.plan_peer import Attempt, Goal, StockMoveIt
from graspnet_ros.bench.speed.row import Row, Trial
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError, PlanningError
from graspnet_ros.geometry import transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.builtin import BuiltinPlanner
from graspnet_ros.motion.collision import CollisionModel
from graspnet_ros.motion.moves import Mover, downward
from graspnet_ros.motion.rrt import search_scene
from graspnet_ros.motion.surroundings import Box, Surroundings, table_box

BASELINE = "MoveIt 2, OMPL defaults"
SCENES, GOALS, BOXES = 10, 20, 5
SIDES = ((0.04, 0.04, 0.05), (0.12, 0.12, 0.25))
"""The least and the most, of a box."""
HEIGHTS = (0.03, 0.30)
"""Of a goal's fingertips over the table."""
BORDER = 0.1
"""Boxes and goals lie up to this far beyond the work area, to its sides and behind it."""


def measure(trial: Trial) -> Row:
    arm, note = ArmModel(trial.cell), None
    planner, mover = BuiltinPlanner(arm), Mover(arm)
    goals = list(_goals(trial.cell, arm, np.random.default_rng(trial.seed)))
    if not goals:
        return Row(BASELINE, note="the arm reaches no goal in this cell")

    def plan(goal: Goal) -> Attempt:
        began, trajectory = time.process_time(), None
        with suppress(PlanningError):
            path = planner.free(goal.start, mover.goal(goal.pose, goal.start), goal.around)
            trajectory = mover.certify(path, goal.around).trajectory
        return Attempt(time.process_time() - began, trajectory)

    ours = [plan(goal) for goal in tqdm(goals, "plan", disable=None, leave=False)]
    extra, theirs = {"goals": len(goals), **_figures("ours", arm, goals, ours)}, []
    with ExitStack() as stack:
        try:
            peer = stack.enter_context(closing(StockMoveIt(arm)))
        except GraspnetError as error:
            note = f"no baseline: {str(error).partition('. To plan')[0]}"
        else:
            theirs = [peer.plan(goal) for goal in tqdm(goals, "MoveIt", disable=None, leave=False)]
    both = [(a.trajectory, b.trajectory) for a, b in zip(ours, theirs, strict=False)]
    if durations := [(a.duration, b.duration) for a, b in both if a and b]:
        extra |= _figures("baseline", arm, goals, theirs)
        extra["p95_ratio"] = extra["baseline_p95_s"] / extra["ours_p95_s"]
        extra["ours_motion_s"], extra["baseline_motion_s"] = np.mean(durations, axis=0).tolist()
        extra["faster_motions"] = sum(b > a + 0.005 for a, b in durations)
        extra["slower_motions"] = sum(a > b + 0.005 for a, b in durations)
    return Row(BASELINE, extra.pop("ours_s"), extra.pop("baseline_s", None), note, extra)


def _goals(cell: Cell, arm: ArmModel, rng: np.random.Generator) -> Iterator[Goal]:
    """Top-down poses that the arm can take, each starting where the last has ended."""
    area, floor = cell.work_area, cell.table.height
    low, high = (area.x[0], area.y[0] - BORDER), (area.x[1] + BORDER, area.y[1] + BORDER)
    mover, collisions = Mover(arm), CollisionModel(arm)
    for _ in range(SCENES):
        boxes = [table_box(cell)]
        for size in rng.uniform(*SIDES, (BOXES, 3)):
            at = (*rng.uniform(low, high), floor + size[2] / 2)
            boxes.append(Box("box", size, transform(at, (0, 0, rng.uniform(0, np.pi)))))
        around, ends = Surroundings(tuple(boxes), cell.gripper.opening), [arm.home]
        for x, y, z, angle in rng.uniform(
            (*low, HEIGHTS[0], -np.pi), (*high, HEIGHTS[1], np.pi), (20 * GOALS, 4)
        ):
            if len(ends) == GOALS + 2:
                break
            with suppress(PlanningError):
                end = mover.goal(downward(x, y, floor + z, angle), ends[-1])
                if not collisions.hit(end[None], around):
                    ends.append(end)
        for start, end in pairwise(ends[1:]):
            yield Goal(start, arm.base_T_tool(end), around)


def _figures(
    who: str, arm: ArmModel, goals: list[Goal], attempts: list[Attempt]
) -> dict[str, float]:
    """Collisions are judged by neither side's check: by roboplan, at every other millisecond."""
    collisions, colliding = CollisionModel(arm), 0
    for around, some in groupby(zip(goals, attempts, strict=True), lambda pair: pair[0].around):
        scene = search_scene(arm, collisions, around, 0.0)
        for trajectory in (attempt.trajectory for _, attempt in some if attempt.trajectory):
            path = trajectory.spline(np.arange(0, trajectory.duration, 0.002))
            states = np.column_stack([path, np.full((len(path), 2), around.opening / 2)])
            colliding += any(map(scene.hasCollisions, states))
    median, p95 = np.percentile([attempt.seconds for attempt in attempts], (50, 95)).tolist()
    failed = sum(attempt.trajectory is None for attempt in attempts)
    figures = {"s": median, "p95_s": p95, "failed": failed, "colliding": colliding}
    return {f"{who}_{key}": value for key, value in figures.items()}
