"""Filling a folder with pictures and touches, by asking a person for one step at a time."""

import sys
from collections.abc import Iterator
from pathlib import Path

from graspnet_ros.arrays import Image
from graspnet_ros.calibration.board import MARKS, find_board
from graspnet_ros.calibration.folder import EMPTY
from graspnet_ros.calibration.saving import png
from graspnet_ros.calibration.touches import FILE, UNITS, Touches, fingertips, read_touches
from graspnet_ros.errors import GraspnetError
from graspnet_ros.files import write_whole
from graspnet_ros.motion.arm import ArmModel

PARTS = {
    "middle": (0, 0),
    "top left": (-1, -1),
    "top right": (1, -1),
    "bottom right": (1, 1),
    "bottom left": (-1, 1),
}
"""Of the picture, with their directions from its middle."""
EDGES = {"left": (-1, 0), "top": (0, -1), "right": (1, 0), "bottom": (0, 1)}
HOLDS = [
    *(("middle", edge) for edge in EDGES),
    *((part, list(EDGES)[(n + k) % 4]) for k in (0, 1) for n, part in enumerate(list(PARTS)[1:])),
]
"""For the lens: in which part of the picture the board is held, and which edge is raised."""
CORNERS = ("one corner", "the opposite corner")


def record(folder: Path, pictures: Iterator[Image], arm: ArmModel, lens: bool) -> None:
    """Each step is saved as it is done, and one that the folder already holds is skipped."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, (part, edge) in enumerate(HOLDS if lens else [], 1):
        how = f"Hold the board in the picture's {part}, its {edge} edge raised by 30 degrees"
        _take(folder / f"lens-{number}.png", pictures, f"{number}/{len(HOLDS)}: {how}")
    touches = read_touches(folder) if (folder / FILE).exists() else _no_touches()
    for number, corner in enumerate(CORNERS, 1):
        path = folder / f"table-{number}.png"
        if not path.exists():  # the board is laid anew, so earlier touches of it no longer hold
            touches.pictures.pop(path.name, None)
            touches.save(folder)
        how = f"Tape the board flat, with a mark on {corner} of the work area; move the arm away"
        _take(path, pictures, how)
        marks = touches.pictures.setdefault(path.name, {})
        for mark in (mark for mark in MARKS if mark not in map(str.upper, marks)):
            marks[mark] = _touch(mark, touches.unit, arm)
            touches.save(folder)
    _take(folder / f"{EMPTY}.png", pictures, "Clear the table, and send the arm home", board=False)


def _ask(question: str) -> str:
    print(question, end=" ", file=sys.stderr, flush=True)
    if not (answer := sys.stdin.readline()):
        raise GraspnetError("the input ended: run the same command again to go on from here")
    return answer.strip()


def _take(path: Path, pictures: Iterator[Image], how: str, board: bool = True) -> None:
    while not path.exists():
        _ask(f"{how}. Then press Enter.")
        if (picture := next(pictures, None)) is None:
            raise GraspnetError("the camera has no more pictures")
        if (find_board(picture, path.name) is not None) == board:
            write_whole(path, png(picture))
        else:
            seen = path.parent / "refused" / path.name
            seen.parent.mkdir(exist_ok=True)
            write_whole(seen, png(picture))
            what = "Too little of the board is seen" if board else "The board is still there"
            print(f"{what}: look at {seen}", file=sys.stderr)


def _no_touches() -> Touches:
    question = "Will you type joint angles (deg or rad), or the fingertips' position (mm or m)?"
    while (unit := _ask(question).lower()) not in UNITS:
        pass
    return Touches.model_validate({"unit": unit, "pictures": {}})


def _touch(mark: str, unit: str, arm: ArmModel) -> list[float]:
    what = "x y z" if UNITS[unit][0] == 3 else " ".join(arm.names)
    while True:
        answer = _ask(f"Stand the closed fingertips on mark {mark}, and type {what} in {unit}:")
        try:
            numbers = [float(word) for word in answer.strip("[]()").replace(",", " ").split()]
            fingertips(numbers, unit, arm)
            return numbers
        except (ValueError, GraspnetError) as error:
            print(error, file=sys.stderr)
