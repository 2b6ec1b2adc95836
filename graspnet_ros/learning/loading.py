"""Data sets from disk, in any of the layouts."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import numpy as np
from tqdm import tqdm

from graspnet_ros.arrays import Image
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.archive import Archive
from graspnet_ros.learning.dataset import Dataset, Framing
from graspnet_ros.learning.framing import frame, is_drawing
from graspnet_ros.learning.idx import find_idx, read_idx
from graspnet_ros.learning.label_table import LabelTable
from graspnet_ros.learning.layouts import Entry, Part, list_pictures
from graspnet_ros.perception.images import read_image


def _dataset(images: Image, labels: list[str], things: list[str], framing: Framing) -> Dataset:
    names, targets = np.unique(labels, return_inverse=True)
    groups = np.unique(things, return_inverse=True)[1]
    sizes = np.ones((len(images), 2), np.float32)
    return Dataset(tuple(names.tolist()), images, sizes, targets, groups, framing=framing)


def read_entries(
    archive: Archive, entries: Sequence[Entry], side: int, framing: Framing | None = None
) -> Dataset:
    """Without a `framing`, it is `ink` if nearly all of a sample are drawings."""
    if framing is None:
        sample = entries[:: max(1, len(entries) // 20)]
        drawings = [is_drawing(read_image(archive.open(entry.file))) for entry in sample]
        framing = "ink" if np.mean(drawings) > 0.9 else "whole"
    with tqdm(entries, "reading", unit="picture", disable=None, leave=False) as progress:
        images = [frame(read_image(archive.open(entry.file)), side, framing) for entry in progress]
    labels, things = [entry.label for entry in entries], [str(entry.thing) for entry in entries]
    return _dataset(np.stack(images), labels, things, framing)


def _load_idx(path: Path, side: int, table: Path | None, framing: Framing) -> Dataset:
    grey, numbers = read_idx(path)
    images = grey[..., None].repeat(3, 3)
    if framing != "whole" or grey.shape[1:] != (side, side):
        images = np.stack([frame(image, side, framing) for image in images])
    names = {number: str(number) for number in np.unique(numbers)}
    if table is not None:
        rows = LabelTable(table)
        names = {key: rows.label_of(PurePosixPath(name)) or "" for key, name in names.items()}
        if unnamed := [number for number, name in names.items() if not name]:
            raise GraspnetError(f"the label table {table} does not name class {unnamed[0]}")
    labels = [names[number] for number in numbers]
    return _dataset(images, labels, list(map(str, range(len(images)))), framing)


def load_dataset(
    path: Path,
    side: int,
    table: Path | None = None,
    part: Part = "train",
    framing: Framing | None = None,
) -> Dataset:
    """`part` chooses, where the data comes divided. Objects are the groups; sizes are all 1."""
    if idx := find_idx(path, part):
        return _load_idx(idx, side, table, framing or "whole")
    archive = Archive(path)
    return read_entries(archive, list_pictures(archive, table, part), side, framing)
