"""The files in a folder or a zip archive, without those that systems leave about."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from graspnet_ros.errors import GraspnetError

_LITTER = {"__macosx", "__pycache__", "@eadir", "$recycle.bin", "thumbs.db", "desktop.ini"}


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _LITTER


def _walk(root: Path) -> Iterator[str]:
    """Named as in a zip archive: a folder ends in a slash."""
    for parent, folders, files in os.walk(root, followlinks=True):
        here = Path(parent)
        above = {path.resolve() for path in (here, *here.parents)}
        folders[:] = [
            name
            for name in folders
            if not _is_litter(name) and (here / name).resolve() not in above
        ]
        prefix = here.relative_to(root).as_posix()
        yield from (f"{prefix}/{name}/" for name in folders)
        yield from (f"{prefix}/{name}" for name in files)


class Archive:
    """A folder that has no folders but one zip archive stands for that archive."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise GraspnetError(f"there is no folder {path}")
        names = list(_walk(path))
        zips = [name for name in names if name.lower().endswith(".zip")]
        if len(zips) == 1 and not any(name.endswith("/") for name in names):
            path = path / zips[0]
        self.path = path
        try:
            self._zip = None if path.is_dir() else zipfile.ZipFile(path)
        except zipfile.BadZipFile:
            raise GraspnetError(f"{path} is neither a folder nor a zip archive") from None
        names = self._zip.namelist() if self._zip else names
        kept = {
            PurePosixPath(name): name.endswith("/")
            for name in sorted(names)
            if not any(map(_is_litter, PurePosixPath(name).parts))
        }
        self.files = [name for name, is_folder in kept.items() if not is_folder]
        self.folders = [name for name, is_folder in kept.items() if is_folder]

    def open(self, name: PurePosixPath) -> io.BytesIO:
        """The file's content. Its `name` is the full path, for messages."""
        path = self.path / name
        try:
            file = io.BytesIO(self._zip.read(str(name)) if self._zip else path.read_bytes())
        except (OSError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            raise GraspnetError(f"cannot read {path}: {reason}") from None
        file.name = str(path)
        return file
