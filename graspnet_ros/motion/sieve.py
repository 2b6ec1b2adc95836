"""The first pass of the collision check: boxes around all solids, along a whole path at once."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.solids import WRIST, Solid, Solids, seen_from
from graspnet_ros.motion.surroundings import Box


class Figure:
    """The robot at one opening and with one payload.

    Its `outer` solids move. Each must keep from each `inner` one, unless the pair is `exempt`.
    Most solids are in both lists.
    """

    def __init__(
        self,
        solids: Solids,
        exempt: Callable[[Solid, Solid], bool],
        opening: float,
        payload: Box | None,
    ) -> None:
        robot = solids.robot(opening, payload)
        self.inner = [solid for solid in robot if solid.joint < WRIST - 1]
        self.outer = [solid for solid in robot if solid.joint > 0]
        self.joints = np.array([solid.joint for solid in self.inner + self.outer])
        self.boxes = solids.boxes(self.inner + self.outer)
        """With the arm at zero: the frames of the inner solids' boxes, then the outer boxes."""
        self.halves = np.array([solid.shape_T_cube.diagonal()[:3] for solid in self.inner])
        """(inner, 3): half the sides of each one's box."""
        self.boxes[: len(self.inner), :, :3] /= self.halves[:, None]
        self.levers = solids.levers(self.outer)
        """(outer, 6), as seen from the base."""
        self.between = np.concatenate([seen_from(solid.joint, self.levers) for solid in self.inner])
        """(inner * outer, 6), as seen from each inner solid."""
        self.longest = self.levers.max(axis=0)
        self.exempt = np.flatnonzero([exempt(a, b) for a in self.inner for b in self.outer])
        """The pairs that are not checked, numbered as in `Sieve`."""


class Sieve:
    """Measures each outer solid's box along the axes of each inner solid, then of each obstacle.

    Pairs are numbered in that order, with the outer solid changing faster.
    """

    def __init__(self, figure: Figure, obstacles: Sequence[Box]) -> None:
        self.figure, self._obstacles = figure, obstacles
        poses = np.array([box.pose for box in obstacles]).reshape(-1, 4, 4)
        self._planes = _planes(poses).swapaxes(0, 1)
        sizes = np.array([box.size for box in obstacles]).reshape(-1, 3)
        self._halves = np.concatenate([figure.halves, sizes / 2]).T.repeat(len(figure.outer), 1)
        self._halves[:, figure.exempt] = -np.inf
        self.levers = np.concatenate([figure.between, *[figure.levers] * len(obstacles)])
        """(pairs, 6): the outer solid's, as seen from the other."""

    def pair(self, number: int) -> tuple[Solid, Solid]:
        """The inner solid or the obstacle, and the outer solid."""
        inner, outer = self.figure.inner, self.figure.outer
        first, second = divmod(number, len(outer))
        other = inner[first] if first < len(inner) else _fixed(self._obstacles[first - len(inner)])
        return other, outer[second]

    def gaps(self, displacements: Floats) -> Floats:
        """(marks - 1, pairs): no pair is nearer than this, if the outer solid's points go straight
        from each mark to the next. `displacements` (marks, 7, 4, 4) are the arm's at the marks."""
        figure, marks, inner = self.figure, len(displacements), len(self.figure.inner)
        moved = displacements.swapaxes(0, 1).take(figure.joints, axis=0)
        boxes = (moved.reshape(len(moved), -1, 4) @ figure.boxes).reshape(moved.shape)

        planes = np.empty((marks, 3, inner + len(self._obstacles), 4))
        planes[:, :, :inner] = _planes(boxes[:inner]).transpose(1, 2, 0, 3)
        planes[:, :, inner:] = self._planes
        columns = np.ascontiguousarray(boxes[inner:].transpose(3, 1, 2, 0))
        seen = (planes.reshape(marks, -1, 4) @ columns).reshape(4, marks, 3, -1)
        sides, centers = np.abs(seen[:3], out=seen[:3]), seen[3]
        reach = sides[0] + sides[1] + sides[2] + self._halves
        # A plane separates a pair only if the box is on the same side of it at both marks.
        above, below = centers - reach, centers + reach
        gaps = np.maximum(np.minimum(above[1:], above[:-1]), -np.maximum(below[1:], below[:-1]))
        return np.asarray(gaps.max(axis=1))


def _planes(poses: Floats) -> Floats:
    """(..., 3, 4): the top rows of their inverses, which give a point's distances from the three
    planes through each frame."""
    planes = poses[..., :3].swapaxes(-1, -2).copy()
    planes[..., 3:] -= planes @ poses[..., 3:]
    return planes


@lru_cache(64)
def _fixed(box: Box) -> Solid:
    return Solid.of(box, 0, box.pose)
