"""Items and furniture as SDF models."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from graspnet_ros.cell import Cell
from graspnet_ros.geometry import transform
from graspnet_ros.sim.gazebo_look import material, table_texture
from graspnet_ros.sim.gazebo_xml import leaf, pose, tag
from graspnet_ros.sim.items import Part
from graspnet_ros.sim.world import Placement, Scene, furniture

GRIPPY = 2.0
"""The friction of all but items. A contact takes the lesser of two, so the item's rules."""


def item_model(placed: Placement) -> Element:
    parts = placed.item.parts
    link = tag(
        "link",
        tag("inertial", auto_=True),
        *_visuals(parts),
        *_collisions(parts, placed.friction, placed.mass_factor),
        name_="link",
    )
    return tag("model", pose(placed.pose), link, name_=placed.item.name)


def furniture_models(cell: Cell, scene: Scene, folder: Path) -> list[Element]:
    """The table's texture, if it has one, is written to `folder`."""
    models = []
    for name, parts in furniture(cell, scene.surface).items():
        link = tag("link", *_collisions(parts, GRIPPY), name_="link")
        if name == "table":
            link.extend(_table_visuals(parts[0], table_texture(cell, scene.surface, folder)))
        elif name != "camera":  # its housing would cast a shadow on the work
            link.extend(_visuals(parts))
        models.append(tag("model", link, name_=name, static=True))
    return models


def _table_visuals(table: Part, texture: Path | None) -> list[Element]:
    plane = tag("geometry", tag("plane", normal=(0, 0, 1), size=table.size[:2]))
    top = pose(table.pose @ transform((0, 0, table.size[2] / 2)))
    (slab,) = _visuals([replace(table, pose=table.pose @ transform((0, 0, -0.002)))])
    slab.append(leaf("cast_shadows", False))
    look = material(table.colour, table.shine, texture)
    return [slab, tag("visual", top, plane, look, name_="top", cast_shadows=False)]


def _geometry(part: Part) -> Element:
    radius, length = part.size[0] / 2, part.size[2]
    shapes: dict[str, dict[str, object]] = {
        "box": {"size": part.size},
        "sphere": {"radius": radius},
        "cylinder": {"radius": radius, "length": length},
        "capsule": {"radius": radius, "length": np.maximum(length - 2 * radius, 1e-6)},
    }
    return tag("geometry", tag(part.shape, **shapes[part.shape]))


def _visuals(parts: Iterable[Part]) -> list[Element]:
    return [
        tag("visual", pose(p.pose), _geometry(p), material(p.colour, p.shine), name_=f"visual{n}")
        for n, p in enumerate(parts)
    ]


def _collisions(parts: Iterable[Part], friction: float, mass_factor: float = 1) -> list[Element]:
    return [
        tag(
            "collision",
            pose(part.pose),
            _geometry(part),
            tag("surface", tag("friction", tag("ode", mu=friction, mu2=friction))),
            name_=f"collision{number}",
            density=part.density * mass_factor,
        )
        for number, part in enumerate(solid for part in parts for solid in _solids(part))
    ]


def _solids(part: Part) -> Iterator[Part]:
    """A capsule touches a plane at one point, and would tip: balls in its ends give it feet."""
    if part.density:
        yield part
        if part.shape == "capsule":
            diameter, _, length = part.size
            for side in (-1, 1):
                end = part.pose @ transform((0, 0, side * (length - diameter) / 2))
                yield Part("sphere", (diameter,) * 3, end, part.colour, density=1e-3)
