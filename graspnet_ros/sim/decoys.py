"""Random objects that the recognizer is taught to refuse.

They share no recipe with the benchmark's untaught objects, which no training ever sees.
"""

import colorsys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graspnet_ros.geometry import transform
from graspnet_ros.sim.items import Colour, Item, Part, ball, disc, rod, slab


def decoy(rng: np.random.Generator, taught: Sequence[Item]) -> Item:
    """Nameless: a taught object with one thing clearly changed, or an invention in its colours."""
    model = taught[rng.integers(len(taught))]
    if rng.random() < 0.35:
        change = (_repainted, _repainted, _plain, _stretched)[rng.integers(4)]
        return Item("", change(rng, model), model.rolls)
    own = [part.colour for part in model.parts]
    palette = [own[rng.integers(len(own))] if rng.random() < 0.6 else _colour(rng) for _ in "abc"]
    if rng.random() < 0.4:
        palette[0] = own[0]
    length, width = np.ptp(model.points, axis=0)[:2] * np.exp(
        rng.normal(0, rng.choice([0.1, 0.4]), 2)
    )
    length, width = min(length, 0.2), float(np.clip(width, 0.005, 0.05))
    if rng.random() < 0.15:
        return Item("", _heap(rng, palette, length))
    if model.rolls:
        return Item("", _spindle(rng, palette, max(length, 1.5 * width), width), rolls=True)
    return Item("", _turret(rng, palette, width))


def _colour(rng: np.random.Generator) -> Colour:
    saturation = rng.uniform(0, 0.12) if rng.random() < 0.3 else rng.uniform(0.25, 1)
    return colorsys.hsv_to_rgb(rng.random(), saturation, rng.uniform(0.05, 1))


def _unlike(rng: np.random.Generator, colour: Colour) -> Colour:
    """A colour that no exposure or gamma makes of `colour`."""
    looks = np.vstack([np.outer(np.linspace(0.55, 1.6, 8), colour) ** g for g in (0.45, 0.7, 1)])
    while True:
        candidate = _colour(rng)
        if np.linalg.norm(looks.clip(0, 1) - candidate, axis=1).min() > 0.2:
            return candidate


def _main_colours(item: Item) -> list[Colour]:
    """Those that cover a good share of it, the commonest first."""
    areas: Counter[Colour] = Counter()
    for part in item.parts:
        areas[part.colour] += np.ptp(part.points[:, :2], axis=0).prod()
    return [colour for colour, area in areas.most_common() if area > 0.2 * areas.total()]


def _repainted(rng: np.random.Generator, item: Item) -> tuple[Part, ...]:
    colours = _main_colours(item)
    first = colours[rng.integers(len(colours))]
    paints = {old: _unlike(rng, old) for old in colours if old == first or rng.random() < 0.3}
    return tuple(replace(part, colour=paints.get(part.colour, part.colour)) for part in item.parts)


def _plain(rng: np.random.Generator, item: Item) -> tuple[Part, ...]:
    """Without its markings: all of one colour, but for bare metal."""
    colours = _main_colours(item)
    colour = colours[rng.integers(len(colours))]
    solids = (part for part in item.parts if part.density)
    return tuple(part if part.shine > 0.8 else replace(part, colour=colour) for part in solids)


def _stretched(rng: np.random.Generator, item: Item) -> tuple[Part, ...]:
    along = rng.uniform(0.5, 0.78) if rng.random() < 0.5 else rng.uniform(1.27, 1.5)
    across = along ** rng.uniform(0, 1) if item.rolls else along
    factors = np.array([along, across, across])
    parts = []
    for part in item.parts:
        pose = part.pose.copy()
        pose[:3, 3] *= factors
        size = part.size * np.linalg.norm(factors[:, None] * pose[:3, :3], axis=0)
        if part.shape == "capsule":
            size[2] = max(size[2], 1.01 * size[0])
        parts.append(replace(part, size=tuple(size), pose=pose))
    return tuple(parts)


def _spindle(
    rng: np.random.Generator, palette: Sequence[Colour], length: float, width: float
) -> tuple[Part, ...]:
    """Something long: a round or square body, perhaps with bands, stripes and a thin end."""
    body = length * (rng.uniform(0.4, 0.95) if rng.random() < 0.6 else 1)
    shine, form = rng.random(), rng.random()
    if form < 0.15:
        parts = [slab(0, body, width, width * rng.uniform(0.3, 1), palette[0], shine)]
    else:
        rounded = form < 0.5 and body > 1.1 * width
        parts = [rod(0, body, width, palette[0], shine, shape="capsule" if rounded else "cylinder")]
    if body < length and rng.random() < 0.8:
        tip = (0.6, 0.6, 0.63) if rng.random() < 0.7 else palette[2]
        parts.append(rod(body / 2, length, width * rng.uniform(0.15, 0.5), tip, 0.9))
    for band in range(rng.choice([0, 0, 1, 1, 2, 3])):
        start = body * rng.choice([0, rng.uniform(0, 0.9)])
        end = min(body, start + body * rng.uniform(0.05, 0.5))
        diameter = width + 3e-4 * (band + 1)
        parts.append(rod(start, end, diameter, palette[1 + band % 2], rng.random(), 0))
    if rng.random() < 0.15:
        start, end = body * rng.uniform(0, 0.4), body * rng.uniform(0.6, 1)
        stripe = width * rng.uniform(0.1, 0.5)
        parts.append(slab(start, end, stripe, width + 4e-4, palette[2], shine, 0))
    return tuple(parts)


def _turret(rng: np.random.Generator, palette: Sequence[Colour], width: float) -> tuple[Part, ...]:
    """Something compact: a ball, or a disc or plate, perhaps with a boss or a hole."""
    height, shine, form = rng.uniform(0.002, 0.025), rng.random(), rng.random()
    if form < 0.15:
        return (ball((0, 0, 0), width, palette[0], shine),)
    base = (
        slab(-width / 2, width / 2, width * rng.uniform(0.7, 1), 2 * height, palette[0], shine)
        if form < 0.3
        else disc(0, height, width, palette[0], shine)
    )
    if rng.random() < 0.25:
        return (base,)
    top = height + rng.choice([3e-4, 0.005])
    colour = palette[1] if rng.random() < 0.6 else (0.05, 0.05, 0.05)
    return base, disc(0, top, width * rng.uniform(0.15, 0.85), colour, rng.random())


def _heap(rng: np.random.Generator, palette: Sequence[Colour], length: float) -> tuple[Part, ...]:
    """Bars and lumps that cross at any angle."""
    parts = []
    for index in range(rng.integers(2, 6)):
        reach, width = length * rng.uniform(0.15, 0.45), rng.uniform(0.003, 0.022)
        colour, shine = palette[index % 3], rng.random()
        part = (
            rod(-reach, reach, width, colour, shine),
            slab(-reach, reach, width, rng.uniform(0.003, 0.02), colour, shine),
            ball((0, 0, 0), 1.3 * width, colour, shine),
        )[rng.integers(3)]
        shift = (length * rng.uniform(-0.2, 0.2), rng.normal(0, 0.003), 0)
        parts.append(replace(part, pose=transform(shift, (0, 0, rng.normal(0, 0.5))) @ part.pose))
    return tuple(parts)
