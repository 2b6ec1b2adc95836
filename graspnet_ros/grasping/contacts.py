"""Where two flat pads that close on a shape would touch it."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats
from graspnet_ros.grasping.jaw import Jaw
from graspnet_ros.grasping.shape import Shape

DIRECTIONS = 18
"""Closing directions tried in half a turn."""
STRIPS = 3
"""A pad is this many strips wide, and is tried one strip apart."""
PAD_GIVE = 0.06
"""Points this near to a pad touch it, as a share of its width."""

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Pinches:
    """K ways to close the jaw, in the shape's frame. Every field has K rows."""

    center: Floats
    angle: Floats
    """Of the closing direction, in radians."""
    width: Floats
    """Between the pads when they touch."""
    slant: Floats
    """The friction angle needed to hold, in radians."""
    hollow: Floats
    """Mean gap between a pad and the object, as a share of the pad's width; 0 on flat faces."""

    def __getitem__(self, rows: Indices | NDArray[np.bool_]) -> "Pinches":
        return Pinches(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.angle)

    def to_jaw(self, points: Floats) -> tuple[Floats, Floats]:
        """K x N coordinates of N points from each centre: along the closing direction, across."""
        closing = np.column_stack([np.cos(self.angle), np.sin(self.angle)])
        along, across = (
            axis @ points.T - (axis * self.center).sum(axis=1, keepdims=True)
            for axis in (closing, closing[:, ::-1] * [-1, 1])
        )
        return along, across


def find_pinches(shape: Shape, jaw: Jaw) -> Pinches:
    """Every stretch of the shape that fits between the pads, over directions and offsets."""
    angles = shape.axis + np.arange(DIRECTIONS) * np.pi / DIRECTIONS
    closing = np.column_stack([np.cos(angles), np.sin(angles)])
    sideways = closing[:, ::-1] * [-1, 1]
    strip_width = jaw.finger_width / STRIPS

    # A lane is the band that the pads sweep. List the edge points of each lane from end to end.
    u, v, facing, tilt = (
        np.repeat((axis @ vectors.T).ravel(), STRIPS)
        for vectors in (shape.points, shape.normals)
        for axis in (closing, sideways)
    )
    direction = np.repeat(np.arange(DIRECTIONS), len(u) // DIRECTIONS)
    strip = np.tile(np.arange(STRIPS), len(u) // STRIPS)
    offset = np.rint(v / strip_width) + STRIPS // 2 - strip
    lane = offset * DIRECTIONS + direction
    order = np.argsort(lane + u / (4 * np.abs(u).max()))
    lane, u, facing = lane[order], u[order], facing[order]

    first, last = _stretches(lane, u, facing, jaw)
    rows, points = _ranges(first, last)
    source = order[points]
    members = (rows, strip[source], v[source], facing[points], tilt[source])
    near = _touch(u[points] - u[first][rows], *members, len(first), jaw)
    far = _touch(u[last][rows] - u[points], *members, len(first), jaw)

    width = u[last] - u[first]
    # Each contact's normal against the line that joins the contacts, less what a flat pad rights.
    shear = np.maximum(np.abs(far[0] - near[0]) - near[1] - far[1], 0)
    slant = np.maximum(np.maximum(near[2], far[2]), np.arctan2(shear, width))
    which, offset = direction[order[first]], offset[order[first]]
    center = closing[which] * ((u[first] + u[last]) / 2)[:, None]
    center += sideways[which] * (offset * strip_width)[:, None]
    return Pinches(center, angles[which], width, slant, (near[3] + far[3]) / 2)


def _stretches(lane: Floats, u: Floats, facing: Floats, jaw: Jaw) -> tuple[Indices, Indices]:
    """First and last point of each stretch that has room for a finger at both ends, and fits."""
    room = np.diff(u) > jaw.finger_thickness + 2 * jaw.clearance
    breaks = np.flatnonzero((np.diff(lane) != 0) | (room & (facing[:-1] > 0) & (facing[1:] < 0)))
    first, last = np.append(0, breaks + 1), np.append(breaks, len(u) - 1)
    # Two stretches in a row, like the handles of pliers, can also be squeezed together.
    first, last = np.append(first, first[:-1]), np.append(last, last[1:])
    width = u[last] - u[first]
    fits = (lane[first] == lane[last]) & (width > 0) & (width + 2 * jaw.clearance < jaw.opening)
    return first[fits], last[fits]


def _ranges(first: Indices, last: Indices) -> tuple[Indices, Indices]:
    """For all whole numbers from each `first` to its `last`: the range's row, and the number."""
    counts = last - first + 1
    rows = np.repeat(np.arange(len(first)), counts)
    return rows, np.arange(len(rows)) + (first - np.cumsum(counts) + counts)[rows]


def _touch(
    gap: Floats,
    rows: Indices,
    strip: Indices,
    v: Floats,
    facing: Floats,
    tilt: Floats,
    count: int,
    jaw: Jaw,
) -> tuple[Floats, Floats, Floats, Floats]:
    """For one pad: its contact patch's middle, half-length and slant, and the pad's hollow."""
    touching = np.flatnonzero(gap <= PAD_GIVE * jaw.finger_width)
    row = rows[touching]
    starts = np.searchsorted(row, np.arange(count))
    low, high = (limit.reduceat(v[touching], starts) for limit in (np.minimum, np.maximum))
    normal = [np.abs(np.bincount(row, part[touching], count)) for part in (tilt, facing)]
    gaps = np.full(count * STRIPS, jaw.finger_width / 2)
    np.minimum.at(gaps, rows * STRIPS + strip, gap)
    hollow = gaps.reshape(count, STRIPS).mean(axis=1) / jaw.finger_width
    return (low + high) / 2, (high - low) / 2, np.arctan2(normal[0], normal[1]), hollow
