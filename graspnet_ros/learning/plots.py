"""Pictures of a training: its curves, its confusions and what the network has learned."""

import io
import math
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import PIL.Image
import torch
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from graspnet_ros.files import write_whole
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.evaluation import confusion
from graspnet_ros.learning.trainer import Trained
from graspnet_ros.learning.training import Epoch

TILES_A_ROW = 12
LEGIBLE = 80
"""With more classes, a confusion matrix has no room for their names and counts."""


def save_figure(figure: Figure, path: Path) -> None:
    picture = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # of letters that the font lacks
        figure.savefig(picture, format="png")
    write_whole(path, picture.getvalue())


def draw_curves(history: Sequence[Epoch], path: Path) -> None:
    figure = Figure((9, 3.5), layout="constrained")
    losses, accuracies = figure.subplots(1, 2)
    epochs, style = range(1, len(history) + 1), ".-" if len(history) < 50 else "-"
    losses.plot(epochs, [epoch.loss for epoch in history], style, label="training")
    losses.plot(epochs, [epoch.validation_loss for epoch in history], style, label="validation")
    losses.legend()
    accuracies.plot(epochs, [100 * epoch.validation_accuracy for epoch in history], f"C1{style}")
    for axes, name in ((losses, "cross-entropy"), (accuracies, "validation accuracy (%)")):
        axes.set(xlabel="epoch", ylabel=name)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
    save_figure(figure, path)


def draw_confusion(counts: NDArray[np.int64], labels: Sequence[str], path: Path) -> None:
    legible = len(labels) <= LEGIBLE
    side = 4 + 0.25 * len(labels) if legible else 14
    figure = Figure((side, side), layout="constrained")
    axes = figure.subplots()
    shares = counts / counts.sum(1, keepdims=True).clip(1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="nearest")
    if legible:
        for row, column in np.argwhere(counts):
            colour = "white" if shares[row, column] > 0.5 else "black"
            count = axes.text(column, row, counts[row, column], ha="center", va="center")
            count.set(color=colour, size=8, in_layout=False)
        names = [label[:30] for label in labels]
        slant = 90 * (max(map(len, names)) > 2)
        axes.set_xticks(range(len(names)), names, rotation=slant, parse_math=False)
        axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set(xlabel="answer", ylabel="truth", title=f"{counts.trace()} of {counts.sum()} right")
    save_figure(figure, path)


def draw_tiles(tiles: torch.Tensor, path: Path) -> None:
    """N x (1 or 3) x height x width values from 0 to 1, enlarged, with white between them."""
    zoom, rows = math.ceil(64 / tiles.shape[-1]), math.ceil(len(tiles) / TILES_A_ROW)
    large = tiles.expand(-1, 3, -1, -1).repeat_interleave(zoom, 2).repeat_interleave(zoom, 3)
    margins = (1, 1, 1, 1, 0, 0, 0, rows * TILES_A_ROW - len(tiles))
    grid = torch.nn.functional.pad(large, margins, value=1).unflatten(0, (rows, TILES_A_ROW))
    sheet = grid.permute(0, 3, 1, 4, 2).flatten(2, 3).flatten(0, 1)
    picture = io.BytesIO()
    PIL.Image.fromarray((255 * sheet.clamp(0, 1)).byte().numpy()).save(picture, "png")
    write_whole(path, picture.getvalue())


def draw_all(trained: Trained, data: Dataset, folder: Path) -> None:
    """The confusions and illustrations are of `data`."""
    model = trained.model
    folder.mkdir(parents=True, exist_ok=True)
    draw_curves(trained.history, folder / "curves.png")
    draw_confusion(confusion(model, data), model.labels, folder / "confusion.png")
    sample = data.batch(np.linspace(0, len(data) - 1, TILES_A_ROW).astype(np.int64))
    with torch.no_grad():
        for name, tiles in model.network.illustrations(sample).items():
            draw_tiles(tiles, folder / f"{name}.png")
