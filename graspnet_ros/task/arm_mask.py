"""The robot's own shape in the camera's picture."""

from graspnet_ros.arrays import Floats, Mask
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.collision import CollisionModel
from graspnet_ros.perception.camera import CameraModel


class ArmMask:
    def __init__(self, camera: CameraModel, arm: ArmModel) -> None:
        self._camera, self._solids = camera, CollisionModel(arm)

    def __call__(self, positions: Floats, opening: float) -> Mask:
        """The pixels that the robot covers."""
        return self._camera.silhouette(self._solids.hulls(positions, opening))
