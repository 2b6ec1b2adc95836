"""Reading pictures from files, as a viewer would show them."""

import io
import struct
import warnings
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO

import numpy as np
import PIL.Image
import PIL.ImageOps
import pillow_heif
from PIL import ImageCms

from graspnet_ros.arrays import Image
from graspnet_ros.errors import GraspnetError

MAX_PIXELS = 64_000_000
"""A larger picture is refused before it is decoded."""
LONGEST_SIDE = 20_000
"""Pixels. OpenCV 4 cannot warp much longer pictures."""
SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".heic", ".heif", ".hif", ".avif", ".webp"}
SUFFIXES |= {".png", ".tif", ".tiff", ".bmp", ".gif", ".pbm", ".pgm", ".ppm", ".pnm"}
"""Of the files in a folder that are taken for pictures, in lower case."""

pillow_heif.register_heif_opener()
_ODD_TAG = (struct.error, TypeError, AttributeError, ValueError, SyntaxError, IndexError)


def read_image(
    path: Path | str | IO[bytes], least: int | None = None, *, as_stored: bool = False
) -> Image:
    """The picture as 8-bit sRGB, upright by its EXIF tag, and white where it is transparent.

    A large JPEG is decoded faster and smaller if both sides need only be `least` pixels long.
    `as_stored` ignores that, transparency and colour profiles.
    """
    name = path if isinstance(path, Path | str) else getattr(path, "name", "the picture")
    too_large = f"{name} has over {MAX_PIXELS // 10**6} million pixels; scale it down"
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path) as picture:
            if picture.format == "EPS":  # a program, which Pillow would have Ghostscript run
                raise PIL.UnidentifiedImageError
            if least and not as_stored:
                picture.draft(None, (least, least))
            if picture.width * picture.height > MAX_PIXELS:
                raise GraspnetError(too_large)
            if max(picture.size) > LONGEST_SIDE:
                raise GraspnetError(f"{name} is over {LONGEST_SIDE:,} pixels long; scale it down")
            picture.load()
            # Having turned the picture, this rewrites its tags, and fails if one has an odd type.
            with suppress(*_ODD_TAG):
                PIL.ImageOps.exif_transpose(picture, in_place=True)
            shown = _in_bytes(picture) if as_stored else _as_shown(picture)
            return np.array(shown if shown.mode == "RGB" else shown.convert("RGB"))
    except PIL.Image.DecompressionBombError:
        raise GraspnetError(too_large) from None
    except PIL.UnidentifiedImageError:
        reason = "not a picture in a known format"
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
    raise GraspnetError(f"cannot read {name}: {' '.join(reason.split())}")


def _in_bytes(picture: PIL.Image.Image) -> PIL.Image.Image:
    """Pillow would clip 16-bit grey, and floats from 0 to 1, and not scale them."""
    if picture.mode.startswith("I"):
        return PIL.Image.fromarray((np.asarray(picture).clip(0, 65535) >> 8).astype(np.uint8))
    if picture.mode == "F" and np.nanmax(np.asarray(picture)) <= 1:
        return picture.point(lambda level: 255 * level + 0.5).convert("L")
    return picture


def _as_shown(picture: PIL.Image.Image) -> PIL.Image.Image:
    profile, picture, alpha = picture.info.get("icc_profile"), _in_bytes(picture), None
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        alpha = picture.getchannel("A")
    if picture.mode not in ("RGB", "CMYK"):
        picture = picture.convert("RGB")
    if profile and (to_srgb := _transform(profile, picture.mode)):
        picture = to_srgb.apply(picture)
    if alpha is None:
        return picture
    return PIL.Image.composite(picture, PIL.Image.new("RGB", picture.size, "white"), alpha)


@lru_cache(8)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB itself, and for a profile that is damaged or not of this mode."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if ImageCms.getProfileDescription(source).startswith("sRGB"):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (ImageCms.PyCMSError, OSError, TypeError):
        return None
