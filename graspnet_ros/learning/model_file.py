"""Models on disk: safetensors, with a JSON header in the metadata. Nothing in a file is run."""

import json
from pathlib import Path
from typing import Annotated, Any

import safetensors
import safetensors.torch
import torch
from pydantic import BaseModel, Field, ValidationError

from graspnet_ros.errors import GraspnetError
from graspnet_ros.files import write_whole
from graspnet_ros.learning.architectures import ARCHITECTURES
from graspnet_ros.learning.dataset import Framing
from graspnet_ros.learning.model import Model
from graspnet_ros.learning.network import Network

FORMAT = 1
_KEY = "graspnet_ros"  # one key, because safetensors writes several in a random order

_Metres = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class _Header(BaseModel):
    format: int = Field(ge=1)
    architecture: str
    settings: dict[str, Any]
    preprocessing: str
    labels: tuple[Annotated[str, Field(min_length=1)], ...] = Field(min_length=1)
    heights: dict[str, _Metres]
    size_limits: dict[str, tuple[_Metres, _Metres, _Metres, _Metres]]
    threshold: float = Field(ge=0, le=1)
    command: str
    framing: Framing = "whole"


_FACTS = ("labels", "heights", "size_limits", "threshold", "command", "framing")


def _stored(tensor: torch.Tensor) -> torch.Tensor:
    """As float16, unless a value is too large for that."""
    half = tensor.cpu().half()
    return (half if half.isfinite().all() else tensor.cpu().float()).contiguous()


def save_model(model: Model, path: Path) -> None:
    """Write the weights as float16. If that is interrupted, an earlier file stays whole."""
    network = model.network
    header = _Header(
        format=FORMAT,
        architecture=network.architecture,
        settings=network.settings,
        preprocessing=network.preprocessing,
        **{name: getattr(model, name) for name in _FACTS},
    )
    tensors = {name: _stored(tensor) for name, tensor in network.state_dict().items()}
    content = safetensors.torch.save(tensors, {_KEY: header.model_dump_json(exclude_defaults=True)})
    try:
        write_whole(path, content)
    except OSError as error:
        raise GraspnetError(f"cannot write the model {path}: {error.strerror}") from None


def load_model(path: Path) -> Model:
    """Read and check a model. Whatever is wrong with the file gives one `GraspnetError`."""
    try:
        if not path.is_file():
            raise ValueError("there is no such file (`graspnet make-model -o FILE` makes one)")
        with safetensors.safe_open(path, "pt") as file:
            header = _read_header((file.metadata() or {}).get(_KEY))
            tensors = {name: file.get_tensor(name) for name in list(file.keys())}
        network = _build(header, tensors)
    except safetensors.SafetensorError:
        reason = "it is cut short, or not a safetensors file"
    except (OSError, ValueError) as error:
        reason = str(error)
    else:
        return Model(network, **{name: getattr(header, name) for name in _FACTS})
    raise GraspnetError(f"cannot use the model {path}: {reason}")


def _read_header(text: str | None) -> _Header:
    if text is None:
        raise ValueError("it was not made by graspnet")
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("its header is not JSON") from None
    version = fields.get("format") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise ValueError(f"it has format {version}, newer than {FORMAT}: upgrade graspnet_ros")
    try:
        header = _Header.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, ("header", *first["loc"])))
        raise ValueError(f"{where}: {first['msg']}") from None
    if len(set(header.labels)) < len(header.labels):
        raise ValueError("a label occurs twice")
    return header


def _build(header: _Header, tensors: dict[str, torch.Tensor]) -> Network:
    kind = ARCHITECTURES.get(header.architecture)
    if kind is None:
        known = ", ".join(ARCHITECTURES)
        raise ValueError(f"its architecture is {header.architecture!r}, not one of: {known}")
    try:
        with torch.device("meta"):  # takes no memory, whatever sizes the header claims
            network = kind(len(header.labels) + 1, **header.settings)
    except (TypeError, ValueError, LookupError, RuntimeError):
        raise ValueError(f"its settings do not describe a {header.architecture}") from None
    if header.preprocessing != network.preprocessing:
        raise ValueError(f"it expects input as {header.preprocessing!r}: make it again")
    wanted = network.state_dict()
    if odd := sorted(wanted.keys() ^ tensors.keys()):
        raise ValueError(f"tensor {odd[0]} is {'missing' if odd[0] in wanted else 'unexpected'}")
    for name, tensor in tensors.items():
        if tensor.shape != wanted[name].shape:
            shapes = f"{list(tensor.shape)}, not {list(wanted[name].shape)}"
            raise ValueError(f"tensor {name} has shape {shapes}")
        if not tensor.is_floating_point() or not tensor.float().isfinite().all():
            raise ValueError(f"tensor {name} holds values that are not finite real numbers")
    network.load_state_dict(
        {name: tensor.to(wanted[name].dtype, copy=True) for name, tensor in tensors.items()},
        assign=True,
    )
    return network.eval()
