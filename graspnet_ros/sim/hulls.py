"""A surface as a few convex solids, which is all that a physics engine can collide."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import trimesh
from scipy.spatial import ConvexHull, KDTree

from graspnet_ros.arrays import Floats

TOLERANCE = 0.0015
"""Metres by which a solid may stand proud of the surface."""
MOST_HULLS = 64
_ROUNDING = 0.0001  # m by which a solid may fall short, so that it has few corners
_SAMPLES = 400  # of a patch, on which its cuts are compared
_FINEST = 40  # no triangle is longer than the object's size over this


@dataclass(frozen=True)
class _Patch:
    """A part of the surface, and its convex hull."""

    triangles: Floats
    normals: Floats
    filling: Floats
    """Points within the object, without which the pieces would be a thin shell."""
    corners: Floats
    excess: float
    """How far the hull stands out over the triangles, but for the odd crevice."""

    @classmethod
    def of(cls, triangles: Floats, normals: Floats, filling: Floats) -> "_Patch":
        hull = _hull(np.vstack([triangles.reshape(-1, 3), filling]))
        planes, some = hull.equations, _some(triangles)
        depths = -(triangles[some].mean(axis=1) @ planes[:, :3].T + planes[:, 3])
        # A ray that grazes the hull says little of how deep it starts: take those that leave it.
        rates = normals[some] @ planes[:, :3].T
        outward = np.where(rates > 0.5, depths, np.inf).min(axis=1)
        excess = np.percentile(outward[np.isfinite(outward)].tolist() or [0], 97)
        return cls(triangles, normals, filling, hull.points[hull.vertices], float(excess))

    def halves(self) -> list["_Patch"]:
        """Cut by the plane that leaves the least air inside the two hulls."""
        middles = self.triangles.mean(axis=1)
        points = np.vstack([middles[_some(middles)], self.filling[_some(self.filling)]])
        axes = np.linalg.eigh(np.cov(points.T))[1].T
        cuts = [(a, at) for a in axes for at in np.percentile(points @ a, [25, 50, 75])]

        def cost(cut: tuple[Floats, float]) -> float:
            """Where no one cut helps, as in a cup, the longest side is halved."""
            below = points @ cut[0] < cut[1]
            if min(below.sum(), (~below).sum()) < 4:
                return np.inf
            sides = points[below], points[~below]
            return sum(_hull(s).volume + TOLERANCE * 4 * s.var(axis=0).sum() for s in sides)

        axis, at = min(cuts, key=cost)
        below, under = middles @ axis < at, self.filling @ axis < at
        return [
            _Patch.of(self.triangles[side], self.normals[side], self.filling[within])
            for side, within in ((below, under), (~below, ~under))
            if side.any()
        ]


def _some(rows: Floats) -> slice:
    return slice(None, None, len(rows) // _SAMPLES + 1)


def _hull(points: Floats) -> ConvexHull:
    """Of at least a sliver's thickness, so that a flat patch has one too."""
    middle = points.mean(axis=0) + 2 * _ROUNDING * np.vstack([np.eye(3), -np.eye(3)])
    return ConvexHull(np.vstack([points, middle]), qhull_options=f"QJ W{_ROUNDING}")


def _filling(surface: trimesh.Trimesh) -> Floats:
    """Points of a grid that lie behind all of the triangles nearest to them."""
    grid = trimesh.util.grid_linspace(surface.bounds, 14)
    nearest = KDTree(surface.triangles_center).query(grid, 12)[1]
    away = grid[:, None] - surface.triangles_center[nearest]
    return grid[((away * surface.face_normals[nearest]).sum(axis=2) < 0).all(axis=1)]


def convex_pieces(surface: trimesh.Trimesh) -> list[Floats]:
    """The corners of each. The worst piece is cut in two until all of them fit the surface."""
    fine = cast(trimesh.Trimesh, surface.subdivide_to_size(surface.scale / _FINEST))
    patches = [_Patch.of(fine.triangles.view(np.ndarray), fine.face_normals, _filling(fine))]
    for _ in range(MOST_HULLS - 1):
        patches.sort(key=lambda patch: patch.excess * (len(patch.triangles) >= 16))
        if patches[-1].excess <= TOLERANCE or len(patches[-1].triangles) < 16:
            break
        patches += patches.pop().halves()
    return [patch.corners for patch in patches]
