"""The cell file: table, work area, camera, drop places, arm and gripper. SI units, base frame."""

from graspnet_ros.cell.camera import CameraSpec
from graspnet_ros.cell.file import load_cell
from graspnet_ros.cell.layout import Cell
from graspnet_ros.cell.robot import GripperSpec
from graspnet_ros.cell.table import Place

__all__ = ["CameraSpec", "Cell", "GripperSpec", "Place", "load_cell"]
