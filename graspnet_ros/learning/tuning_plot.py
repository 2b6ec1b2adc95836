"""The search's progress, after figures 3 and 4 of Hossain, Capi and Jindai."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from graspnet_ros.learning.plots import save_figure
from graspnet_ros.learning.tuning import Generation


def draw_progress(history: Sequence[Generation], path: Path) -> None:
    """Each island's best fitness, and every individual's with the borders between islands."""
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    curves, everyone = figure.subplots(1, 2)
    numbers = [generation.number for generation in history]
    bests = np.array([[min(island) for island in each.islands] for each in history])
    for number, curve in enumerate(bests.T, 1):
        curves.plot(numbers, curve, "o-", ms=4, alpha=0.8, label=f"island {number}")
    first, lowest = numbers[bests.min(1).argmin()], bests.min()
    curves.plot(first, lowest, "k*", ms=13, label=f"best: {lowest:.3f}")
    curves.set(title="Best of each island", ylabel="fitness (less is better)")
    curves.legend()

    fitness = np.array([np.concatenate(each.islands) for each in history])
    edges = np.arange(len(history) + 1) + 0.5
    cells = everyone.pcolormesh(edges, np.arange(fitness.shape[1] + 1), fitness.T, norm=LogNorm())
    for borders in np.cumsum([list(map(len, each.islands)) for each in history], 1).T[:-1]:
        everyone.stairs(borders, edges, baseline=None, color="white", lw=2)
    everyone.set(title="Every individual", ylabel="individuals, from island 1 up")
    everyone.yaxis.set_major_locator(MaxNLocator(integer=True))
    ticks = LogLocator(subs=(1, 2, 5), numticks=20)
    figure.colorbar(cells, label="fitness", ticks=ticks, format="%g").minorticks_off()
    for axes in (curves, everyone):
        axes.set(xlabel="generation", xlim=edges[[0, -1]])
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    save_figure(figure, path)
