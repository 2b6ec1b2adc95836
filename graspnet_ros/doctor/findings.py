"""What a check comes to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from graspnet_ros.errors import GraspnetError

REINSTALL = "install graspnet_ros again: `make demo` in a checkout, or `make ros` under ROS"


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "failed", "skipped"]
    detail: str
    fix: str | None = None
    """Given exactly if it failed."""

    def __str__(self) -> str:
        status = self.status.upper() if self.fix else self.status
        line = f"{status:<8}{self.check:<15}{self.detail}"
        return f"{line}\n{'fix: ':>23}{self.fix}" if self.fix else line


class Skipped(Exception):
    """The check does not apply here, and this is why."""


class Failed(GraspnetError):
    """A failure with a fix of its own."""

    def __init__(self, detail: str, fix: str) -> None:
        super().__init__(detail)
        self.fix = fix


def examine(name: str, check: Callable[[], str], fix: str) -> Finding:
    """`check` says what it found to be well. `fix` is for a failure that brings none."""
    try:
        return Finding(name, "ok", check())
    except Skipped as reason:
        return Finding(name, "skipped", str(reason))
    except Failed as failure:
        return Finding(name, "failed", str(failure), failure.fix)
    except GraspnetError as error:
        return Finding(name, "failed", str(error), fix)
    except ImportError as error:
        return Finding(name, "failed", f"a library cannot be loaded: {error}", REINSTALL)
    except Exception as error:  # a broken driver raises its own kinds, and other checks must go on
        return Finding(name, "failed", f"{type(error).__name__}: {error}", fix)
