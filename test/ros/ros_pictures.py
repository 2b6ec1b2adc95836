"""Pictures in the forms that camera drivers send."""

from array import array

import cv2
import numpy as np
from sensor_msgs.msg import Image


def _mosaic(rgb):
    """RGGB."""
    rows, columns = np.indices(rgb.shape[:2])
    return rgb[rows, columns, rows % 2 + columns % 2]


ENCODERS = {
    "rgb8": lambda rgb: rgb,
    "bgr8": lambda rgb: rgb[..., ::-1],
    "rgba8": lambda rgb: cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA),
    "bgra8": lambda rgb: cv2.cvtColor(rgb, cv2.COLOR_RGB2BGRA),
    "mono8": lambda rgb: cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY),
    "yuv422_yuy2": lambda rgb: cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_YUYV),
    "yuv422": lambda rgb: cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_UYVY),
    "bayer_rggb8": _mosaic,
}


def as_message(rgb, encoding="rgb8", padding=0):
    height, width = rgb.shape[:2]
    rows = np.pad(ENCODERS[encoding](rgb).reshape(height, -1), ((0, 0), (0, padding)))
    data = array("B", rows.tobytes())
    return Image(height=height, width=width, encoding=encoding, step=rows.shape[1], data=data)
