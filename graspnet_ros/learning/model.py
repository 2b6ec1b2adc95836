"""A trained network, with all that is needed to name objects by it."""

from dataclasses import dataclass

from graspnet_ros.learning.dataset import Framing
from graspnet_ros.learning.network import Network


@dataclass(frozen=True, eq=False)
class Model:
    network: Network
    """It has one output for each label, and a last one for everything else."""
    labels: tuple[str, ...]
    heights: dict[str, float]
    """Metres, of the labels whose height is known."""
    size_limits: dict[str, tuple[float, float, float, float]]
    """Metres: a label's least length and width, then its greatest."""
    threshold: float
    """The least probability at which a label is given."""
    command: str
    """What made it."""
    framing: Framing = "whole"
