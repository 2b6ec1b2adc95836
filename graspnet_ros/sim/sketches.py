"""Random objects, drawn flat: thousands of them, to learn what tells any two apart."""

import colorsys
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from graspnet_ros.arrays import Floats, Image, Mask
from graspnet_ros.sim.outline_errors import MARGIN, ripple

_TURN = np.linspace(0, 2 * np.pi, 40, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


@dataclass(frozen=True, eq=False)
class Sketch:
    """Each seed fixes one side of the object, so a relative can differ in just that one."""

    form: int
    marks: int
    palette: Floats
    """3 x RGB, from 0 to 1."""
    aspect: float
    """Length over width."""

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Sketch":
        aspect = rng.choice([1, rng.uniform(1, 2.5), np.exp(rng.uniform(0.7, 2.5))], p=_ASPECTS)
        form, marks = rng.integers(2**32, size=2).tolist()
        return cls(form, marks, np.array([_colour(rng) for _ in range(3)]), float(aspect))

    def relative(self, rng: np.random.Generator) -> "Sketch":
        other, way = Sketch.random(rng), rng.random()
        if way < 0.45:
            palette, which = self.palette.copy(), rng.choice([0, 0, 1, 2])
            hue, *rest = colorsys.rgb_to_hsv(*palette[which])
            turned = colorsys.hsv_to_rgb((hue + rng.uniform(0.05, 0.2) * _sign(rng)) % 1, *rest)
            palette[which] = turned if rng.random() < 0.5 else other.palette[0]
            return replace(self, palette=palette)
        if way < 0.55:
            return replace(self, marks=other.marks)
        if way < 0.65:
            return replace(self, aspect=max(1, self.aspect * rng.uniform(1.3, 1.8) ** _sign(rng)))
        return replace(self, form=other.form, marks=other.marks)

    def draw(self, area: float, roll: float) -> tuple[Image, Mask]:
        """Its paint and its mask, in a box of `area` pixels. `roll` moves stripes, by a period."""
        box = np.sqrt([area * self.aspect, area / self.aspect])
        shape = tuple(box[::-1].astype(int) + 2 * MARGIN + 1)
        paint, mask = np.zeros((*shape, 3), np.uint8), np.zeros(shape, np.uint8)
        parts = list(_parts(np.random.default_rng(self.form), self.aspect))
        corners = np.vstack([points for points, _ in parts])
        low, extent = corners.min(0), np.ptp(corners, axis=0)

        def fill(canvas: Image, points: Floats, colour: Floats) -> None:
            cv2.fillPoly(
                canvas, [(points * box + MARGIN).round().astype(np.int32)], colour.tolist()
            )

        for points, ink in parts:
            fill(paint, (points - low) / extent, 255 * self.palette[ink])
            fill(mask, (points - low) / extent, np.ones(1))
        rng = np.random.default_rng(self.marks)
        for points in _marks(rng, self.aspect, roll):
            fill(paint, points, 255 * self.palette[rng.integers(1, 3)])
        if rng.random() < 0.2:  # print, or the grain of something that grew
            blots = ripple(shape, rng.uniform(0.05, 0.4) * box[1] + 1.5, rng) - rng.uniform(0, 1)
            cover = (blots * rng.choice([0.4, 5])).clip(0, 1)[..., None]
            paint = (paint + cover * (255 * self.palette[2] - paint)).astype(np.uint8)
        return paint, mask


_ASPECTS = (0.17, 0.23, 0.6)


def _sign(rng: np.random.Generator) -> int:
    return 1 if rng.random() < 0.5 else -1


def _colour(rng: np.random.Generator) -> tuple[float, float, float]:
    """Black, steel and white are as common as all other colours together."""
    if rng.random() < 0.45:
        value = rng.choice([rng.uniform(0.04, 0.2), rng.uniform(0.45, 0.95)], p=(0.4, 0.6))
        return colorsys.hsv_to_rgb(rng.random(), rng.uniform(0, 0.1), value)
    return colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.15, 1), rng.uniform(0.25, 1))


def _bar(x0: float, x1: float, y: float, width: float, corner: float = 0.05) -> Floats:
    """A rectangle; with `corner` 1, an ellipse."""
    unit = np.sign(_CIRCLE.round(6)) * np.abs(_CIRCLE) ** corner
    return np.asarray(unit * (x1 - x0, width) / 2 + ((x0 + x1) / 2, y))


def _parts(rng: np.random.Generator, aspect: float) -> Iterator[tuple[Floats, int]]:
    """Polygons with their places in the palette: a plain solid, a lump, a spindle or a tool."""
    way = rng.random() + 0.3 * (aspect > 2.5) - 0.15 * (aspect < 1.3)
    if way < 0.45:
        yield _bar(0, 1, 0, 1, rng.choice([0.05, 0.3, 1], p=(0.4, 0.2, 0.4))), 0
        return
    if way < 0.6:
        waves = [rng.normal(0, 0.12) * np.cos(n * _TURN + rng.uniform(0, 7)) for n in range(2, 6)]
        lump = _CIRCLE * np.exp(np.sum(waves, 0) * rng.uniform(0.2, 1.5))[:, None]
        yield lump + np.outer(lump[:, 0] ** 2, (0, rng.normal(0, 0.5))), 0
        return
    count, plain, tool = int(rng.integers(2, 5)), rng.random() < 0.3, way > 0.9 or aspect < 2
    cuts = np.r_[0, rng.dirichlet(np.full(count, 2.0)).cumsum()]
    for index in range(count):
        ink = 0 if plain else index % 3
        width = rng.uniform(0.15, 0.55 if tool else 1) if index else rng.uniform(0.5, 1)
        part = _bar(cuts[index] - 0.03, cuts[index + 1] + 0.03, 0, width, rng.uniform(0.05, 0.6))
        along = (part[:, 0] - cuts[index]) / (cuts[index + 1] - cuts[index])
        part[:, 1] *= 1 + rng.normal(0, 0.3) * (along - 0.5)
        end = {0: 1 - along, count - 1: along}.get(index) if tool else None
        if end is not None and rng.random() < 0.4:  # two handles, or two jaws
            spread = rng.uniform(0.2, 0.6) * np.sin(end.clip(0, 1) * rng.uniform(1, 2.5))
            yield np.column_stack([part[:, 0], part[:, 1] * 0.4 + spread]), ink
            part[:, 1] = part[:, 1] * 0.4 - spread
        elif end is not None and rng.random() < 0.4:  # a head across it
            at = float(index > 0)
            head = _bar(at - rng.uniform(0.03, 0.1), at + 0.05, rng.normal(0, 0.15), 1.3, 0.5)
            head[:, 0] += rng.normal(0, 0.15) * head[:, 1] ** 2
            yield head, 0 if plain else int(rng.integers(3))
        yield part, ink


def _marks(rng: np.random.Generator, aspect: float, roll: float) -> Iterator[Floats]:
    """Bands, stripes, rings and spots, on an object that fills the unit square."""
    for _ in range(rng.choice([0, 0, 1, 1, 2, 3])):
        x, y, size, way = *rng.random(2), rng.uniform(0.05, 0.5), rng.random()
        if way < 0.4 and aspect < 1.3:
            yield _bar(0.45 - 0.7 * size, 0.55 + 0.7 * size, 0.5, 0.1 + 1.4 * size, 1)
        elif way < 0.45:
            yield _bar(x - size / 2, x + size / 2, 0.5, 2)
        elif way < 0.65:
            for stripe in np.arange(-1, 1, rng.choice([0.4, 1.0])):
                across = 0.5 + 0.6 * np.sin(1.5 * (stripe + (roll if aspect > 2 else y)))
                yield _bar(x - size / 2, x + size / 2, across, 0.12)
        else:
            yield _bar(x - size / aspect, x + size / aspect, 0.2 + 0.6 * y, size, rng.random())
