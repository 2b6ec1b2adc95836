"""The errors that graspnet_ros raises on purpose."""


class GraspnetError(Exception):
    """A problem that a person can act on. The message names the cause."""


class PlanningError(GraspnetError):
    """A motion cannot be made, though nothing is broken: another one may be."""


class UnreachableError(PlanningError):
    """The arm cannot take a pose, or cannot get to it in a straight line."""


class CollisionError(PlanningError):
    """Something is in the way."""
