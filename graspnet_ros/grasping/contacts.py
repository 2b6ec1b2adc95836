"""Where two flat pads that close on a shape would touch it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats
from graspnet_ros.grasping.jaw import Jaw
from graspnet_ros.grasping.shape import Points, Shape

STRIPS = 3
"""A pad is this many strips wide, and is tried one strip apart."""
PAD_GIVE = 0.06
"""Points this near to a pad touch it, as a share of its width."""

Indices = NDArray[np.intp]


class Pinches(NamedTuple):
    """K ways to close the jaw. Every field has K rows."""

    owner: Indices
    """Which shape it holds."""
    center: Points
    closing: Points
    """Unit vectors."""
    width: Floats
    """Between the pads when they touch."""
    slant: Floats
    """The friction angle needed to hold, in radians."""
    hollow: Floats
    """Mean gap between a pad and the object, as a share of the pad's width; 0 on flat faces."""

    def only(self, rows: Indices) -> "Pinches":
        return Pinches._make(field[rows] for field in self)


def find_pinches(shapes: Sequence[Shape], jaw: Jaw, directions: int) -> Pinches:
    """Every stretch of each shape that fits between the pads, over offsets and directions.

    The directions divide half a turn evenly, from the one across the shape.
    """
    turns, sizes = np.arange(directions)[:, None], [len(shape.edge) for shape in shapes]
    closing = np.exp(turns * (1j * np.pi / directions)) * [shape.across for shape in shapes]
    origins, strip_width = np.array([shape.bulk[0] for shape in shapes]), jaw.finger_width / STRIPS
    turn, sweeps = closing.conj().repeat(sizes, axis=1), closing.size
    points = turn * (np.concatenate([shape.edge for shape in shapes]) - origins.repeat(sizes))
    normals = (turn * np.concatenate([shape.normals for shape in shapes])).ravel()

    # A lane is the band that the pads sweep. List the edge points of each lane from end to end.
    lanes = np.rint(points.imag / strip_width) * sweeps
    lanes += np.arange(sweeps).reshape(closing.shape).repeat(sizes, axis=1)
    points, lanes = points.ravel(), lanes.ravel()
    along = points.real / (4 * abs(points.real).max())
    by_strip = (lanes + along).argsort(kind="stable")
    lanes = lanes[by_strip] + sweeps * (STRIPS // 2 - np.arange(STRIPS)[:, None])
    order = (lanes + along[by_strip]).argsort(axis=None, kind="stable")  # a mere merge
    strip, source = np.divmod(order, len(points))
    source, lane = by_strip[source], lanes.take(order)
    points, normals = points[source], normals[source]
    u = points.real

    first, last = _stretches(lane, u, normals.real, jaw)
    middle, half, slant, hollow = _touch(points, normals, strip, first, last, jaw)
    near, far = u[first], u[last]
    # Each contact's normal against the line that joins the contacts, less what a flat pad rights.
    shear = abs(middle[1] - middle[0]) - half[0] - half[1]
    slant = np.maximum(np.maximum(*slant), np.arctan2(shear, far - near))
    offset, sweep = np.divmod(lane[first].astype(int), sweeps)
    owner, closing = sweep % len(shapes), closing.take(sweep)
    center = origins[owner] + closing * ((near + far) / 2 + offset * (1j * strip_width))
    return Pinches(owner, center, closing, far - near, slant, (hollow[0] + hollow[1]) / 2)


def _stretches(lane: Floats, u: Floats, facing: Floats, jaw: Jaw) -> tuple[Indices, Indices]:
    """First and last point of each stretch that has room for a finger at both ends, and fits."""
    room = u[1:] - u[:-1] > jaw.finger_thickness + 2 * jaw.clearance
    (breaks,) = ((lane[1:] != lane[:-1]) | (room & (facing[:-1] > 0) & (facing[1:] < 0))).nonzero()
    marks = np.concatenate([[-1], breaks, [len(u) - 1]])
    # Two stretches in a row, like the handles of pliers, can also be squeezed together.
    first = np.concatenate([marks[:-1], marks[:-2]]) + 1
    last = np.concatenate([marks[1:], marks[2:]])
    width = u[last] - u[first]
    fits = (lane[first] == lane[last]) & (width > 0) & (width < jaw.opening - 2 * jaw.clearance)
    return first[fits], last[fits]


def _touch(
    points: Points, normals: Points, strip: Indices, first: Indices, last: Indices, jaw: Jaw
) -> list[Floats]:
    """2 x K, for the two pads: the contact patch's middle, half-length and slant; the hollow."""
    counts = last - first + 1
    rows = np.arange(len(first)).repeat(counts)
    members = np.arange(len(rows)) + (last + 1 - counts.cumsum())[rows]
    ends, u = np.concatenate([first, last]), points.real
    pad, members = np.concatenate([rows, rows + len(first)]), np.concatenate([members, members])
    gap = abs(u[members] - u[ends][pad])

    gaps = np.full(STRIPS * len(ends), jaw.finger_width / 2)
    np.minimum.at(gaps, strip[members] * len(ends) + pad, gap)
    hollow = gaps.reshape(STRIPS, -1).sum(axis=0) / (STRIPS * jaw.finger_width)

    (touching,) = (gap <= PAD_GIVE * jaw.finger_width).nonzero()
    starts, members = pad[touching].searchsorted(np.arange(len(ends))), members[touching]
    v, normal = points.imag[members], np.add.reduceat(normals[members], starts)
    low, high = np.minimum.reduceat(v, starts), np.maximum.reduceat(v, starts)
    slant = np.arctan2(abs(normal.imag), abs(normal.real))
    return [both.reshape(2, -1) for both in ((low + high) / 2, (high - low) / 2, slant, hollow)]
