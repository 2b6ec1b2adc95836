"""The faults that are injected."""

from enum import StrEnum, auto


class Fault(StrEnum):
    CAMERA_STOPS = auto()
    CAMERA_REPEATS = auto()
    """It goes on stamping its last picture anew."""
    CAMERA_DARK = auto()
    CAMERA_BUMPED = auto()
    JOINTS_STOP = auto()
    CONTROLLER_REJECTS = auto()
    CONTROLLER_ABORTS = auto()
    CONTROLLER_HANGS = auto()
    CONTROLLER_LIES = auto()
    PLANNER_KILLED = auto()
    TASK_KILLED = auto()
    OBJECT_MOVED = auto()
    OBJECT_REMOVED = auto()
    OBJECT_SLIPS = auto()
    HAND = auto()
    FLOOD = auto()
    STOP = auto()


BLINDING = {Fault.CAMERA_STOPS, Fault.CAMERA_REPEATS, Fault.CAMERA_DARK, Fault.JOINTS_STOP}
SEIZING = {Fault.CONTROLLER_ABORTS, Fault.CONTROLLER_HANGS, Fault.CONTROLLER_LIES}
"""The arm comes to rest by itself, and takes no trajectory."""
