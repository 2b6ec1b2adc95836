"""The six objects that the shipped recognizer knows."""

import numpy as np

from graspnet_ros.sim.items import STEEL_DENSITY, Colour, Item, Part, ball, disc, rod, slab

STEEL: Colour = (0.62, 0.63, 0.66)
BLACK: Colour = (0.06, 0.06, 0.07)
RED: Colour = (0.8, 0.08, 0.07)
YELLOW: Colour = (0.95, 0.75, 0.05)
BLUE: Colour = (0.08, 0.25, 0.8)
GREEN: Colour = (0.08, 0.55, 0.2)
COPPER: Colour = (0.78, 0.43, 0.18)


def shaft(length: float, diameter: float) -> Part:
    """A screwdriver's steel shaft. Its handle ends at x = 0."""
    return rod(-0.002, length, diameter, STEEL, 0.9, STEEL_DENSITY)


def flutes(x0: float, x1: float, diameter: float, colour: Colour) -> list[Part]:
    """Six stripes painted along a handle."""
    turns = np.arange(3) * np.pi / 3
    return [slab(x0, x1, diameter / 7, diameter + 2e-4, colour, 0.2, 0, turn) for turn in turns]


CATALOGUE = (
    Item(
        "red_screwdriver",
        (
            rod(-0.088, -0.004, 0.025, RED, 0.4, shape="capsule"),
            rod(-0.066, -0.034, 0.0256, BLACK, 0.2, 0),
            rod(-0.012, 0, 0.016, BLACK),
            shaft(0.075, 0.005),
        ),
        rolls=True,
    ),
    Item(
        "yellow_screwdriver",
        (
            rod(-0.076, -0.008, 0.021, YELLOW, 0.5),
            *flutes(-0.07, -0.02, 0.021, BLACK),
            rod(-0.008, 0, 0.014, YELLOW, 0.5),
            shaft(0.066, 0.0045),
            slab(0.064, 0.076, 0.006, 0.0015, STEEL, 0.9, STEEL_DENSITY),
        ),
        rolls=True,
    ),
    Item(
        "blue_screwdriver",
        (
            rod(-0.056, -0.002, 0.028, BLUE, 0.5, shape="capsule"),
            rod(-0.033, -0.026, 0.0286, (0.85, 0.85, 0.85), 0.3, 0),
            rod(-0.01, 0, 0.018, BLUE, 0.5),
            shaft(0.036, 0.006),
        ),
        rolls=True,
    ),
    Item(
        "green_screwdriver",
        (
            rod(-0.066, 0, 0.014, GREEN, 0.4),
            rod(-0.076, -0.066, 0.012, BLACK),
            *flutes(-0.03, -0.006, 0.014, (0.04, 0.3, 0.1)),
            shaft(0.048, 0.0035),
        ),
        rolls=True,
    ),
    Item(
        "ball_caster",
        (
            disc(0, 0.005, 0.033, (0.55, 0.56, 0.52), 0.7, STEEL_DENSITY),
            disc(0.005, 0.015, 0.027, STEEL, 0.7, STEEL_DENSITY / 3),
            disc(0.015, 0.0153, 0.019, BLACK, 0.1, 0),
            ball((0, 0, 0.014), 0.016, (0.78, 0.78, 0.8), 1.0, STEEL_DENSITY),
            *(disc(0.005, 0.0053, 0.0026, BLACK, 0, 0, (x, 0)) for x in (-0.015, 0.015)),
        ),
    ),
    Item(
        "battery",
        (
            rod(-0.0245, 0.0245, 0.0143, BLACK, 0.6, 2900),
            rod(0.007, 0.0246, 0.0146, COPPER, 0.7, 0),
            rod(0.0245, 0.026, 0.005, STEEL, 0.9, 2900),
            slab(-0.02, 0.002, 0.002, 0.0145, (0.85, 0.85, 0.85), 0.2, 0),
        ),
        rolls=True,
    ),
)
