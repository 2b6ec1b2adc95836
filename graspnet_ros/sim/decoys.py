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
    model = taught[int(rng.integers(len(taught)))]
    own = [part.colour for part in model.parts]
    palette = [own[rng.integers(len(own))] if rng.random() < 0.6 else _colour(rng) for _ in "abc"]
    if rng.random() < 0.5:
        palette[0] = own[0]
    palette = [_near(rng, colour) if rng.random() < 0.5 else colour for colour in palette]
    if (way := rng.random()) < 0.2:
        return Item("", (_repainted if way < 0.15 else _plain)(rng, model), model.rolls)
    if way < 0.38 and model.rolls:
        return Item("", _marked_anew(rng, model, palette), rolls=True)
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


def _near(rng: np.random.Generator, colour: Colour) -> Colour:
    hue, *rest = np.add(colorsys.rgb_to_hsv(*colour), rng.normal(0, [0.06, 0.12, 0.12]))
    return colorsys.hsv_to_rgb(hue % 1, *np.clip(rest, 0.02, 1))


def _unlike(rng: np.random.Generator, colour: Colour) -> Colour:
    """A colour that no exposure or gamma makes of `colour`."""
    looks = np.vstack([np.outer(np.linspace(0.55, 1.6, 8), colour) ** g for g in (0.7, 1, 1.3)])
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


def _marked_anew(
    rng: np.random.Generator, item: Item, palette: Sequence[Colour]
) -> tuple[Part, ...]:
    """The same solids in a similar colour, with other bands and stripes."""
    body, *rest = (part for part in item.parts if part.density)
    start, end = body.points[:, 0].min(), body.points[:, 0].max()
    marks = _markings(rng, palette, start, end, body.size[0])
    return replace(body, colour=_near(rng, body.colour)), *rest, *marks


def _markings(
    rng: np.random.Generator, palette: Sequence[Colour], x0: float, x1: float, width: float
) -> list[Part]:
    """Paint for a body along the x axis: a few bands, and perhaps stripes."""
    parts, length = [], x1 - x0
    for band in range(rng.choice([0, 1, 1, 1, 2, 3])):
        start = x0 + length * rng.uniform(-0.2, 0.9)
        end = np.clip(start + length * rng.uniform(0.05, 0.5), x0 + 0.002, x1)
        diameter = width + 3e-4 * (band + 1)
        parts.append(rod(max(start, x0), end, diameter, palette[1 + band % 2], rng.random(), 0))
    if rng.random() < 0.2:
        start, end = x0 + length * rng.uniform([0, 0.6], [0.4, 1])
        stripe = width * rng.uniform(0.1, 0.4)
        for roll in np.linspace(0, np.pi, rng.integers(1, 3), endpoint=False):
            parts.append(slab(start, end, stripe, width + 4e-4, palette[2], 0.2, 0, roll))
    return parts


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
    return *parts, *_markings(rng, palette, 0, body, width)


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
