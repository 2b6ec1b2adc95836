"""Gazebo's camera sensors: the cell's, and a bystander's."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import CameraSpec, Cell
from graspnet_ros.cell.camera import LensSpec
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import transform
from graspnet_ros.sim.gazebo_xml import leaf, pose, tag
from graspnet_ros.sim.optics import optics_of
from graspnet_ros.sim.world import Scene, true_camera

OVERHEAD, BYSTANDER = "overhead_camera", "bystander_camera"
"""The models' names."""
IMAGE_TOPICS = {OVERHEAD: "/camera/image_raw", BYSTANDER: "/view/image_raw"}
INFO_TOPIC = "/camera/camera_info"

_OPTICAL_T_SENSOR = np.array([[0.0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0], [0, 0, 0, 1]])
"""A Gazebo camera looks along its x, with z up."""
_VIEW = CameraSpec(
    size=(640, 480),
    focal=(594, 594),
    principal_point=(319.5, 239.5),
    position=(1.3, 0.25, 0.75),
    rpy=(-2.0, 0, 1.93),
)


@dataclass(frozen=True)
class Stream:
    rate: float
    """Frames a simulated second."""
    frame: str
    """The name of the optical frame, for the messages' headers."""


def overhead_pose(cell: Cell, scene: Scene) -> Floats:
    """Of the model, which is where the camera really is."""
    return scene.base_T_camera(cell) @ _OPTICAL_T_SENSOR


def overhead_camera(cell: Cell, scene: Scene, stream: Stream | None = None) -> Element:
    """It streams with the scene's noise, or else renders without noise when triggered."""
    camera = _camera(optics_of(cell).pinhole, stream is None)
    if stream is not None:
        if any(true_camera(cell).distortion):
            raise GraspnetError(
                "Gazebo's camera streams no lens distortion: use hardware:=mujoco, "
                "or a cell file without `distortion`"
            )
        camera.extend(
            [leaf("camera_info_topic", INFO_TOPIC), leaf("optical_frame_id", stream.frame)]
        )
        if scene.noise:
            camera.append(tag("noise", type="gaussian", mean=0, stddev=scene.noise / 255))
    return _model(OVERHEAD, overhead_pose(cell, scene), camera, stream.rate if stream else 0)


def bystander_camera() -> Element:
    """It renders only when triggered."""
    placed = transform(_VIEW.position, _VIEW.rpy) @ _OPTICAL_T_SENSOR
    return _model(BYSTANDER, placed, _camera(_VIEW, True), 0)


def _camera(spec: LensSpec, triggered: bool) -> Element:
    (width, height), (fx, fy), (cx, cy) = spec.size, spec.focal, spec.principal_point
    # Gazebo reports the intrinsics, and renders by the projection with pixel centres at halves.
    intrinsics = tag("intrinsics", fx=fx, fy=fy, cx=cx, cy=cy, s=0)
    projection = tag("projection", p_fx=fx, p_fy=fy, p_cx=cx + 0.5, p_cy=cy + 0.5)
    return tag(
        "camera",
        tag("image", width=width, height=height, format="R8G8B8", anti_aliasing=4),
        tag("clip", near=0.05, far=5),
        tag("lens", intrinsics, projection, type="gnomonical", scale_to_hfov=False),
        horizontal_fov=2 * np.arctan(width / 2 / fx),
        triggered=triggered,
    )


def _model(name: str, placed: Floats, camera: Element, rate: float) -> Element:
    topic = IMAGE_TOPICS[name]
    sensor = tag("sensor", camera, name_=name, type_="camera", topic=topic, update_rate=rate)
    return tag("model", pose(placed), tag("link", sensor, name_="link"), name_=name, static=True)
