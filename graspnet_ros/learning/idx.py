"""IDX files, the format of MNIST and its relatives."""

import gzip
import re
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.layouts import Part

_IMAGES = re.compile(r"^(?!\.)(.*)images(.)idx3", re.I)


def find_idx(path: Path, part: Part) -> Path | None:
    """The file of images that `path` is, or the one in that folder for training or testing."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    found = [file for file in files if _IMAGES.match(file.name) and file.is_file()]
    found.sort(key=lambda file: ("train" in file.name.lower()) != (part == "train"))
    return found[0] if found else None


def _read(path: Path, dimensions: int) -> NDArray[np.uint8]:
    try:
        content = path.read_bytes()
        content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
        if content[:4] == bytes([0, 0, 8, dimensions]):
            shape = np.frombuffer(content, ">u4", dimensions, 4)
            if shape.all():
                return np.frombuffer(content, np.uint8, offset=4 + 4 * dimensions).reshape(shape)
        reason = "it is not an IDX file of bytes"
    except (ValueError, EOFError, zlib.error, gzip.BadGzipFile):
        reason = "it is damaged or cut short"
    except OSError as error:
        reason = str(error.strerror)
    raise GraspnetError(f"cannot read {path}: {reason}")


def read_idx(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """N x height x width grey levels, and N class numbers from the file beside them."""
    beside = path.with_name(_IMAGES.sub(r"\1labels\2idx1", path.name))
    images, numbers = _read(path, 3), _read(beside, 1)
    if len(images) != len(numbers):
        raise GraspnetError(f"{beside} has {len(numbers)} labels for {len(images)} pictures")
    return images, numbers
