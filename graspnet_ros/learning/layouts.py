"""Which pictures a data set holds, with their labels and the objects that they show."""

import logging
import re
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.archive import Archive
from graspnet_ros.learning.label_table import LabelTable, tidy
from graspnet_ros.perception.images import SUFFIXES

Part = Literal["train", "test"]

_NOT_COLOUR = re.compile(r"_\d+_\d+_\d+_(depth|mask)(crop)?\.png$")
"""What the Washington RGB-D set keeps beside each photo."""
_PARTS = {"train": ("train", "training"), "test": ("test", "testing", "val", "valid", "validation")}
_log = logging.getLogger(__name__)


class Entry(NamedTuple):
    file: PurePosixPath
    label: str
    thing: PurePosixPath
    """The folder of the object that it shows, or the file itself where objects have none."""


def _within(root: PurePosixPath, files: list[PurePosixPath]) -> list[PurePosixPath]:
    return [file for file in files if file.parts[: len(root.parts)] == root.parts]


def _root(pictures: list[PurePosixPath], archive: Archive, part: Part) -> PurePosixPath:
    """Below any folders that only wrap the data, and in `train` or `test` where there are such."""
    root = PurePosixPath()
    while True:
        depth = len(root.parts)
        inside = [file.parts[depth:] for file in _within(root, pictures)]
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
    filed = [file for file in pictures if len(file.parts) > depth + 1]
    if not filed:
        raise GraspnetError(
            f"{archive.path} has no class folders: make one for each class, or give --labels"
        )
    if loose := [file for file in pictures if len(file.parts) == depth + 1]:
        _log.warning("%s is in no class's folder, and is left out", archive.path / loose[0])
    classes = {name: tidy(name) for name in {file.parts[depth] for file in filed}}
    for folder in archive.folders:
        if folder.parent == root and folder.name not in classes:
            raise GraspnetError(f"the class {archive.path / folder} has no pictures")
    if "" in classes.values():
        raise GraspnetError(f"a class folder in {archive.path} has nothing but spaces for a name")
    things = (file if len(file.parts) == depth + 2 else file.parent for file in filed)
    return list(map(Entry, filed, (classes[file.parts[depth]] for file in filed), things))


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
    homes = {file.parts[:-1] for file in pictures}
    filled = {PurePosixPath(*home[:depth]) for home in homes for depth in range(len(home) + 1)}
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
        if file.suffix.lower() in SUFFIXES and not _NOT_COLOUR.search(file.name)
    ]
    if not pictures:
        raise GraspnetError(f"{archive.path} holds no pictures and no IDX files")
    root = _root(pictures, archive, part)
    pictures = _within(root, pictures)
    if table is None:
        return _by_folder(pictures, archive, root)
    return _by_table(pictures, archive, root, table)
