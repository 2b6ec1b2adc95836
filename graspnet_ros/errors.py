"""The errors that graspnet_ros raises on purpose."""


class GraspnetError(Exception):
    """A problem that a person can act on. The message names the cause."""
