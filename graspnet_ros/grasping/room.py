"""How much room the fingers and the palm have."""

from collections.abc import Sequence

import cv2
import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.grasping.contacts import Pinches
from graspnet_ros.grasping.shape import sample_edge


def distances(
    pinches: Pinches, points: Floats, inner: Floats, outer: Floats, width: float, limit: float
) -> Floats:
    """From the nearest point to pairs of rectangles, one on each side of a pinch's centre.

    They are `width` wide and reach from `inner` to `outer` (both K x S) along the closing
    direction. The result is K x S, and `limit` where nothing is nearer than that.
    """
    along, across = map(np.abs, pinches.to_jaw(points))
    near = (across < width / 2 + limit) & (along < outer.max(axis=1, keepdims=True) + limit)
    rows = np.nonzero(near)[0]
    result = np.full(outer.shape, limit)
    if len(rows):
        u, v = along[near][:, None], across[near][:, None]
        beyond = np.maximum(np.maximum(inner[rows] - u, u - outer[rows]), 0)
        squares = beyond**2 + np.maximum(v - width / 2, 0) ** 2
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        result[rows[starts]] = np.sqrt(np.minimum.reduceat(squares, starts))
    return np.minimum(result, limit)


def distances_to_outlines(
    pinches: Pinches,
    outlines: Sequence[Floats],
    reach: Floats,
    width: float,
    limit: float,
    pitch: float,
) -> Floats:
    """As `distances`, from filled polygons to a rectangle that has `reach` on both sides."""
    radius = np.hypot(reach.max(), width / 2) + limit
    low, high = pinches.center.min(axis=0) - radius, pinches.center.max(axis=0) + radius
    edges = [np.empty((0, 2))]
    covered = np.zeros(len(pinches), bool)
    for outline in outlines:
        least, most = outline.min(axis=0), outline.max(axis=0)
        if (least > high).any() or (most < low).any():
            continue
        edge = np.vstack([outline[:1], sample_edge(outline, pitch)])
        edges.append(edge[((edge > low) & (edge < high)).all(axis=1)])
        polygon = (outline / pitch).astype(np.float32)
        for row in np.flatnonzero(((pinches.center > least) & (pinches.center < most)).all(axis=1)):
            covered[row] |= cv2.pointPolygonTest(polygon, pinches.center[row] / pitch, False) > 0
    result = distances(pinches, np.vstack(edges), np.zeros_like(reach), reach, width, limit)
    result[covered] = 0
    return result


def prolongations(outlines: Sequence[Floats], length: float, pitch: float) -> Floats:
    """Points on the lines that continue each long outline's axis by `length`, at both ends."""
    steps = np.arange(0, length, 2 * pitch)[:, None]
    lines = [np.empty((0, 2))]
    for outline in outlines:
        edge = sample_edge(outline, 2 * pitch)
        if len(edge) < 3:
            continue
        variances, directions = np.linalg.eigh(np.cov(edge.T))
        if variances[1] > 3 * variances[0]:
            for ahead in (directions[:, 1], -directions[:, 1]):
                reach = edge @ ahead
                lines.append(edge[reach > reach.max() - 2 * pitch].mean(axis=0) + steps * ahead)
    return np.vstack(lines)
