"""How a request can end."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Outcome(StrEnum):
    PLACED = auto()
    NOT_FOUND = auto()
    UNKNOWN_NAME = auto()
    UNGRASPABLE = auto()
    BLOCKED = auto()
    UNREACHABLE = auto()
    MISSED = auto()
    DROPPED = auto()
    STOPPED = auto()
    BUSY = auto()
    FAULT = auto()


class Phase(StrEnum):
    RECOVER = auto()
    LOOK = auto()
    PLAN = auto()
    APPROACH = auto()
    GRIP = auto()
    CARRY = auto()
    RELEASE = auto()
    VERIFY = auto()


@dataclass(frozen=True)
class Result:
    request: str
    outcome: Outcome
    reason: str
    attempts: int
    """How many times the arm went for the object."""
    seconds: float
    """On the robot's clock."""


class Setback(Exception):
    """Ends an attempt short of `placed`, with a reason that a person can act on."""

    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome


class Retry(Setback):
    """A setback after which another look and attempt may do better."""


class Changed(Retry):
    """The table is no longer as it was when the move was planned."""

    def __init__(self, reason: str) -> None:
        super().__init__(Outcome.BLOCKED, reason)
