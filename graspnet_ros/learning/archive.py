"""The files in a folder or a zip archive, without those that systems leave about."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from graspnet_ros.errors import GraspnetError

MOST_FILES = 1_000_000
LARGEST_FILE = 400_000_000
"""Bytes."""
_LITTER = {"__macosx", "__pycache__", "@eadir", "$recycle.bin", "thumbs.db", "desktop.ini"}
_LITTER |= {"system volume information", "lost+found", "#recycle"}


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _LITTER


def _refuse(error: OSError) -> None:
    raise GraspnetError(f"cannot read {error.filename}: {error.strerror}")


def _walk(root: Path) -> Iterator[str]:
    """Named as in a zip archive: a folder ends in a slash."""
    for parent, folders, files in os.walk(root, onerror=_refuse, followlinks=True):
        here = Path(parent)
        above = {path.resolve() for path in (here, *here.parents)} if folders else set()
        folders[:] = [
            name
            for name in folders
            if not _is_litter(name) and (here / name).resolve() not in above
        ]
        prefix = "" if here == root else f"{here.relative_to(root).as_posix()}/"
        yield from (f"{prefix}{name}/" for name in folders)
        yield from (prefix + name for name in files if not _is_litter(name))


def _name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and PowerShell writes backslashes."""
    name = member.filename
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/").removeprefix("./").lstrip("/")


class Archive:
    """A folder that has no folders but one zip archive stands for that archive."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise GraspnetError(f"there is no folder {path}")
        names = list(islice(_walk(path), MOST_FILES + 1)) if path.is_dir() else []
        zips = [name for name in names if name.lower().endswith(".zip")]
        if len(zips) == 1 and not any(name.endswith("/") for name in names):
            path = path / zips[0]
        self.path = path
        try:
            self._zip = None if path.is_dir() else zipfile.ZipFile(path)
        except zipfile.BadZipFile:
            raise GraspnetError(f"{path} is neither a folder nor a zip archive") from None
        if self._zip:
            self._members = {_name(member): member for member in self._zip.infolist()}
            names = [name for name in self._members if not any(map(_is_litter, name.split("/")))]
        if len(names) > MOST_FILES:
            raise GraspnetError(f"{path} holds over {MOST_FILES:,} files: use a part of it")
        names = sorted(filter(None, names))
        self.files = [PurePosixPath(name) for name in names if not name.endswith("/")]
        self.folders = [PurePosixPath(name) for name in names if name.endswith("/")]

    def open(self, name: PurePosixPath) -> io.BytesIO:
        """The file's content. Its `name` is the full path, for messages."""
        path = self.path / name
        try:
            size = self._members[str(name)].file_size if self._zip else path.stat().st_size
            if size > LARGEST_FILE:
                raise GraspnetError(f"{path} has over {LARGEST_FILE // 10**6} MB")
            content = self._zip.read(self._members[str(name)]) if self._zip else path.read_bytes()
        except (OSError, KeyError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            raise GraspnetError(f"cannot read {path}: {reason}") from None
        file = io.BytesIO(content)
        file.name = str(path)
        return file
