"""Random untaught objects for the benchmark. No shipped model is trained on these."""

import colorsys

import numpy as np

from graspnet_ros.sim.catalogue import BLACK, STEEL, shaft
from graspnet_ros.sim.items import STEEL_DENSITY, Colour, Item, Part, ball, disc, rod, slab

KINDS = ("pen", "block", "eraser", "ball", "bolt", "cap", "key", "dowel", "driver")


def _colour(rng: np.random.Generator) -> Colour:
    return colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.1, 0.95), rng.uniform(0.25, 0.95))


def _parts(kind: str, rng: np.random.Generator) -> list[Part]:
    def mm(low: float, high: float) -> float:
        return rng.uniform(low, high) / 1000

    main, trim = _colour(rng), _colour(rng)
    match kind:
        case "pen":
            length, thick = mm(90, 140), mm(9, 17)
            return [rod(0, length, thick, main), rod(0, length / 3, thick + 4e-4, trim, 0.5, 0)]
        case "block":
            side = mm(16, 40)
            return [slab(0, side * rng.uniform(1, 1.8), side, side * rng.uniform(0.5, 1), main)]
        case "eraser":
            length, wide, high = mm(35, 60), mm(16, 24), mm(8, 12)
            sleeve = slab(0, length * 0.6, wide + 4e-4, high + 4e-4, trim, 0.1, 0)
            return [slab(0, length, wide, high, main, 0.1), sleeve]
        case "ball":
            return [ball((0, 0, 0), mm(18, 38), main, 0.7)]
        case "bolt":
            thick = mm(6, 10)
            head = slab(-thick, 0, 1.7 * thick, 1.1 * thick, STEEL, 0.8, STEEL_DENSITY)
            return [head, rod(0, mm(30, 60), 1.1 * thick, STEEL, 0.8, STEEL_DENSITY)]
        case "cap":
            wide, high = mm(24, 42), mm(8, 18)
            return [disc(0, high, wide, main), disc(high, high + 2e-4, wide * 0.6, trim, 0.3, 0)]
        case "key":
            length = mm(35, 55)
            plug = slab(length, length + 0.012, 0.012, 0.0045, STEEL, 0.8)
            return [slab(0, length, mm(16, 21), mm(7, 10), main), plug]
        case "dowel":
            return [rod(0, mm(40, 70), mm(11, 22), main, 0.5)]
    # A screwdriver that is none of the four: orange, violet or pink, in any of their sizes.
    hue = rng.choice([0.075, 0.76, 0.87])
    length, thick = mm(55, 90), mm(16, 27)
    handle = rod(-length, 0, thick, colorsys.hsv_to_rgb(hue, 0.9, 0.85), 0.4, shape="capsule")
    band = rod(-0.6 * length, -0.4 * length, thick + 6e-4, BLACK, 0.2, 0)
    return [handle, band, shaft(mm(35, 65), mm(3.5, 4.5))]


def stranger(rng: np.random.Generator, number: int) -> Item:
    """A workbench object of a random kind, size and colour. `number` makes its name unique."""
    kind = KINDS[rng.integers(len(KINDS))]
    return Item(f"untaught_{kind}_{number}", tuple(_parts(kind, rng)))
