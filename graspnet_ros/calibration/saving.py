"""Writing a calibrated cell file, in the words and comments of the one that it was made from."""

import hashlib
import io
from itertools import count
from pathlib import Path
from typing import Any

import PIL.Image
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq

from graspnet_ros.arrays import Image
from graspnet_ros.calibration.camera_info import camera_info
from graspnet_ros.cell import Cell
from graspnet_ros.files import write_whole
from graspnet_ros.text_files import LARGEST_YAML, read_text


def png(picture: Image) -> bytes:
    file = io.BytesIO()
    PIL.Image.fromarray(picture).save(file, "PNG", compress_level=3)
    return file.getvalue()


def camera_info_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}-camera_info.yaml")


def save(cell: Cell, empty: Image, template: Path, path: Path) -> Path | None:
    """The cell file goes last, so an interruption leaves the earlier one whole and working.

    Returns where that earlier one now is, if there was one.
    """
    picture = png(empty)
    background = f"{path.stem}-empty-{hashlib.sha256(picture).hexdigest()[:8]}.png"
    editor, text = YAML(), io.BytesIO()
    editor.width = 200
    document = editor.load("\n".join(read_text(template, LARGEST_YAML).splitlines()) + "\n")
    measured = cell.model_dump(include={"table", "work_area", "camera", "simulation"})
    measured["camera"]["background"] = background
    camera = document["camera"]
    for key in (key for key in measured["camera"] if key not in camera):
        camera.insert(list(camera).index("position"), key, {})  # the last key holds a blank line
    _update(document, measured)
    moved = path.parent.resolve() != template.parent.resolve()
    if moved and not str(document["arm"]["urdf"]).startswith("package://graspnet_ros/"):
        document["arm"]["urdf"] = str(cell.arm.urdf)
    editor.dump(document, text)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path.with_name(background), picture)
    _replace(camera_info_path(path), camera_info(cell.camera))
    return _replace(path, text.getvalue())


def _update(document: dict[str, Any], values: dict[str, Any]) -> None:
    """Key by key, so that comments stay. What is None or empty is removed."""
    for key, value in values.items():
        if isinstance(value, dict):
            _update(document.setdefault(key, {}), value)
        elif isinstance(value, tuple):
            document[key] = CommentedSeq(value)
            document[key].fa.set_flow_style()
        else:
            document[key] = value
        if document[key] in (None, {}):
            del document[key]


def _replace(path: Path, content: bytes) -> Path | None:
    kept = None
    if path.exists() and (earlier := path.read_bytes()) != content:
        names = (path.with_name(f"{path.stem}.{number}{path.suffix}") for number in count(1))
        kept = next(name for name in names if not name.exists())
        write_whole(kept, earlier)
    write_whole(path, content)
    return kept
