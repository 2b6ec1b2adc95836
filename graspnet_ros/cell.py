"""The cell file: table, work area, camera, drop places, arm and gripper. SI units, base frame."""

import difflib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic
import yaml
from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, ValidationInfo

from graspnet_ros.errors import GraspnetError
from graspnet_ros.resources import shipped


def _rising(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] >= span[1]:
        raise ValueError("must be [lowest, highest]")
    return span


Span = Annotated[tuple[float, float], AfterValidator(_rising)]
Small = Annotated[float, Field(gt=0, le=1)]
"""A length of up to a metre: the bound catches millimetres."""


class Section(pydantic.BaseModel):
    """A part of the file. An unknown key is refused, with its nearest match."""

    model_config = pydantic.ConfigDict(frozen=True, allow_inf_nan=False)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError(f"must hold the keys {', '.join(cls.model_fields)}")
        for key in given:
            if key not in cls.model_fields:
                near = difflib.get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = f"did you mean '{near[0]}'?" if near else ", ".join(cls.model_fields)
                raise ValueError(f"unknown key '{key}' ({hint})")
        return given


class ArmSpec(Section):
    urdf: Path
    flange: str
    acceleration: PositiveFloat
    speed: Annotated[float, Field(gt=0, le=1)]
    home: tuple[float, float, float, float, float, float]

    @pydantic.field_validator("urdf", mode="before")
    @classmethod
    def _locate(cls, given: object, info: ValidationInfo) -> Path:
        head, _, inside = str(given).partition("package://graspnet_ros/")
        path = (info.context or Path()) / Path(head).expanduser() if head else shipped(inside)
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
        return path.resolve()


class GripperSpec(Section):
    opening: Small
    finger_depth: Small
    finger_thickness: Small
    finger_width: Small
    palm: tuple[Small, Small, Small]
    length: Small
    speed: Small
    force: PositiveFloat

    @pydantic.model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.length <= self.finger_depth + self.palm[2]:
            raise ValueError("length must exceed finger_depth plus the palm's height")
        return self


class Rectangle(Section):
    x: Span
    y: Span

    def contains(self, x: float, y: float) -> bool:
        return self.x[0] <= x <= self.x[1] and self.y[0] <= y <= self.y[1]

    @property
    def corners(self) -> list[tuple[float, float]]:
        (x0, x1), (y0, y1) = self.x, self.y
        return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


class Table(Rectangle):
    height: float


class WorkArea(Rectangle):
    tallest: Small


class CameraSpec(Section):
    size: tuple[PositiveInt, PositiveInt]
    focal: tuple[PositiveFloat, PositiveFloat]
    principal_point: tuple[float, float]
    position: tuple[float, float, float]
    rpy: tuple[float, float, float]


class Bin(Section):
    center: tuple[float, float]
    size: tuple[Small, Small]
    rim: Small


class Cell(Section):
    format: Literal["1"]
    arm: ArmSpec
    gripper: GripperSpec
    table: Table
    work_area: WorkArea
    camera: CameraSpec
    places: Annotated[dict[str, Bin], Field(min_length=1)]

    @pydantic.model_validator(mode="after")
    def _fits_together(self) -> Self:
        area = self.work_area
        if not all(self.table.contains(*corner) for corner in area.corners):
            raise ValueError("work_area must lie on the table")
        if self.camera.position[2] <= self.table.height + area.tallest:
            raise ValueError("camera.position must be above the table and what stands on it")
        for name, place in self.places.items():
            spans = zip(place.center, place.size, (area.x, area.y), strict=True)
            if all(low - size / 2 < at < high + size / 2 for at, size, (low, high) in spans):
                raise ValueError(f"places.{name} must lie outside work_area")
        return self


class _Loader(yaml.BaseLoader):
    """Leaves every value as text for pydantic to read, and refuses a key given twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in keys[:index]:
                raise yaml.MarkedYAMLError(None, None, f"'{key.value}' is repeated", key.start_mark)
        return super().construct_mapping(node, deep)


def load_cell(path: Path | None = None) -> Cell:
    """Read and validate a cell file; the shipped one by default."""
    path = path or shipped("config/cell.yaml")
    try:
        with path.open("rb") as file:
            return Cell.model_validate(yaml.load(file, _Loader), context=path.parent)
    except OSError as error:
        problem = str(error.strerror)
    except yaml.YAMLError as error:
        problem = " ".join(str(error).split())
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        problem = f"{where}{': ' if where else ''}{first['msg'].removeprefix('Value error, ')}"
    raise GraspnetError(f"cell file {path}: {problem}")
