"""Which grasp to use: the best one for which the whole pick can be planned."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import PlanningError, UnreachableError
from graspnet_ros.grasping.grasp_types import Grip
from graspnet_ros.grasping.jaw import Jaw
from graspnet_ros.grasping.ranking import find_grasps
from graspnet_ros.task.bodies import Body
from graspnet_ros.task.outcomes import Outcome, Setback
from graspnet_ros.task.routes import PALM_CLEARANCE, Route, Router

GRASPS_TRIED = 6


def choose_route(
    cell: Cell,
    router: Router,
    start: Floats,
    target: Body,
    others: Sequence[Body],
    place: str,
    grip: Grip,
) -> Route:
    """Grasps whose palm passes over nothing of unknown height come first.

    The grip has no say in which grasp is chosen, and is given up if it cannot be planned.
    """
    jaw = Jaw.of(cell)
    if target.footprint is not None:
        target = replace(target, outline=target.footprint)
    neighbours = [body.outline for body in others]
    palm = router.tip_height(target.likely_height) + cell.gripper.finger_depth - PALM_CLEARANCE
    maybe_tall = [body.outline for body in others if body.height > palm]
    likely_tall = [body.outline for body in others if body.likely_height > palm]
    problems: list[PlanningError] = []
    for tall in (maybe_tall, likely_tall)[: 1 + (len(likely_tall) < len(maybe_tall))]:
        for grasp in islice(find_grasps(target.outline, neighbours, jaw, tall), GRASPS_TRIED):
            for way in dict.fromkeys([grip, Grip()]):
                try:
                    wide = way.widened(grasp, neighbours, jaw)
                    return router.pick(start, target, wide, others, place, way)
                except PlanningError as problem:
                    problems.append(problem)
    if problems:
        unreachable = isinstance(problems[0], UnreachableError)
        raise Setback(Outcome.UNREACHABLE if unreachable else Outcome.BLOCKED, str(problems[0]))
    if any(find_grasps(target.outline, [], jaw)):
        reason = f"there is no room for the gripper beside {target.name}: move its neighbours away"
        raise Setback(Outcome.BLOCKED, reason)
    reason = f"{target.name} has no opposed faces that fit the {jaw.opening * 1000:.0f} mm opening"
    raise Setback(Outcome.UNGRASPABLE, reason)
