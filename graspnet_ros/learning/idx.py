"""IDX files, the format of MNIST and its relatives."""

import gzip
import math
import re
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.archive import MOST_FILES
from graspnet_ros.learning.layouts import Part

MOST_BYTES = 2_000_000_000
_IMAGES = re.compile(r"^(?!\.)(.*)images(.)idx3", re.I)


def find_idx(path: Path, part: Part) -> Path | None:
    """The file of images that `path` is, or the one in that folder for training or testing."""
    files = path.iterdir() if path.is_dir() else [path]
    found = sorted(file for file in files if _IMAGES.match(file.name) and file.is_file())
    found.sort(key=lambda file: ("train" in file.name.lower()) != (part == "train"))
    return found[0] if found else None


def _read(path: Path, dimensions: int) -> NDArray[np.uint8]:
    try:
        with path.open("rb") as raw:
            file = gzip.open(raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw  # noqa: SIM115
            kind, lengths = file.read(4), file.read(4 * dimensions)
            shape = np.frombuffer(lengths, ">u4").tolist() if kind[:3] == b"\0\0\x08" else [0]
            if kind[3:] != bytes([dimensions]) or len(shape) < dimensions or not all(shape):
                reason = "it is not an IDX file of bytes"
            elif math.prod(shape) > MOST_BYTES or shape[0] > MOST_FILES:
                reason = f"it holds over {MOST_FILES:,} pictures or {MOST_BYTES // 10**9} GB"
            else:
                return np.frombuffer(file.read(math.prod(shape) + 1), np.uint8).reshape(shape)
    except (ValueError, EOFError, zlib.error, gzip.BadGzipFile):
        reason = "it is damaged or cut short"
    except OSError as error:
        reason = str(error.strerror)
    raise GraspnetError(f"cannot read {path}: {reason}")


def read_idx(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """N x height x width grey levels, and N class numbers from the file beside them."""
    name = _IMAGES.sub(r"\1labels\2idx1", path.name)
    stem = name.lower().removesuffix(".gz")  # often only one of the two is unpacked
    alike = (file for file in path.parent.iterdir() if file.name.lower() in (stem, f"{stem}.gz"))
    beside = path.with_name(name)
    beside = beside if beside.is_file() else min(alike, default=beside)
    images, numbers = _read(path, 3), _read(beside, 1)
    if len(images) != len(numbers):
        raise GraspnetError(f"{beside} has {len(numbers)} labels for {len(images)} pictures")
    return images, numbers
