"""The pictures in a calibration's folder."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from graspnet_ros.arrays import Image
from graspnet_ros.calibration.board import Sight, find_board
from graspnet_ros.calibration.touches import FILE
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.images import read_image
from graspnet_ros.perception.sources import picture_files

EMPTY = "empty"
"""The name, less its suffix, of the empty table's picture."""
REHEARSAL = "rehearsal.yaml"
"""A folder with this file holds a simulated camera's pictures."""


@dataclass(frozen=True, eq=False)
class Pictures:
    empty: Image
    laid: list[Sight]
    """The board on the table."""
    held: list[Sight]
    """The board in the air, for the lens."""


def read_pictures(
    folder: Path, laid: Collection[str], held: bool, enlarged: float, note: Callable[[str], None]
) -> Pictures:
    """`laid` names the pictures of the board on the table. The rest are read only if `held`."""
    files = {file.name: file for file in picture_files(folder)}
    bare = next((name for name, file in files.items() if file.stem.lower() == EMPTY), None)
    if bare is None:
        raise GraspnetError(f"{folder} needs {EMPTY}.png or .jpg, a picture of the empty table")
    empty = read_image(files.pop(bare))
    if find_board(empty, bare):
        raise GraspnetError(f"{bare} shows the board, and must show the empty table")
    for name in sorted(set(laid) - files.keys()):
        raise GraspnetError(f"{FILE} names {name}, but {folder} has no such picture of the board")
    sights: dict[str, Sight] = {}
    for name in tqdm(files if held else laid, "finding the board", disable=None, leave=False):
        picture = read_image(files[name])
        if picture.shape != empty.shape:
            sizes = ["{1}x{0}".format(*each.shape) for each in (picture, empty)]
            raise GraspnetError(f"{name} is {sizes[0]}, but {bare} is {sizes[1]}")
        if sight := find_board(picture, name, enlarged):
            sights[name] = sight
        elif name in laid:
            raise GraspnetError(f"{name} shows too little of the board, or shows it too small")
        else:
            note(f"{name} is left out: it shows too little of the board")
    on_table = [sights.pop(name) for name in laid]
    return Pictures(empty, on_table, list(sights.values()))
