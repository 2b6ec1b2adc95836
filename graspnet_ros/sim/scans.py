"""Scanned objects: a folder or zip archive of OBJ meshes, in metres and with z up."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, cast

import numpy as np
import trimesh
from tqdm import tqdm

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import transform
from graspnet_ros.learning.archive import Archive
from graspnet_ros.learning.label_table import read_rows, tidy
from graspnet_ros.sim.hulls import convex_pieces
from graspnet_ros.sim.items import Item, Mesh, Part, meshed
from graspnet_ros.sim.mujoco_parts import resting_pose
from graspnet_ros.sim.obj_files import read_obj

MASSES = "objects.csv"
DENSITY = 600.0
"""In kg/m^3, of the objects of a folder that has no table of masses."""
SIZES = (0.003, 1.0)
"""An object's longest side must lie between these, or its unit is not the metre."""
_TEXELS = 512


def load_scans(path: Path) -> list[Item]:
    """Each object as it comes to rest, with its centre of mass at the origin."""
    archive = Archive(path)
    files = [file for file in archive.files if file.suffix.lower() == ".obj"]
    if not files:
        raise GraspnetError(f"{path} holds no .obj meshes")
    names = [_name(file, files) for file in files]
    if twice := [name for name in names if names.count(name) > 1]:
        raise GraspnetError(f"{path} has several meshes named {twice[0]}: keep one to a folder")
    masses = _masses(path if path.is_dir() else path.parent, names)
    todo = tqdm(list(zip(names, files, masses, strict=True)), "meshes", disable=None, leave=False)
    return [scanned(name, read_obj(archive, file), mass) for name, file, mass in todo]


def _name(file: PurePosixPath, files: Sequence[PurePosixPath]) -> str:
    """That of the outermost folder that holds no other mesh; else the file's own."""
    others = {folder for other in files if other != file for folder in other.parents}
    own = [folder.name for folder in file.parents if folder.name and folder not in others]
    return tidy(own[-1] if own else file.stem)


def _masses(folder: Path, names: Sequence[str]) -> Sequence[float | None]:
    table = next((file for file in folder.iterdir() if file.name.lower() == MASSES), None)
    if table is None:
        return [None] * len(names)
    rows = [[cell.casefold() for cell in row] for row in read_rows(table)]
    top = next((row for row in rows if {"name", "mass_kg"} <= set(row)), None)
    if top is None:
        raise GraspnetError(f"{table} needs the columns `name` and `mass_kg`")
    cells = [dict(zip(top, row, strict=False)) for row in rows]
    masses = []
    for name in names:
        given = {row.get("mass_kg", "") for row in cells if row.get("name") == name.casefold()}
        try:
            (mass,) = (float(text.replace(",", ".")) for text in given)
        except ValueError:
            mass = math.nan
        if not 0 < mass < math.inf:
            found = ", ".join(map(repr, sorted(given))) or "no row"
            raise GraspnetError(f"{table} needs one mass_kg above 0 for {name}, but has {found}")
        masses.append(mass)
    return masses


def scanned(name: str, meshes: Sequence[trimesh.Trimesh], mass: float | None) -> Item:
    """An object of even density, from the meshes of its surface."""
    bare = [trimesh.Trimesh(mesh.vertices, mesh.faces) for mesh in meshes]
    surface = cast(trimesh.Trimesh, trimesh.util.concatenate(bare))
    if not SIZES[0] < surface.extents.max() < SIZES[1]:
        raise GraspnetError(f"{name} is {surface.extents.max():.3g} long: meshes must be in metres")
    middle = surface.bounds.mean(axis=0)
    surface.apply_translation(-middle)  # a hole in a scan then costs little of its volume
    with np.errstate(invalid="ignore"):  # the centre of no mass
        volume = surface.volume
    if volume < 0:
        surface.invert()
    if abs(volume) < 1e-9 or np.linalg.eigvalsh(surface.moment_inertia)[0] <= 0:
        raise GraspnetError(f"the mesh of {name} encloses no volume: close its holes")
    surface.density = DENSITY if mass is None else mass / surface.volume
    hulls = (meshed(Mesh(c), transform(-surface.center_mass)) for c in convex_pieces(surface))
    skins = (_skin(mesh, transform(-middle - surface.center_mass)) for mesh in meshes)
    item = Item(name, (*hulls, *skins), mass=surface.mass, inertia=surface.moment_inertia)
    pose = resting_pose(item)
    parts = tuple(replace(part, pose=pose @ part.pose) for part in item.parts)
    return replace(
        item, parts=parts, inertia=pose[:3, :3] @ surface.moment_inertia @ pose[:3, :3].T
    )


def _skin(mesh: trimesh.Trimesh, pose: Floats) -> Part:
    bare = Mesh(np.array(mesh.vertices), np.array(mesh.faces))
    look: Any = mesh.visual  # of a texture, a material or vertex colours
    material = getattr(look, "material", look)
    if getattr(material, "image", None) is None or look.uv is None:
        return meshed(bare, pose, tuple(material.main_color[:3] / 255))
    texture = np.array(material.image.convert("RGB").resize((_TEXELS, _TEXELS)))
    return meshed(replace(bare, uv=look.uv * [1, -1] + [0, 1], texture=texture), pose)
