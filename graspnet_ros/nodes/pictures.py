"""Between arrays and sensor_msgs' pictures."""

from array import array
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from rosbags.image.image import ImageError, image_to_cvimage, to_cvtype
from sensor_msgs.msg import CameraInfo
from sensor_msgs.msg import Image as ImageMessage
from std_msgs.msg import Header

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.cell.camera import DISTORTION_MODELS
from graspnet_ros.errors import GraspnetError
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.messages import to_header
from graspnet_ros.perception.lens import Lens

_DEPTH_UNITS = {"16UC1": 0.001, "mono16": 0.001, "32FC1": 1.0}  # REP 118


def encode(pixels: Image, header: Header) -> ImageMessage:
    """As rgb8, or as mono8 if there is no axis of colour."""
    (height, width), colour = pixels.shape[:2], pixels.ndim == 3
    return ImageMessage(
        header=header,
        height=height,
        width=width,
        encoding="rgb8" if colour else "mono8",
        step=width * 3 if colour else width,
        data=array("B", pixels.tobytes()),  # rclpy would check any other sequence byte by byte
    )


def decode(message: ImageMessage, encoding: str = "rgb8") -> Image:
    """The pixels, converted from any colour, grey, Bayer or YUV encoding."""
    return np.asarray(_unpack(message, encoding), np.uint8)


def decode_depth(message: ImageMessage) -> Floats:
    """Metres, from 16UC1 millimetres or 32FC1 metres; NaN where there is no reading."""
    if message.encoding not in _DEPTH_UNITS:
        raise GraspnetError(f"its depth image is {message.encoding!r}, not 16UC1 or 32FC1")
    metres = _unpack(message, None).astype(float) * _DEPTH_UNITS[message.encoding]
    return np.where(np.isfinite(metres) & (metres > 0), metres, np.nan)


def encode_depth(metres: Floats, header: Header) -> ImageMessage:
    """As 32FC1."""
    message = encode(metres.astype("<f4").view(np.uint8), header)
    message.encoding, message.width = "32FC1", metres.shape[1]
    return message


def _unpack(message: ImageMessage, encoding: str | None) -> NDArray[Any]:
    height, width, step, size = message.height, message.width, message.step, len(message.data)
    try:
        bits, _, _, channels = to_cvtype(message.encoding)
        row = width * channels * bits // 8
        if step < row or size < height * step:
            raise ImageError(f"{size} bytes in rows of {step} are too few")
        # rosbags takes no notice of `step`, so it must not see the padding.
        rows = np.frombuffer(message.data, np.uint8, height * step).reshape(height, step)
        packed: Any = SimpleNamespace(
            height=height,
            width=width,
            encoding=message.encoding,
            is_bigendian=bool(message.is_bigendian),
            data=np.ascontiguousarray(rows[:, :row]),
        )
        return np.asarray(image_to_cvimage(packed, encoding))
    except (ImageError, cv2.error, ValueError) as error:
        what = f"a {width}x{height} image of encoding {message.encoding!r}"
        raise GraspnetError(f"{what} cannot be read: {error}") from None


class CameraPublisher:
    """The topics of the cell's camera, real or simulated."""

    def __init__(self, node: BaseNode) -> None:
        self._images = node.create_publisher(ImageMessage, topics.IMAGE, topics.NEWEST)
        self._infos = node.create_publisher(CameraInfo, topics.CAMERA_INFO, topics.NEWEST)
        self._depths = node.create_publisher(ImageMessage, topics.DEPTH, topics.NEWEST)
        lens = Lens(node.cell.camera)
        self._info = CameraInfo(
            width=lens.size[0],
            height=lens.size[1],
            distortion_model=DISTORTION_MODELS[len(lens.distortion)],
            d=lens.distortion.tolist(),
            k=lens.matrix.ravel(),
            r=np.eye(3).ravel(),
            p=np.c_[lens.matrix, np.zeros(3)].ravel(),
        )

    @property
    def watched(self) -> bool:
        return bool(self._images.get_subscription_count() or self._infos.get_subscription_count())

    def publish(self, image: Image, stamp: float, depth: Floats | None = None) -> None:
        self._info.header = to_header(stamp, topics.CAMERA_FRAME)
        self._infos.publish(self._info)
        if depth is not None:
            self._depths.publish(encode_depth(depth, self._info.header))
        self._images.publish(encode(image, self._info.header))
