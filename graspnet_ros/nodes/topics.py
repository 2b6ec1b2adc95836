"""The names and qualities of service that the nodes agree on. All are relative."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

IMAGE = "camera/image_raw"
CAMERA_INFO = "camera/camera_info"
DEPTH = "camera/depth"
BACKGROUND = "camera/background"
DETECTIONS = "detections"
CROPS = "crops"
LARGE_CROPS = "large_crops"
MASK = "mask"
RECTIFIED = "detector/image"
DETECTOR_STATUS = "detector/status"
LABELS = "labels"
GRASP_TYPES = "grasp_types"
LABEL_INFO = "label_info"
JOINT_STATES = "joint_states"
REQUEST = "object_request"
STATUS = "pick_place/status"
MARKERS = "pick_place/markers"
STOP = "pick_place/stop"
RESET = "pick_place/reset"
STOPPED = "pick_place/stopped"
ARM_ACTION = "arm_controller/follow_joint_trajectory"
GRIPPER_ACTION = "gripper_controller/gripper_cmd"
VIEW = "mujoco/view"
SHUFFLE = "mujoco/shuffle"
GROUND_TRUTH = "mujoco/ground_truth"

CROP_TOPICS = {28: CROPS, 48: LARGE_CROPS}
"""By the side of each crop, in pixels."""
CAMERA_FRAME = "camera_optical_frame"

NEWEST = QoSProfile(depth=1)
"""For publishers of frames. Being reliable, they suit subscribers of either kind."""
PAIRED = QoSProfile(depth=2)
"""For what is joined to another topic by its stamp."""


def sensor_data(depth: int = 1) -> QoSProfile:
    """For subscribers to drivers. Being best-effort, they suit publishers of either kind."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


def latched(depth: int = 1) -> QoSProfile:
    """A late subscriber still gets the last messages."""
    return QoSProfile(depth=depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)
