"""Reading the cell file."""

from pathlib import Path
from typing import Any

import pydantic
import yaml

from graspnet_ros.cell.layout import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.resources import shipped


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
