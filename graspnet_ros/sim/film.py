"""An animation of a simulated cell at work, beside what its camera saw."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import PIL.Image

from graspnet_ros.arrays import Image
from graspnet_ros.perception.drawing import draw_object, draw_text
from graspnet_ros.sim.simulator import Simulator
from graspnet_ros.task.outcomes import Result
from graspnet_ros.task.pick_place import Progress
from graspnet_ros.task.sight import Sighting
from graspnet_ros.task.watcher import Watcher

PERIOD = 0.1
"""Simulated seconds between the animation's frames. It plays in real time."""
LONGEST = 600
"""Frames that are kept."""
_PANEL, _LINE = 400, 22  # pixels: the width of the camera's side, and a line of text
_INK, _PAPER = (235, 235, 235), (28, 30, 34)


class Film:
    """Stands in for a simulator, and takes pictures of it while time passes."""

    watcher: Watcher

    def __init__(self, sim: Simulator) -> None:
        self._sim = sim
        self._frames: list[PIL.Image.Image] = []
        self._next = 0.0
        self._seen: tuple[Sighting, ...] = ()
        self._picture: Image | None = None
        self._results: list[str] = []
        self._request = self._phase = ""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._sim, name)

    def sleep(self, seconds: float) -> None:
        self._sim.sleep(seconds)
        if self._sim.now() >= self._next and len(self._frames) < LONGEST:
            self._next = (self._sim.now() // PERIOD + 1) * PERIOD
            self._frames.append(PIL.Image.fromarray(self._compose()))

    def begin(self, request: str) -> None:
        self._request, self._phase = request, ""

    def progress(self, progress: Progress) -> None:
        self._phase = progress.phase
        if progress.seen != self._seen:  # so the watcher's last picture is the one that showed it
            self._picture, self._seen = _annotated(self.watcher.view, progress), progress.seen

    def end(self, result: Result) -> None:
        self._results.append(f"{result.request}: {result.outcome}")
        self._request = ""

    def save(self, path: Path) -> None:
        """Write a GIF that rests on the last moment. One palette keeps it small and steady."""
        frames = [*self._frames, PIL.Image.fromarray(self._compose())]
        samples = np.vstack([np.asarray(f) for f in frames[:: 1 + len(frames) // 6]])
        pixels = samples.reshape(-1, 3)
        rare = np.unique(pixels[::3], axis=0)  # or the table would take nearly every colour
        colours = np.vstack([rare, pixels[:: 1 + len(pixels) // (2 * len(rare))]])
        palette = PIL.Image.fromarray(colours[None]).quantize(255, kmeans=1)
        first, *rest = (f.quantize(palette=palette, dither=PIL.Image.Dither.NONE) for f in frames)
        durations = [1000 * PERIOD] * len(rest) + [2000]
        first.save(path, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)

    def _compose(self) -> Image:
        view = self._sim.view()
        panel = np.full((len(view), _PANEL, 3), _PAPER, np.uint8)
        top = 0
        if self._picture is not None:
            top = min(len(self._picture), len(panel))
            panel[:top] = self._picture[:top]
        lines = self._results + [f"{self._request}: {self._phase}..."] * bool(self._request)
        room = (len(panel) - top) // _LINE - 1
        for row, line in enumerate(lines[max(0, len(lines) - room) :], 1):
            draw_text(panel, line, (12, top + row * _LINE + 4), _INK, 0.5, _PAPER)
        return np.hstack([view, panel])


def _annotated(image: Image, progress: Progress) -> Image:
    scale = _PANEL / image.shape[1]
    picture = np.asarray(cv2.resize(image, None, None, scale, scale, cv2.INTER_AREA), np.uint8)
    for sighting in progress.seen:
        small = replace(sighting.detection, outline=sighting.detection.outline * scale)
        draw_object(picture, small, sighting.label or "unknown", bool(sighting.label), 0.38)
    return picture
