"""Objects, described once for every simulator, as unions of convex solids."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.geometry import apply, corners, transform

Colour = tuple[float, float, float]
Shape = Literal["box", "cylinder", "capsule", "sphere", "mesh"]

STEEL_DENSITY = 7800.0
PLASTIC_DENSITY = 1200.0


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles to be seen; or, without `faces`, the unseen convex hull of the vertices."""

    vertices: Floats
    faces: NDArray[np.intp] | None = None
    uv: Floats | None = None
    """Each vertex's place in the texture, as shares of it from the top left."""
    texture: Image | None = None


@dataclass(frozen=True, eq=False)
class Part:
    """A solid that fills a box of side lengths `size`; a cylinder or capsule runs along its z."""

    shape: Shape
    size: tuple[float, float, float]
    pose: Floats
    colour: Colour
    shine: float = 0.3
    density: float = PLASTIC_DENSITY
    """Zero makes it paint: seen, but without mass or contact."""
    mesh: Mesh | None = None

    @cached_property
    def points(self) -> Floats:
        """Points whose convex hull is the solid, to 0.1 mm, in the frame of `pose`."""
        if self.mesh is not None:
            return apply(self.pose, self.mesh.vertices)
        if self.shape == "box":
            return apply(self.pose, corners(self.size))
        radius, half = self.size[0] / 2, self.size[2] / 2
        around = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        up = np.zeros(1) if self.shape == "cylinder" else np.linspace(0, np.pi / 2, 9)
        straight = half if self.shape == "cylinder" else half - radius
        rings = radius * np.cos(up)[:, None] * np.exp(1j * around)
        z = np.broadcast_to(straight + radius * np.sin(up)[:, None], rings.shape)
        top = np.stack([rings.real, rings.imag, z], -1).reshape(-1, 3)
        return apply(self.pose, np.vstack([top, -top]))


@dataclass(frozen=True, eq=False)
class Item:
    """An object as it lies on the table, with z up."""

    name: str
    parts: tuple[Part, ...]
    rolls: bool = False
    """Whether it rests equally well at any turn about its x axis."""
    mass: float | None = None
    """If given, it stands for the parts' densities, and the centre of mass is the origin."""
    inertia: Floats | None = None
    """3 x 3, of that mass."""

    @cached_property
    def points(self) -> Floats:
        return np.vstack([part.points for part in self.parts if part.density])

    @property
    def height(self) -> float:
        return float(np.ptp(self.points[:, 2]))


def rod(
    x0: float,
    x1: float,
    diameter: float,
    colour: Colour,
    shine: float = 0.3,
    density: float = PLASTIC_DENSITY,
    shape: Shape = "cylinder",
) -> Part:
    """A round part along the x axis, from `x0` to `x1`."""
    pose = transform(((x0 + x1) / 2, 0, 0), (0, np.pi / 2, 0))
    return Part(shape, (diameter, diameter, x1 - x0), pose, colour, shine, density)


def disc(
    z0: float,
    z1: float,
    diameter: float,
    colour: Colour,
    shine: float = 0.3,
    density: float = PLASTIC_DENSITY,
    at: tuple[float, float] = (0, 0),
) -> Part:
    """An upright cylinder from `z0` to `z1`."""
    pose = transform((*at, (z0 + z1) / 2))
    return Part("cylinder", (diameter, diameter, z1 - z0), pose, colour, shine, density)


def slab(
    x0: float,
    x1: float,
    width: float,
    height: float,
    colour: Colour,
    shine: float = 0.3,
    density: float = PLASTIC_DENSITY,
    roll: float = 0.0,
) -> Part:
    """A box along the x axis, from `x0` to `x1`, turned about that axis by `roll`."""
    pose = transform(((x0 + x1) / 2, 0, 0), (roll, 0, 0))
    return Part("box", (x1 - x0, width, height), pose, colour, shine, density)


def ball(
    center: tuple[float, float, float],
    diameter: float,
    colour: Colour,
    shine: float = 0.3,
    density: float = PLASTIC_DENSITY,
) -> Part:
    return Part("sphere", (diameter,) * 3, transform(center), colour, shine, density)


def meshed(mesh: Mesh, pose: Floats, colour: Colour = (1, 1, 1)) -> Part:
    """A hull is solid, and triangles are paint."""
    size = tuple(np.ptp(mesh.vertices, axis=0))
    return Part("mesh", size, pose, colour, 0.15, PLASTIC_DENSITY * (mesh.faces is None), mesh)
