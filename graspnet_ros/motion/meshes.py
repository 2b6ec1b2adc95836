"""A URDF's meshes as small STL files in metres, made once and kept.

The libraries disagree about a maker's files: Coal ignores a DAE's unit, and MuJoCo reads no DAE.
"""

import hashlib
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import Element

import numpy as np

from graspnet_ros.files import write_whole
from graspnet_ros.resources import users_own

LONGEST = 5.0
"""Metres across a link: more is a mesh in millimetres."""
SKETCH_GRID = 0.005


def simplify(mesh: Element, kind: Literal["hull", "sketch"]) -> Path:
    """The convex hull of a `<mesh>`, or a likeness that is quick to draw. Takes over its scale."""
    source, scale = Path(mesh.attrib["filename"].removeprefix("file://")), mesh.get("scale", "1")
    mesh.attrib.pop("scale", None)
    status = source.stat()
    key = f"{source} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {scale}"
    kept = users_own("mesh_cache") / f"{kind}1-{hashlib.sha256(key.encode()).hexdigest()[:24]}.stl"
    if not kept.is_file():
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_whole(kept, _convert(source, [float(factor) for factor in scale.split()], kind))
    return kept


@np.errstate(all="ignore")  # a flat part has no centre of mass, which nothing here needs
def _convert(source: Path, scale: list[float], kind: str) -> bytes:
    import trimesh  # slow to import, and needed once a mesh
    from trimesh.exchange.stl import export_stl

    try:
        shape = trimesh.load_mesh(source, skip_materials=True)
        if shape.units:
            shape.convert_units("meters")
        shape.apply_scale(np.broadcast_to(scale, 3))
        hull = shape.convex_hull
    except Exception as error:  # each format's reader has errors of its own
        raise ValueError(f"{source} is not an STL, DAE or OBJ mesh ({error})") from None
    if (size := hull.extents.max()) > LONGEST:
        raise ValueError(f'{source} is {size:.0f} m across: give it scale="0.001 0.001 0.001"')
    if kind == "sketch":
        cells = np.round(shape.vertices / SKETCH_GRID)
        _, first, merged = np.unique(cells, axis=0, return_index=True, return_inverse=True)
        shape = trimesh.Trimesh(shape.vertices[first], merged.ravel()[shape.faces], validate=True)
    return export_stl(shape if kind == "sketch" and len(shape.faces) > 12 else hull)
