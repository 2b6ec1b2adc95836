"""Writing SDF and URDF."""

from xml.etree.ElementTree import Element, tostring

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.geometry import quaternion


def tag(kind: str, /, *children: Element, **values: object) -> Element:
    """An element. A keyword makes a child with that text, or an attribute if it ends in `_`."""
    element = Element(kind)
    for key, value in values.items():
        if key.endswith("_"):
            element.set(key[:-1], _text(value))
        else:
            element.append(leaf(key, value))
    element.extend(children)
    return element


def leaf(kind: str, value: object, **attributes: str) -> Element:
    element = Element(kind, attributes)
    element.text = _text(value)
    return element


def only(parent: Element, path: str) -> Element:
    (found,) = parent.findall(path)
    return found


def pose(matrix: Floats) -> Element:
    return leaf("pose", [*matrix[:3, 3], *quaternion(matrix)], rotation_format="quat_xyzw")


def document(content: Element) -> str:
    """SDF 1.11 is the newest that both Harmonic and Jetty read."""
    return tostring(tag("sdf", content, version_="1.11"), encoding="unicode")


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple | np.ndarray):
        return " ".join(f"{number:.9g}" for number in value)
    return str(value)
