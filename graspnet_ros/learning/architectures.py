"""Every kind of network, by name."""

import torch

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.cnn_grasp import CnnGrasp
from graspnet_ros.learning.dbn import DBN
from graspnet_ros.learning.dlnet import DLNet
from graspnet_ros.learning.mcnn import MCNN
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.settings import Settings

ARCHITECTURES: dict[str, type[Network]] = {
    kind.architecture: kind for kind in (DBN, MCNN, DLNet, CnnGrasp)
}


def _kind(architecture: str) -> type[Network]:
    if architecture not in ARCHITECTURES:
        known = ", ".join(ARCHITECTURES)
        raise GraspnetError(f"the architecture {architecture!r} is not one of: {known}")
    return ARCHITECTURES[architecture]


def preset(architecture: str, name: str = "default") -> Settings:
    presets = _kind(architecture).presets
    if name not in presets:
        raise GraspnetError(f"{architecture} has no preset {name!r}, only: {', '.join(presets)}")
    return presets[name]


def build(settings: Settings, classes: int, grey: bool = False) -> Network:
    """An untrained network."""
    kind = _kind(settings.architecture)
    try:
        return kind(classes, **(kind.for_grey(settings.network) if grey else settings.network))
    except (TypeError, ValueError, LookupError, RuntimeError) as error:
        raise GraspnetError(f"these are not a {kind.architecture}'s settings: {error}") from None


def picture_side(settings: Settings) -> int:
    """Of the pictures that such a network takes, in pixels."""
    with torch.device("meta"):
        return build(settings, 2).side
