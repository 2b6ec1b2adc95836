"""The touches file: where the arm was when its closed fingertips stood on each mark."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import yaml
from pydantic import BeforeValidator

from graspnet_ros.arrays import Floats
from graspnet_ros.calibration.board import MARKS
from graspnet_ros.cell.file import read_yaml
from graspnet_ros.cell.section import Section
from graspnet_ros.errors import GraspnetError
from graspnet_ros.files import write_whole
from graspnet_ros.motion.arm import ArmModel

FILE = "touches.yaml"
UNITS = {"deg": (6, np.pi / 180), "rad": (6, 1.0), "mm": (3, 0.001), "m": (3, 1.0)}
"""How many numbers a touch has, and their factor to SI: joint angles, or x, y and z."""
MOST_LEAN = np.radians(10)
"""Of the gripper. Beyond it, the fingertips' middle is well above the paper."""


class Touches(Section):
    format: Literal["1"] = "1"
    unit: Annotated[Literal["deg", "rad", "mm", "m"], BeforeValidator(lambda u: str(u).lower())]
    pictures: dict[str, dict[str, list[float]]]
    """By the name of a picture of the board on the table, and by the mark's letter."""

    def save(self, folder: Path) -> None:
        text = yaml.safe_dump(self.model_dump(), default_flow_style=None, sort_keys=False)
        write_whole(folder / FILE, text.encode())

    def positions(self, arm: ArmModel) -> dict[str, Floats]:
        """For each picture, its marks (4 x 3) in the base frame."""
        if not self.pictures:
            raise GraspnetError(f"{FILE} holds no touches")
        found = {}
        for name, given in self.pictures.items():
            if sorted(map(str.upper, given)) != list(MARKS):
                raise GraspnetError(f"{FILE}: {name} needs the marks {', '.join(MARKS)}, once each")
            found[name] = np.array(
                [
                    fingertips(given[mark], self.unit, arm, f"{FILE}: {name}, mark {mark}: ")
                    for mark in sorted(given, key=str.upper)
                ]
            )
        return found


def read_touches(folder: Path) -> Touches:
    return read_yaml(folder / FILE, Touches, "touches file")


def fingertips(numbers: list[float], unit: str, arm: ArmModel, what: str = "") -> Floats:
    """The point midway between them, in the base frame."""
    count, factor = UNITS[unit]
    values = np.multiply(numbers, factor)
    if len(values) != count or not np.isfinite(values).all():
        kind = "x, y and z" if count == 3 else f"the angles of {', '.join(arm.names)}"
        raise GraspnetError(f"{what}give {count} numbers with decimal points, in {unit}: {kind}")
    if count == 3:
        return values
    pose = arm.base_T_tool(arm.admit(values, what))
    if (lean := np.arccos(np.clip(-pose[2, 2], -1, 1))) > MOST_LEAN:
        raise GraspnetError(
            f"{what}the gripper leans {np.degrees(lean):.0f} degrees, and must point down. "
            f"Are the angles in {unit}, and in the order {', '.join(arm.names)}?"
        )
    return pose[:3, 3]
