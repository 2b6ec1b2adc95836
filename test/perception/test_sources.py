"""Pictures from a camera. No machine that runs the tests has one, so its driver is imitated."""

import cv2
import numpy as np
import pytest

from graspnet_ros.perception.sources import pictures


class Device:
    """As Video4Linux does, it fills every free buffer at once, and hands out the oldest."""

    def __init__(self, buffers):
        self.buffers, self.queue, self.level = buffers, [], 0

    def get(self, which):
        assert which == cv2.CAP_PROP_BUFFERSIZE
        return float(self.buffers)

    def read(self):
        self.queue += [self.level] * (self.buffers - len(self.queue))
        oldest, self.queue = self.queue[0], [*self.queue[1:], self.level]
        return True, np.full((4, 4, 3), oldest, np.uint8)

    def grab(self):
        return self.read()[0]

    def set(self, which, value):
        pass

    def release(self):
        pass


@pytest.mark.parametrize("buffers", [1, 2, 4])
def test_a_picture_is_of_now_however_many_buffers_the_driver_keeps(monkeypatch, buffers):
    device = Device(buffers)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: device)
    frames = pictures("/dev/null", (4, 4))
    for device.level in (10, 20, 30):
        assert (next(frames) == device.level).all()
