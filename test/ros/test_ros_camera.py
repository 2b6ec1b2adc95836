"""The camera and detector nodes, with no robot and no picture of the empty table."""

from itertools import count

import cv2
import numpy as np
import PIL.Image
import pytest
import yaml

pytest.importorskip("rclpy")

from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.qos import qos_profile_sensor_data
from ros_pictures import ENCODERS, as_message
from ros_probe import LATCHED, probing
from ros_processes import start_node
from sensor_msgs.msg import CameraInfo, Image
from vision_msgs.msg import Detection2DArray

from graspnet_ros.nodes.messages import to_header, to_seconds
from graspnet_ros.nodes.pictures import decode
from graspnet_ros.resources import shipped

pytestmark = pytest.mark.ros
SIZE = (410, 308)
BOXES = [(150, 110, 80, 24), (270, 200, 40, 16)]
"""Each object's middle, length and width in pixels."""
STAMPS = count(1000)


def picture(boxes=BOXES):
    rgb = np.full((*SIZE[::-1], 3), 200, np.uint8)
    for u, v, length, width in boxes:
        rgb[v - width // 2 : v + width // 2, u - length // 2 : u + length // 2] = (60, 30, 20)
    return rgb


def boxes(message):
    found = (detection.bbox for detection in message.detections)
    return np.array([(b.center.position.x, b.center.position.y, b.size_x, b.size_y) for b in found])


@pytest.fixture(scope="module")
def cell_file(tmp_path_factory):
    cell = yaml.safe_load(shipped("config/cell.yaml").read_text())
    cell["camera"] |= {"size": list(SIZE), "focal": [770, 770], "principal_point": [204.5, 153.5]}
    path = tmp_path_factory.mktemp("cell") / "cell.yaml"
    path.write_text(yaml.safe_dump(cell))
    return path


@pytest.fixture(scope="module")
def probe(cell_file):
    with probing() as probe, start_node("detector", cell=cell_file, max_rate=20) as detector:
        probe.processes.append(detector)
        probe.found = probe.collect(Detection2DArray, "detections")
        probe.health = probe.collect(DiagnosticStatus, "detector/status", LATCHED)
        probe.camera = probe.create_publisher(Image, "camera/image_raw", 10)
        yield probe
        detector.assert_ends_cleanly()


def show(probe, message, until=None, publisher=None):
    """Publish a frame again and again. Returns the detections that carry its stamp and frame."""

    def answer():
        return next((found for found in probe.found if found.header == message.header), None)

    message.header = to_header(next(STAMPS) + 0.123456789, "lens")
    timer = probe.create_timer(0.1, lambda: (publisher or probe.camera).publish(message))
    probe.until(until or answer)
    probe.destroy_timer(timer)
    return answer()


def test_a_silent_camera_s_topic_is_named(probe):
    probe.until(lambda: probe.health)
    assert probe.health[-1].level == DiagnosticStatus.ERROR
    assert "/camera/image_raw" in probe.health[-1].message


@pytest.mark.parametrize("encoding", ENCODERS)
@pytest.mark.parametrize("padding", [0, 18])
def test_every_encoding_gives_the_same_detections(probe, encoding, padding):
    found = show(probe, as_message(picture(), encoding, padding))
    assert boxes(found) == pytest.approx(np.array(BOXES), abs=3)
    assert [detection.id for detection in found.detections] == ["1", "2"]


def test_a_best_effort_camera_is_heard_too(probe):
    publisher = probe.create_publisher(Image, "camera/image_raw", qos_profile_sensor_data)
    assert len(show(probe, as_message(picture()), publisher=publisher).detections) == 2


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ({"height": 309}, "too few"),
        ({"step": 100}, "too few"),
        ({"encoding": "jpeg"}, "'jpeg'"),
        ({"encoding": "16UC1"}, "'16UC1'"),
        ({"width": 400}, "400x308, but the camera is calibrated for 410x308"),
        ({"width": 0, "height": 0}, "0x0"),
    ],
)
def test_a_bad_frame_is_refused_and_the_next_is_seen(probe, damage, words):
    message = as_message(picture())
    for field, value in damage.items():
        setattr(message, field, value)
    assert show(probe, message, lambda: words in probe.health[-1].message) is None
    assert len(show(probe, as_message(picture())).detections) == 2
    probe.until(lambda: probe.health[-1].level == DiagnosticStatus.OK)


@pytest.mark.parametrize("objects", [0, 2])
def test_crops_and_mask_carry_the_frame_s_stamp(probe, objects):
    crops, masks = probe.collect(Image, "crops"), probe.collect(Image, "mask")
    large, message = probe.collect(Image, "large_crops"), as_message(picture(BOXES[:objects]))

    def every():
        return all(some and some[-1].header == message.header for some in (crops, large, masks))

    show(probe, message, every)
    assert decode(large[-1]).shape == (48 * objects, 48, 3)
    assert decode(crops[-1]).shape == (28 * objects, 28, 3)
    mask = decode(masks[-1], "mono8")
    assert [mask[v, u] for u, v, _, _ in BOXES] == [1, 2][:objects] + [0] * (2 - objects)


def test_a_burst_of_frames_is_not_worked_off(probe):
    message, before = as_message(picture()), len(probe.found)
    for _ in range(100):
        message.header = to_header(next(STAMPS))
        probe.camera.publish(message)
    show(probe, message)
    assert len(probe.found) - before < 50


@pytest.mark.parametrize("kind", ["folder", "video"])
def test_the_camera_node_plays_its_source_round_and_round(probe, cell_file, tmp_path, kind):
    pictures = [picture(BOXES[:1]), picture()]
    source = tmp_path if kind == "folder" else tmp_path / "film.avi"
    video = cv2.VideoWriter(str(tmp_path / "film.avi"), cv2.VideoWriter.fourcc(*"FFV1"), 5, SIZE)
    for number, rgb in enumerate(pictures):
        PIL.Image.fromarray(rgb).save(tmp_path / f"{number}.png")
        video.write(rgb[..., ::-1].copy())
    video.release()
    (tmp_path / "0_broken.png").write_text("not a picture")
    with start_node("camera", cell=cell_file, source=source, rate=5) as camera:
        for objects in (2, 1, 2):
            found = probe.next(
                Detection2DArray,
                "detections",
                lambda m, n=objects: (
                    m.header.frame_id == "camera_optical_frame" and len(m.detections) == n
                ),
            )
        info, image = (
            probe.next(CameraInfo, "camera/camera_info"),
            probe.next(Image, "camera/image_raw"),
        )
        camera.assert_ends_cleanly()
    assert boxes(found) == pytest.approx(np.array(BOXES), abs=3)
    assert decode(image)[110, 150].tolist() == pytest.approx([60, 30, 20], abs=6)
    assert (info.width, info.height, info.k[0], info.k[2]) == (*SIZE, 770, 204.5)
    assert to_seconds(image.header.stamp) == pytest.approx(
        probe.get_clock().now().nanoseconds / 1e9, abs=60
    )
