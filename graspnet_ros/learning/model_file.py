"""Models on disk: safetensors, with a JSON header in the metadata. Nothing in a file is run."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar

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
NETWORK = "graspnet_ros"
"""The metadata's key. A network has one, because safetensors writes several in a random order."""
TAUGHT = "graspnet_ros_taught"
"""The key of taught objects, and the start of their tensors' names."""
LARGEST = 10**9
"""Bytes in a file."""
_TOO_LARGE = "a model file has at most 1 GB"

Tensors = dict[str, torch.Tensor]
_Kinds = Mapping[str, type[Network]]
_Fields = TypeVar("_Fields", bound=BaseModel)
Metres = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class _Header(BaseModel):
    format: int = Field(ge=1)
    architecture: str
    settings: dict[str, Any]
    preprocessing: str
    labels: tuple[Annotated[str, Field(min_length=1)], ...] = Field(min_length=1)
    heights: dict[str, Metres]
    size_limits: dict[str, tuple[Metres, Metres, Metres, Metres]]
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
    write(path, *pack(model))


def load_model(path: Path, kinds: _Kinds = ARCHITECTURES) -> Model:
    """Read and check a network. Whatever is wrong with the file gives one `GraspnetError`."""
    with opened(path) as content:
        return unpack(*content, kinds)


def write(path: Path, metadata: dict[str, str], tensors: Tensors) -> None:
    if len(content := safetensors.torch.save(tensors, metadata)) > LARGEST:
        raise GraspnetError(f"cannot write the model {path}: {_TOO_LARGE}")
    try:
        write_whole(path, content)
    except OSError as error:
        raise GraspnetError(f"cannot write the model {path}: {error.strerror}") from None


@contextmanager
def opened(path: Path) -> Iterator[tuple[dict[str, str], Tensors]]:
    """A file's metadata and tensors. A `ValueError` in the block is blamed on the file."""
    try:
        if not path.is_file():
            raise ValueError("there is no such file (`graspnet teach` or `make-model` makes one)")
        if path.stat().st_size > LARGEST:
            raise ValueError(_TOO_LARGE)
        content = path.read_bytes()  # once, since another process may replace the file
        tensors = safetensors.torch.load(content)
        header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
        yield header.get("__metadata__") or {}, tensors
        return
    except (safetensors.SafetensorError, KeyError):
        reason = "it is cut short, or not a safetensors file"
    except (OSError, ValueError) as error:
        reason = str(error)
    raise GraspnetError(f"cannot use the model {path}: {reason}")


def pack(model: Model) -> tuple[dict[str, str], Tensors]:
    network = model.network
    header = _Header(
        format=FORMAT,
        architecture=network.architecture,
        settings=network.settings,
        preprocessing=network.preprocessing,
        **{name: getattr(model, name) for name in _FACTS},
    )
    tensors = {name: _stored(tensor) for name, tensor in network.state_dict().items()}
    return {NETWORK: header.model_dump_json(exclude_defaults=True)}, tensors


def unpack(metadata: dict[str, str], tensors: Tensors, kinds: _Kinds = ARCHITECTURES) -> Model:
    if NETWORK not in metadata:
        taught = TAUGHT in metadata
        raise ValueError("it holds no network" if taught else "it was not made by graspnet")
    header = read_header(metadata[NETWORK], _Header, FORMAT)
    if len(set(header.labels)) < len(header.labels):
        raise ValueError("a label occurs twice")
    weights = {name: each for name, each in tensors.items() if not name.startswith(TAUGHT)}
    return Model(_build(header, weights, kinds), **{name: getattr(header, name) for name in _FACTS})


def read_header(text: str, kind: type[_Fields], newest: int) -> _Fields:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("its header is not JSON") from None
    version = fields.get("format") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > newest:
        raise ValueError(f"it has format {version}, newer than {newest}: upgrade graspnet_ros")
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, ("header", *first["loc"])))
        raise ValueError(f"{where}: {first['msg']}") from None


def _build(header: _Header, tensors: Tensors, kinds: _Kinds) -> Network:
    kind = kinds.get(header.architecture)
    if kind is None:
        known = ", ".join(kinds)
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
