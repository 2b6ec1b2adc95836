"""From an outline to ranked grasps."""

from graspnet_ros.grasping.jaw import Grasp, Jaw
from graspnet_ros.grasping.ranking import rank_grasps

__all__ = ["Grasp", "Jaw", "rank_grasps"]
