"""Wavefront OBJ files, with their materials and textures."""

import io
import posixpath
import warnings
from pathlib import PurePosixPath

import numpy as np
import trimesh

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.archive import Archive
from graspnet_ros.learning.label_table import tidy
from graspnet_ros.perception.images import read_image


class _Beside:
    """The files that a mesh names. trimesh passes over a missing one, so errors are kept."""

    def __init__(self, archive: Archive, mesh: PurePosixPath) -> None:
        self._archive, self._mesh = archive, mesh
        self._files = {tidy(str(file)).casefold(): file for file in archive.files}
        self.errors: list[GraspnetError] = []

    def get(self, name: str) -> str | bytes:
        wanted = posixpath.normpath(self._mesh.parent / name.replace("\\", "/"))
        try:
            if (file := self._files.get(tidy(wanted).casefold())) is None:
                raise GraspnetError(f"{self._archive.path / self._mesh} needs the file {name}")
            content = self._archive.open(file)
            if file.suffix.lower() == ".mtl":
                return _text(content)
            read_image(content)
            return content.getvalue()
        except GraspnetError as error:
            self.errors.append(error)
            raise

    __getitem__ = get


def _text(file: io.BytesIO) -> str:
    return io.TextIOWrapper(file, "utf-8-sig", "replace").read()


def read_obj(archive: Archive, file: PurePosixPath) -> list[trimesh.Trimesh]:
    """One mesh for each material."""
    text, beside = io.StringIO(_text(archive.open(file))), _Beside(archive, file)
    try:
        with warnings.catch_warnings(action="ignore"):
            scene = trimesh.load_scene(text, "obj", beside, process=False)  # type: ignore[arg-type]
    except (ValueError, IndexError, TypeError) as error:
        raise GraspnetError(f"cannot read {archive.path / file} as an OBJ mesh: {error}") from None
    if beside.errors:
        raise beside.errors[0]
    meshes = [mesh for mesh in scene.geometry.values() if isinstance(mesh, trimesh.Trimesh)]
    if not meshes or not all(np.isfinite(mesh.vertices).all() for mesh in meshes):
        raise GraspnetError(f"{archive.path / file} has no faces, or a vertex that is no number")
    return meshes
