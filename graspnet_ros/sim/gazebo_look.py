"""Materials and lights for Gazebo's Ogre 2 renderer.

A scene gives colours and light as shares of a pixel's value. Ogre works in linear light and encodes
the result as sRGB, so both are converted.
"""

import hashlib
from pathlib import Path
from xml.etree.ElementTree import Element

import cv2
import numpy as np
from numpy.typing import ArrayLike

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.sim.gazebo_xml import tag
from graspnet_ros.sim.items import Colour
from graspnet_ros.sim.world import TEXTURE_SIDE, Lighting, Surface

_AMBIENT = 0.1
"""Linear light from all around. Gazebo cannot change it while running; a fill light adds to it."""
AMBIENT_COLOUR = (*[np.pi * _AMBIENT] * 3, 1)
"""For the world's <scene>: Ogre divides it by pi."""

_GAMMA = 2.2
_FILL = np.array([-0.3, 0.1, -0.95])
_DIFFUSED = 0.76
"""The share of a light that Ogre's rough surfaces give back."""


def linear(colour: ArrayLike) -> Floats:
    """Undo the sRGB encoding."""
    value = np.asarray(colour, float)
    return np.where(value < 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def material(colour: Colour, shine: float, texture: Path | None = None) -> Element:
    """The figures are those that bring the catalogue's pixels near to MuJoCo's."""
    surface = tag("metal", metalness=0.3 * shine**2, roughness=0.55 - 0.22 * shine)
    if texture is not None:
        surface.extend(tag("metal", albedo_map=texture))
    return tag(
        "material", tag("pbr", surface), diffuse=[*linear(colour), 1], specular=[shine] * 3 + [1]
    )


def table_texture(cell: Cell, surface: Surface, folder: Path) -> Path | None:
    """Write the texture, tiled over the whole table top: SDF cannot repeat one."""
    if surface.texture is None:
        return None
    rows, columns = surface.texture.shape[:2]
    height = round(np.ptp(cell.table.y) / TEXTURE_SIDE * rows)
    width = round(np.ptp(cell.table.x) / TEXTURE_SIDE * columns)
    tiled = surface.texture[np.arange(height) % rows][:, np.arange(width) % columns]
    # Ogre remembers a texture by its file's name.
    path = folder.resolve() / f"table_{hashlib.sha256(tiled.tobytes()).hexdigest()[:16]}.png"
    cv2.imwrite(str(path), tiled[..., ::-1])
    return path


def lights(cell: Cell, lighting: Lighting) -> list[Element]:
    """A fill and a lamp that give the table the scene's brightness, in shadow and out of it.

    Both are directional. With a calibrated projection, Ogre shows other lights only in patches.
    """
    middle = np.r_[np.mean(cell.work_area.corners, axis=0), cell.table.height]
    aim = np.subtract(middle, lighting.position)
    aim /= np.linalg.norm(aim)
    slant = max(-aim[2], 0.1)
    shaded = max(lighting.ambient**_GAMMA, _AMBIENT)
    lit = (lighting.ambient + slant * np.array(lighting.colour)) ** _GAMMA
    return [
        _light("fill", np.full(3, (shaded - _AMBIENT) / -_FILL[2]), _FILL, 0, False),
        _light("lamp", (lit - shaded).clip(0) / slant, aim, 1, lighting.shadows),
    ]


def _light(name: str, power: Floats, direction: Floats, gloss: float, shadows: bool) -> Element:
    peak = max(power.max(), 1e-6)  # a colour may not exceed 1
    return tag(
        "light",
        name_=name,
        type_="directional",
        intensity=peak / _DIFFUSED,
        diffuse=[*power / peak, 1],
        specular=[*gloss * power / peak, 1],
        direction=direction,
        cast_shadows=shadows,
        visualize=False,
    )
