"""A maker's link, with solids that every library can load and an inertia that can be simulated."""

from copy import deepcopy
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from graspnet_ros.cell.addresses import locate
from graspnet_ros.motion.meshes import simplify

_ESTIMATE = (
    '<inertial><mass value="1"/>'
    '<inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>'
)


def settle_link(link: Element, moves: bool, folder: Path) -> None:
    """Change it in place. A link without collision shapes is as solid as it looks."""
    if link.find("collision") is None:
        for visual in link.findall("visual"):
            link.append(solid := Element("collision"))
            solid.extend(deepcopy(part) for part in visual if part.tag != "material")
    for shape in (*link.findall("visual"), *link.findall("collision")):
        shape.attrib.clear()  # names must be unique in MuJoCo, and predictable in Gazebo
        for mesh in shape.findall("geometry/mesh"):
            mesh.set("filename", f"file://{locate(mesh.attrib['filename'], folder)}")
            if shape.tag == "collision":
                mesh.set("filename", f"file://{simplify(mesh, 'hull')}")
    if not any(map(_possible, link.findall("inertial"))):
        link[:] = [part for part in link if part.tag != "inertial"]
        if moves or link.find("collision") is not None:
            link.append(fromstring(_ESTIMATE))


def _possible(inertial: Element) -> bool:
    """Whether a body can have this mass and these moments."""
    given = {key: text for part in inertial if part.tag != "origin" for key, text in part.items()}
    keys = ("ixx", "ixy", "ixz", "ixy", "iyy", "iyz", "ixz", "iyz", "izz")
    if not given.keys() >= {"value", *keys}:
        return False
    least, middle, most = np.linalg.eigvalsh(np.reshape([float(given[k]) for k in keys], (3, 3)))
    return bool(float(given["value"]) > 1e-6 and least > 1e-12 and least + middle >= most)
