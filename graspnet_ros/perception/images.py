"""Reading pictures from files."""

import warnings
from pathlib import Path
from typing import IO

import numpy as np
import PIL.Image
import PIL.ImageOps

from graspnet_ros.arrays import Image
from graspnet_ros.errors import GraspnetError

MAX_PIXELS = 64_000_000
"""A larger picture is refused before it is decoded."""


def read_image(path: Path | str | IO[bytes]) -> Image:
    """The picture in a file as 8-bit RGB, turned upright by its EXIF tag; alpha is dropped."""
    name = path if isinstance(path, Path | str) else getattr(path, "name", "the picture")
    too_large = f"{name} has over {MAX_PIXELS // 10**6} million pixels; scale it down"
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise GraspnetError(too_large)
            return _to_rgb(PIL.ImageOps.exif_transpose(picture) or picture)
    except PIL.Image.DecompressionBombError:
        raise GraspnetError(too_large) from None
    except PIL.UnidentifiedImageError:
        raise GraspnetError(f"cannot read {name}: not a picture in a known format") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        reason = getattr(error, "strerror", None) or error
        raise GraspnetError(f"cannot read {name}: {reason}") from None


def _to_rgb(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip and not scale
        grey = np.asarray(picture).clip(0, 65535) >> 8
        picture = PIL.Image.fromarray(grey.astype(np.uint8))
    return np.array(picture.convert("RGB"))
