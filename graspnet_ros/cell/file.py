"""Reading the cell file, and other YAML files that people type."""

from pathlib import Path
from typing import TypeVar

import pydantic

from graspnet_ros.cell.layout import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.resources import shipped, users_own
from graspnet_ros.text_files import load_yaml

Model = TypeVar("Model", bound=pydantic.BaseModel)


def load_cell(path: Path | None = None) -> Cell:
    """Read and validate a cell file; the shipped one by default."""
    return read_yaml(path or shipped("config/cell.yaml"), Cell, "cell file")


def users_cell() -> Path:
    """Where `graspnet calibrate` saves by default. There may be no such file."""
    return users_own("cell.yaml")


def read_yaml(path: Path, model: type[Model], kind: str) -> Model:
    """A file's validated content. A mistake is named, after the `kind` of file and its path."""
    try:
        return model.model_validate(load_yaml(path), context=path.parent)
    except pydantic.ValidationError as error:
        problem = first_problem(error)
    except (OSError, ValueError) as error:
        problem = str(getattr(error, "strerror", error))
    raise GraspnetError(f"{kind} {path}: {problem}")


def first_problem(error: pydantic.ValidationError) -> str:
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"]))
    text = "must hold keys and values" if first["type"] == "model_type" else first["msg"]
    return f"{where}{': ' if where else ''}{text.removeprefix('Value error, ')}"
