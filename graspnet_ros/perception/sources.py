"""Pictures from a camera, a video file or a folder."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from graspnet_ros.arrays import Image
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.images import SUFFIXES, read_image


def picture_files(folder: Path) -> list[Path]:
    """Without the hidden ones, such as macOS leaves on a memory stick."""
    files = (file for file in folder.iterdir() if not file.name.startswith("."))
    return sorted(file for file in files if file.suffix.lower() in SUFFIXES)


def pictures(source: str, size: tuple[int, int]) -> Iterator[Image]:
    """One pass through a device, a video file or a folder. A device is asked for this `size`."""
    path = Path(f"/dev/video{source}" if source.isdecimal() else source).expanduser()
    if path.is_dir():
        files = picture_files(path)
        if not files:
            raise GraspnetError(f"source: there are no pictures in {path}")
        return map(read_image, files)  # unlike a generator, it goes on after a broken file
    if path.suffix.lower() in SUFFIXES:
        return map(read_image, [path])
    if path.exists():
        return _captured(path, size)
    devices = ", ".join(sorted(map(str, Path("/dev").glob("video*")))) or "none"
    raise GraspnetError(f"source: there is no {path} (cameras on this machine: {devices})")


def _captured(path: Path, size: tuple[int, int]) -> Iterator[Image]:
    live = path.is_char_device()
    capture = cv2.VideoCapture(str(path), cv2.CAP_V4L2 if live else cv2.CAP_ANY)
    try:
        if live:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
            capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)
        # A device's buffers were filled just after the last read, and its driver may insist on
        # several: skip those old pictures.
        read, old = 0, max(1, int(capture.get(cv2.CAP_PROP_BUFFERSIZE))) if live else 0
        while all(capture.grab() for _ in range(old)) and (frame := capture.read())[0]:
            read += 1
            yield np.asarray(cv2.cvtColor(frame[1], cv2.COLOR_BGR2RGB), np.uint8)
        if live or not read:
            why = "it is unplugged, in use or not a camera" if live else "it is not a video"
            raise GraspnetError(f"source: cannot read {path}: {why}")
    finally:
        capture.release()
