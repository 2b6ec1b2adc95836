"""A path whose corners are rounded by parabolas, on a grid that is fine enough to time it."""

import numpy as np

from graspnet_ros.arrays import Floats

STEPS = (32, 400)
"""The least and the most into which a path's length is divided. Corners add to them."""
TURN = 0.3
"""About the most that it turns in a step, in radians."""


class Curve:
    """Within a step it is q(s) = point + slope s + bend s^2 / 2, and s is about its length.

    No two neighbours in `path` (N, 6) may be the same. It passes within `rounding` of each corner.
    Its steps are no longer than `step`, as far as `STEPS` allows.
    """

    def __init__(self, path: Floats, rounding: float, step: float) -> None:
        segments = path[1:] - path[:-1]
        lengths = _norms(segments)
        directions = segments / lengths[:, None]
        turns = _norms(directions[1:] - directions[:-1])
        cuts = np.minimum(np.minimum(lengths[1:], lengths[:-1]) / 2, 4 * rounding / (turns + 1e-12))

        pieces = np.empty(2 * len(lengths) - 1)  # straight ones and parabolas, by turns
        pieces[::2], pieces[1::2] = lengths, 2 * cuts
        pieces[:-1:2] -= cuts
        pieces[2::2] -= cuts
        length = lengths.sum()
        counts = pieces * min(max(STEPS[0] / length, 1 / step), STEPS[1] / length)
        # Between two sharp corners, one step would leave no place to gather speed.
        counts[::2] = np.maximum(counts[::2], 2 * (pieces[::2] > 0.7 * lengths))
        counts[1::2] = np.maximum(counts[1::2], turns / TURN)
        counts = np.ceil(counts - 1e-9).astype(int)
        slopes = directions.repeat(2, axis=0)
        shares = 1 / counts.repeat(counts)
        changes = (slopes[1:] - slopes[:-1]).repeat(counts, axis=0) * shares[:, None]

        self.steps = pieces.repeat(counts) * shares
        self.bends = changes / self.steps[:, None]
        self.slopes = np.concatenate([slopes[:1], changes]).cumsum(axis=0)
        """Like `points`, it has one more row than there are steps: that of the end."""
        moves = (self.slopes[1:] + self.slopes[:-1]) * (self.steps[:, None] / 2)
        self.points = np.concatenate([path[:1], moves]).cumsum(axis=0)

    def at(self, step: np.ndarray, s: Floats) -> Floats:
        """The configurations that far into those steps."""
        along = s[:, None]
        return self.points[step] + along * (self.slopes[step] + along / 2 * self.bends[step])


def _norms(rows: Floats) -> Floats:
    return np.sqrt((rows * rows).sum(axis=1))
