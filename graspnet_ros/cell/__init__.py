"""The cell file: table, work area, camera, drop places, arm and gripper. SI units, base frame."""

from graspnet_ros.cell.camera import CameraSpec
from graspnet_ros.cell.file import load_cell
from graspnet_ros.cell.layout import Cell
from graspnet_ros.cell.robot import GripperSpec
from graspnet_ros.cell.table import Bin

__all__ = ["Bin", "CameraSpec", "Cell", "GripperSpec", "load_cell"]
