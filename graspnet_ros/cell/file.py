"""Reading the cell file, and other YAML files that people type."""

from pathlib import Path
from typing import Any, TypeVar

import pydantic
import yaml

from graspnet_ros.cell.layout import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.resources import shipped, users_own

Model = TypeVar("Model", bound=pydantic.BaseModel)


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
    return read_yaml(path or shipped("config/cell.yaml"), Cell, "cell file")


def users_cell() -> Path:
    """Where `graspnet calibrate` saves by default. There may be no such file."""
    return users_own("cell.yaml")


def read_yaml(path: Path, model: type[Model], kind: str) -> Model:
    """A file's validated content. A mistake is named, after the `kind` of file and its path."""
    try:
        with path.open("rb") as file:
            return model.model_validate(yaml.load(file, _Loader), context=path.parent)
    except OSError as error:
        problem = str(error.strerror)
    except yaml.YAMLError as error:
        problem = " ".join(str(error).split())
    except pydantic.ValidationError as error:
        problem = first_problem(error)
    raise GraspnetError(f"{kind} {path}: {problem}")


def first_problem(error: pydantic.ValidationError) -> str:
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"]))
    text = "must hold keys and values" if first["type"] == "model_type" else first["msg"]
    return f"{where}{': ' if where else ''}{text.removeprefix('Value error, ')}"
