"""A path, cut into stretches for the collision check."""

import numpy as np

from graspnet_ros.arrays import Floats

STRETCH = 0.05
"""The furthest that any point of the robot moves in one stretch, in metres."""


class Sweep:
    """Straight segments between configurations (N, 6). `levers` are metres a radian, at most."""

    def __init__(self, path: Floats, levers: Floats) -> None:
        rows = np.zeros((len(path) + 1, 14))  # the last row is doubled, so each has a next one
        rows[:-1, :6], rows[-1, :6] = path, path[-1]
        self.corners, self.turned = rows[:, :8], rows[:, 8:]
        """Configurations as Pinocchio takes them, and how far each joint has turned by then."""
        np.abs(rows[1:, :6] - rows[:-1, :6]).cumsum(axis=0, out=self.turned[1:])
        self.steps = rows[1:, :8] - rows[:-1, :8]

        run = self.turned[:-1] @ levers
        marks = 2 + 2 * int(run[-1] / STRETCH)
        at = np.interp(np.arange(marks + 1) * (run[-1] / marks), run, np.arange(len(run)))
        segment = at.astype(int)
        first = rows[segment]
        marked = first + (at - segment)[:, None] * (rows[segment + 1] - first)
        self.middles, self.bounds = marked[1::2, :6], marked[::2, 8:]
        """The configuration in the middle of each stretch, and `turned` where stretches meet."""
        halves = marked[1:, 8:] - marked[:-1, 8:]
        self.swing = np.maximum(halves[::2], halves[1::2]).T
        """(6, stretches): how far each joint gets from the stretch's middle."""


def straightened(path: Floats) -> Floats:
    """Only its ends, if all of it lies on the line between them."""
    if len(path) > 2:
        offsets = path - path[0]
        chord = offsets[-1]
        shares = (offsets @ chord / (chord @ chord + 1e-30)).clip(0, 1)
        if np.abs(offsets - shares[:, None] * chord).max() < 1e-9:
            return path[[0, -1]]
    return path
