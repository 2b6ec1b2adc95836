"""Which pictures a data set holds, with their labels and the objects that they show."""

import logging
import re
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.archive import Archive
from graspnet_ros.learning.label_table import LabelTable, tidy

Part = Literal["train", "test"]

_PICTURE = re.compile(r"\.(png|jpe?g|jfif|bmp|gif|tiff?|webp|avif|hei[cf]|p[bgpn]m)$", re.I)
_NOT_COLOUR = re.compile(r"_\d+_\d+_\d+_(depth|mask)(crop)?\.png$")
"""What the Washington RGB-D set keeps beside each photo."""
_PARTS = {"train": ("train", "training"), "test": ("test", "testing", "val", "valid", "validation")}
_log = logging.getLogger(__name__)


class Entry(NamedTuple):
    file: PurePosixPath
    label: str
    thing: PurePosixPath
    """The folder of the object that it shows, or the file itself where objects have none."""


def _root(pictures: list[PurePosixPath], archive: Archive, part: Part) -> PurePosixPath:
    """Below any folders that only wrap the data, and in `train` or `test` where there are such."""
    root = PurePosixPath()
    while True:
        depth = len(root.parts)
        inside = [file.parts[depth:] for file in pictures if file.parts[:depth] == root.parts]
        tops = {parts[0] for parts in inside if len(parts) > 1}
        named = {name.lower(): name for name in tops}
        if not any(len(parts) > 2 for parts in inside):
            return root
        if len(tops) > 1 and named.keys() <= {*_PARTS["train"], *_PARTS["test"]}:
            root /= next(
                named[name] for name in sum(_PARTS.values(), _PARTS[part]) if name in named
            )
        elif len(tops | {name.name for name in archive.folders if name.parent == root}) == 1:
            root /= tops.pop()
        else:
            return root


def _by_folder(pictures: list[PurePosixPath], archive: Archive, root: PurePosixPath) -> list[Entry]:
    depth = len(root.parts)
    filed = [file for file in pictures if file.parent != root]
    if not filed:
        raise GraspnetError(
            f"{archive.path} has no class folders: make one for each class, or give --labels"
        )
    if loose := [file for file in pictures if file.parent == root]:
        _log.warning("%s is in no class's folder, and is left out", archive.path / loose[0])
    classes = {file.parts[depth] for file in filed}
    for folder in archive.folders:
        if folder.parent == root and folder.name not in classes:
            raise GraspnetError(f"the class {archive.path / folder} has no pictures")
    return [
        Entry(file, tidy(file.parts[depth]), file if file.parent.parent == root else file.parent)
        for file in filed
    ]


def _by_table(
    pictures: list[PurePosixPath], archive: Archive, root: PurePosixPath, path: Path
) -> list[Entry]:
    table = LabelTable(path)
    labels = {file: table.label_of(file) for file in pictures}
    if missing := [file for file, label in labels.items() if label is None]:
        odd = missing[0] if missing[0].parent == root else missing[0].parent
        raise GraspnetError(f"the label table {path} has no row for {archive.path / odd}")
    if not any(labels.values()):
        raise GraspnetError(f"the label table {path} labels nothing in {archive.path}")
    filled = {folder for file in pictures for folder in file.parents}
    for folder in archive.folders:
        if root in folder.parents and folder not in filled and table.label_of(folder / "_"):
            raise GraspnetError(f"{archive.path / folder} has a row in {path}, but no pictures")
    if table.unused:
        count, first = len(table.unused), min(table.unused)
        _log.warning("%s has %d rows that match no pictures, such as %r", path, count, first)
    return [
        Entry(file, label, file if file.parent == root else file.parent)
        for file, label in labels.items()
        if label
    ]


def list_pictures(archive: Archive, table: Path | None, part: Part = "train") -> list[Entry]:
    """From class folders, or from any folders and a label table."""
    pictures = [
        file
        for file in archive.files
        if _PICTURE.search(file.name) and not _NOT_COLOUR.search(file.name)
    ]
    if not pictures:
        raise GraspnetError(f"{archive.path} holds no pictures and no IDX files")
    root = _root(pictures, archive, part)
    pictures = [file for file in pictures if root in file.parents]
    if table is None:
        return _by_folder(pictures, archive, root)
    return _by_table(pictures, archive, root, table)
