"""A scene: all that a simulator needs beside the cell file."""

from dataclasses import dataclass

import numpy as np

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.cell import Cell
from graspnet_ros.cell.camera import MountedLens
from graspnet_ros.geometry import transform
from graspnet_ros.motion.surroundings import BIN_WALL, bin_box, camera_box, table_box
from graspnet_ros.sim.items import Colour, Item, Part

FRICTION = 0.8
"""Nominal, between an object and anything that it touches."""
FRAME_PERIOD = 1 / 30
TEXTURE_SIDE = 0.6
"""Metres of table that one tile of its texture covers."""


@dataclass(frozen=True, eq=False)
class Placement:
    item: Item
    pose: Floats
    mass_factor: float = 1.0
    friction: float = FRICTION


@dataclass(frozen=True)
class Lighting:
    """One lamp, and light from all around."""

    position: tuple[float, float, float] = (0.8, 0.5, 1.6)
    colour: Colour = (0.45, 0.45, 0.45)
    ambient: float = 0.6
    shadows: bool = False


@dataclass(frozen=True, eq=False)
class Surface:
    """The table top. A texture, if there is one, is multiplied by the colour."""

    colour: Colour = (0.8, 0.78, 0.72)
    shine: float = 0.05
    texture: Image | None = None


@dataclass(frozen=True, eq=False)
class Sheet:
    """A printed page, which MuJoCo alone shows. Its middle is its origin, and z leaves its face."""

    picture: Image
    size: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Scene:
    placements: tuple[Placement, ...]
    surface: Surface
    lighting: Lighting
    earlier_lighting: Lighting
    """The light in which the empty table was photographed."""
    noise: float = 0.0
    """The sensor's standard deviation, in grey levels."""
    camera_error: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Where the camera really is, less where the cell file says."""
    seed: int = 0
    """For the sensor's noise."""
    sheet: Sheet | None = None

    def base_T_camera(self, cell: Cell) -> Floats:
        camera = true_camera(cell)
        return transform(np.add(camera.position, self.camera_error), camera.rpy)

    def add_noise(self, image: Image, rng: np.random.Generator) -> Image:
        if not self.noise:
            return image
        noisy = image + self.noise * rng.standard_normal(image.shape, dtype=np.float32)
        return np.asarray(noisy.round().clip(0, 255), np.uint8)


def true_camera(cell: Cell) -> MountedLens:
    return cell.simulation.camera or cell.camera


def furniture(cell: Cell, surface: Surface) -> dict[str, list[Part]]:
    """The fixed things, by name, in the base frame."""
    table, camera = table_box(cell), camera_box(cell)
    things = {
        "table": [Part("box", tuple(table.size), table.pose, surface.colour, surface.shine)],
        "camera": [Part("box", tuple(camera.size), camera.pose, (0.1, 0.1, 0.12))],
    }
    for name, place in cell.places.items():
        if place.spot:
            continue
        solid = bin_box(cell, name, place)
        things[name] = []
        for axis, side in ((0, -1), (0, 1), (1, -1), (1, 1), (2, -1)):
            normal = np.eye(3)[axis]
            size = np.where(normal, BIN_WALL, solid.size)
            pose = solid.pose @ transform(side * normal * (solid.size - BIN_WALL) / 2)
            things[name].append(Part("box", tuple(size), pose, (0.2, 0.42, 0.62), 0.1))
    return things
