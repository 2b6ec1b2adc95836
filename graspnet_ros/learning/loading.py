"""Data sets from disk, in any of the layouts."""

from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from graspnet_ros.arrays import Image
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.archive import Archive
from graspnet_ros.learning.dataset import Dataset, Framing, in_three_channels
from graspnet_ros.learning.framing import detail, frame, is_drawing
from graspnet_ros.learning.idx import find_idx, read_idx
from graspnet_ros.learning.label_table import LabelTable
from graspnet_ros.learning.layouts import Entry, Part, list_pictures
from graspnet_ros.perception.images import read_image

MOST_CLASSES = 1000
LONGEST_LABEL = 255
"""Characters."""


def _numbered(values: Sequence[str]) -> tuple[tuple[str, ...], NDArray[np.int64]]:
    """The different values in order, and each one's place among those."""
    places = {value: place for place, value in enumerate(sorted(set(values)))}
    return tuple(places), np.array([places[value] for value in values], np.int64)


def _classes(labels: Sequence[str], path: Path) -> tuple[tuple[str, ...], NDArray[np.int64]]:
    names, targets = _numbered(labels)
    if len(names) > MOST_CLASSES:
        raise GraspnetError(f"{path} has {len(names)} classes; the limit is {MOST_CLASSES}")
    if len(longest := max(names, key=len)) > LONGEST_LABEL:
        raise GraspnetError(f"the label {longest[:30]!r}... has over {LONGEST_LABEL} characters")
    return names, targets


def _stacked(squares: Iterable[Image], count: int, shape: tuple[int, ...]) -> Image:
    try:
        with tqdm(squares, "reading", count, False, unit="picture", disable=None) as progress:
            return np.fromiter(progress, np.dtype((np.uint8, shape)), count)
    except MemoryError:
        raise GraspnetError(f"there is too little memory for {count:,} pictures") from None


def read_entries(
    archive: Archive,
    entries: Sequence[Entry],
    side: int,
    framing: Framing | None = None,
    as_stored: bool = False,
) -> Dataset:
    """Without a `framing`, it is `ink` if nearly all of a sample are drawings."""
    names, targets = _classes([entry.label for entry in entries], archive.path)
    if framing is None:
        sample = (archive.open(entry.file) for entry in entries[:: max(1, len(entries) // 20)])
        drawings = [is_drawing(read_image(file, 1000, as_stored=as_stored)) for file in sample]
        framing = "ink" if np.mean(drawings) > 0.9 else "whole"
    files, least = (archive.open(entry.file) for entry in entries), detail(side, framing)
    squares = (frame(read_image(file, least, as_stored=as_stored), side, framing) for file in files)
    images = _stacked(squares, len(entries), (side, side, 3))
    sizes = np.ones((len(entries), 2), np.float32)
    _, groups = _numbered([str(entry.thing) for entry in entries])
    return Dataset(names, images, sizes, targets, groups, framing=framing)


def _load_idx(path: Path, side: int, table: Path | None, framing: Framing) -> Dataset:
    grey, numbers = read_idx(path)
    known = {number: str(number) for number in np.unique(numbers).tolist()}
    if table is not None:
        rows = LabelTable(table)
        known = {key: rows.label_of(PurePosixPath(name)) or "" for key, name in known.items()}
        if unnamed := [number for number, name in known.items() if not name]:
            raise GraspnetError(f"the label table {table} does not name class {unnamed[0]}")
    names, targets = _classes([known[number] for number in numbers.tolist()], path)
    if framing != "whole" or grey.shape[1:] != (side, side):
        squares = (frame(image.copy(), side, framing)[..., 0] for image in in_three_channels(grey))
        grey = _stacked(squares, len(grey), (side, side))
    sizes, groups = np.ones((len(grey), 2), np.float32), np.arange(len(grey))
    return Dataset(names, in_three_channels(grey), sizes, targets, groups, framing=framing)


def load_dataset(
    path: Path,
    side: int,
    table: Path | None = None,
    part: Part = "train",
    framing: Framing | None = None,
    as_stored: bool = False,
) -> Dataset:
    """`part` chooses, where the data comes divided. Objects are the groups; sizes are all 1."""
    if idx := find_idx(path, part):
        return _load_idx(idx, side, table, framing or "whole")
    archive = Archive(path)
    return read_entries(archive, list_pictures(archive, table, part), side, framing, as_stored)
