"""From an outline to ranked grasps."""
