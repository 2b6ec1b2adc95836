"""From what the table shows: a way to fetch an object, and whether it got to its place."""

from collections.abc import Callable
from dataclasses import dataclass

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.grasping.grasp_types import GRIPS
from graspnet_ros.task.bodies import Body
from graspnet_ros.task.choice import choose_route
from graspnet_ros.task.outcomes import Outcome, Setback
from graspnet_ros.task.request import Request
from graspnet_ros.task.routes import Route, Router
from graspnet_ros.task.sight import Sighting

Table = dict[Sighting, Body]
"""All that one picture showed."""


@dataclass(frozen=True)
class Pick:
    target: Sighting
    table: Table
    route: Route


def plan_pick(
    cell: Cell, router: Router, start: Floats, table: Table, request: Request, retry: bool
) -> Pick:
    """The moves that fetch the likeliest match that can be fetched. Raises a `Setback`."""
    names = ", ".join(sorted(body.name for body in table.values())) or "nothing"
    setback = Setback(Outcome.NOT_FOUND, f"{request.wanted} was not found; the camera sees {names}")
    on_place = _on(cell, request.place)
    matches = sorted(filter(request.matches, table), key=lambda s: -s.score)
    if any(on_place(table[s]) for s in matches):
        setback = Setback(Outcome.NOT_FOUND, f"{request.wanted} is on {request.place} already")
    for target in (s for s in matches if not on_place(table[s])):
        body, others = table[target], [b for s, b in table.items() if s is not target]
        try:
            if not cell.work_area.contains(*body.outline.mean(axis=0)):
                raise Setback(Outcome.UNREACHABLE, f"{body.name} is outside the work area")
            # The grasp type may be why an attempt failed, so a retry goes without it.
            grip = GRIPS[None if retry else target.grasp_type]
            route = choose_route(cell, router, start, body, others, request.place, grip)
            return Pick(target, table, route)
        except Setback as problem:
            setback = problem
    raise setback


def doubt(cell: Cell, pick: Pick, place: str, after: Table) -> str:
    """What speaks against the object being in its place; empty if nothing does."""
    name, tables = pick.table[pick.target].name, (pick.table, after)
    left = any(body.contains(pick.route.grasp.center) for body in after.values())
    if cell.places[place].spot:
        before, now = (sum(map(_on(cell, place), table.values())) for table in tables)
        if now <= before and not left:
            return f"{name} is not seen there"
    else:
        before, now = (sum(s.label == pick.target.label for s in table) for table in tables)
        left |= now >= before
    return f"{name} is still on the table" if left else ""


def _on(cell: Cell, name: str) -> Callable[[Body], bool]:
    place = cell.places[name]
    return lambda body: place.spot and place.contains(*body.outline.mean(axis=0))
