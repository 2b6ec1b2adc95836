"""MoveIt's parameters: the files in config/, completed from the arm's model."""

from collections.abc import Iterable
from string import Template
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import yaml

from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.resources import shipped

BRISK = (2.4, 12.0)
"""The joints' speed and acceleration that the Cartesian limits in config/ suit."""


def moveit_parameters(arm: ArmModel, may_touch: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """`may_touch` holds the pairs of links that are not checked against each other."""
    parameters: dict[str, Any] = {"robot_description": arm.urdf}
    for part in ("kinematics", "limits", "pipelines"):
        parameters |= yaml.safe_load(shipped(f"config/moveit_{part}.yaml").read_bytes())
    pairs = (
        f'<disable_collisions link1={quoteattr(a)} link2={quoteattr(b)} reason="Adjacent"/>'
        for a, b in may_touch
    )
    parameters["robot_description_semantic"] = Template(
        shipped("config/moveit.srdf").read_text()
    ).substitute(robot=escape(arm.model.name), base=escape(arm.base), may_touch="".join(pairs))
    parameters["robot_description_planning"]["joint_limits"] = {
        name: {"has_acceleration_limits": True, "max_acceleration": acceleration}
        for name, acceleration in zip(arm.names, arm.acceleration.tolist(), strict=True)
    }
    # Pilz refuses a line that the joints cannot keep up with, though its timing is not used.
    pace = float(min(1, arm.velocity.min() / BRISK[0], (arm.acceleration.min() / BRISK[1]) ** 0.5))
    parameters["straight"]["plan_request_params"] |= {
        "max_velocity_scaling_factor": pace,
        "max_acceleration_scaling_factor": pace**2,
    }
    return parameters
