"""Taught objects on disk: a model file with their views, and with or without a network."""

import zlib
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from pydantic import BaseModel, Field

from graspnet_ros.learning import model_file
from graspnet_ros.learning.matcher import COLUMNS, edition, embeddings_of
from graspnet_ros.learning.model_file import Metres, Tensors
from graspnet_ros.learning.taught import KeptView, Taught, TaughtObject
from graspnet_ros.resources import shipped, users_own

FORMAT = 1
_Name = Annotated[str, Field(min_length=1)]


class _View(BaseModel):
    scale: Metres
    measured: bool


class _Object(BaseModel):
    views: list[_View] = Field(min_length=1)
    height: Metres | None
    mistaken_for: list[str]


class _Header(BaseModel):
    format: int = Field(ge=1)
    objects: dict[_Name, _Object]
    renamed: dict[str, _Name | None]
    embedder: int
    checksum: int


def own_model() -> Path:
    """Where objects are taught by default. It need not exist."""
    return users_own("objects.safetensors")


def is_shipped(path: Path) -> bool:
    """Whether it is one of the package's models, which nothing is taught into."""
    return any(path.resolve() == each.resolve() for each in shipped("models").iterdir())


def _key(number: int, index: int, part: str) -> str:
    return f"{model_file.TAUGHT}.{number}.{index}.{part}"


def _checksum(tensors: Tensors) -> int:
    total = 0
    for name in sorted(name for name in tensors if name.startswith(model_file.TAUGHT)):
        total = zlib.crc32(tensors[name].flatten().view(torch.uint8).numpy().data, total)
    return total


def save_taught(taught: Taught, path: Path) -> None:
    """If that is interrupted, an earlier file stays whole."""
    metadata, tensors = model_file.pack(taught.model) if taught.model else ({}, {})
    objects = {}
    for number, (name, each) in enumerate(taught.objects.items()):
        for index, view in enumerate(each.views):
            parts = {"png": np.frombuffer(view.png, np.uint8), "outline": view.outline}
            for part, array in (parts | {"embeddings": view.embeddings}).items():
                tensors[_key(number, index, part)] = torch.tensor(array).contiguous()
        views = [_View(scale=view.scale, measured=view.measured) for view in each.views]
        others = sorted(each.mistaken_for)
        objects[name] = _Object(views=views, height=each.height, mistaken_for=others)
    header = _Header(
        format=FORMAT,
        objects=objects,
        renamed=taught.renamed,
        embedder=edition(),
        checksum=_checksum(tensors),
    )
    model_file.write(path, metadata | {model_file.TAUGHT: header.model_dump_json()}, tensors)


def load_taught(path: Path) -> Taught:
    """From any model file. Whatever is wrong with it gives one `GraspnetError`."""
    if path == own_model() and not path.exists():
        return Taught()
    with model_file.opened(path) as (metadata, tensors):
        if model_file.TAUGHT not in metadata:
            return Taught(model=model_file.unpack(metadata, tensors))
        header = model_file.read_header(metadata[model_file.TAUGHT], _Header, FORMAT)
        if header.checksum != _checksum(tensors):
            raise ValueError("its views are damaged")
        objects = {
            name: TaughtObject(
                [_view(header, tensors, number, *pair) for pair in enumerate(each.views)],
                each.height,
                set(each.mistaken_for),
            )
            for number, (name, each) in enumerate(header.objects.items())
        }
        model = model_file.unpack(metadata, tensors) if model_file.NETWORK in metadata else None
        return Taught(objects, header.renamed, model)


def _view(header: _Header, tensors: Tensors, number: int, index: int, facts: _View) -> KeptView:
    def part(name: str, *columns: int) -> np.ndarray:
        tensor = tensors.get(key := _key(number, index, name), torch.empty(0))
        if not tensor.numel() or not tensor.ndim or tensor.shape[1:] != columns:
            raise ValueError(f"tensor {key} is missing, or has the wrong shape")
        if columns and not np.isfinite(array := tensor.double().numpy()).all():
            raise ValueError(f"tensor {key} holds values that are not finite real numbers")
        return array if columns else tensor.byte().numpy()

    png, none = part("png").tobytes(), np.empty(0, np.float32)
    view = KeptView(png, part("outline", 2), facts.scale, facts.measured, none)
    if header.embedder != edition():
        return replace(view, embeddings=embeddings_of(view.unpacked()))
    return replace(view, embeddings=part("embeddings", COLUMNS).astype(np.float32))
