"""A path, cut into stretches for the collision check."""

import numpy as np

from graspnet_ros.arrays import Floats

STRETCH = 0.12
"""The furthest that any point of the robot moves in one stretch, in metres."""
_INWARD = (2 * np.triu(np.ones((6, 6))) - np.eye(6)) / 8


class Sweep:
    """Straight segments between configurations (N, 6). `levers` are metres a radian, at most."""

    def __init__(self, path: Floats, levers: Floats) -> None:
        rows = np.zeros((len(path) + 1, 14))  # the last row is doubled, so each has a next one
        rows[:-1, :6], rows[-1, :6] = path, path[-1]
        self.corners, self.turned = rows[:, :8], rows[:, 8:]
        """Configurations as Pinocchio takes them, and how far each joint has turned by then."""
        self.steps = self.corners[1:] - self.corners[:-1]
        np.abs(self.steps[:, :6]).cumsum(axis=0, out=self.turned[1:])

        run = self.turned[:-1] @ levers
        stretches = 1 + int(run[-1] / STRETCH)
        ticks = np.arange(stretches + 1.0)
        run *= stretches / (run[-1] or 1.0)
        bent = len(path) > 2
        at = np.interp(ticks, run, np.arange(len(run))) if bent else ticks / stretches
        marked = _between(rows, at)
        self.marks, self.bounds = marked[:, :6], marked[:, 8:]
        """The configurations where stretches meet, and `turned` there."""

        # A curve keeps within an eighth of its second derivative from its chord. For a point of
        # the robot, each two joints add both their turns times the lever of the outer one to that.
        turns = np.abs(self.marks[1:] - self.marks[:-1])
        self.stray = turns * (turns @ _INWARD)
        """(stretches, 6): times its levers, how far a point gets from the chord of its way."""
        if bent:  # its corners lie beside the lines between the marks
            aside = np.abs(path - _between(self.marks, run))
            self.stray += np.maximum.reduceat(aside, run.searchsorted(ticks[:-1]))


def _between(rows: Floats, at: Floats) -> Floats:
    """Rows at fractional indices."""
    index = np.minimum(at.astype(int), len(rows) - 2)
    first = rows.take(index, axis=0)
    return first + (at - index)[:, None] * (rows.take(index + 1, axis=0) - first)


def straightened(path: Floats) -> Floats:
    """Only its ends, if all of it lies on the line between them."""
    if len(path) > 2:
        offsets = path - path[0]
        chord = offsets[-1]
        shares = np.minimum(np.maximum(offsets @ chord / (chord @ chord + 1e-30), 0), 1)
        if np.abs(offsets - shares[:, None] * chord).max() < 1e-9:
            return path[:: len(path) - 1]
    return path
