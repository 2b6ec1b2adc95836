"""Naming objects, or saying that they are unknown."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from graspnet_ros.arrays import Image
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.model_file import load_model
from graspnet_ros.learning.namer import Namer, Naming
from graspnet_ros.learning.taught import Taught
from graspnet_ros.learning.taught_file import load_taught
from graspnet_ros.perception.crops import crop
from graspnet_ros.perception.detection import Detection
from graspnet_ros.resources import shipped

__all__ = ["GRASP_TYPE_MODEL", "SHIPPED_MODEL", "Naming", "Recognizer", "namer_of"]

SHIPPED_MODEL = "models/dbn.safetensors"
GRASP_TYPE_MODEL = "models/grasp_types.safetensors"
_log = logging.getLogger(__name__)


def namer_of(taught: Taught, base: Path | None = None) -> Namer:
    """`base` is the network for a file that has none; by default the shipped one."""
    return Namer(taught, taught.model or load_model(base or shipped(SHIPPED_MODEL)))


class Recognizer:
    """The model in a file, by default the shipped one. It follows changes to that file."""

    def __init__(self, path: Path | None = None, base: Path | None = None) -> None:
        self.path, self._base = shipped(SHIPPED_MODEL) if path is None else Path(path), base
        self._seen = self._stamp()
        self._namer = namer_of(load_taught(self.path), base)
        self.side = self._namer.model.network.side
        self.problem = ""
        """Why the file's last change was not taken up; empty if it was."""

    @property
    def labels(self) -> tuple[str, ...]:
        return self.current().labels

    @property
    def heights(self) -> dict[str, float]:
        """Metres, by label."""
        return self.current().heights

    def _stamp(self) -> tuple[int, ...]:
        try:
            facts = self.path.stat()
        except OSError:
            return ()
        return facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns

    def current(self) -> Namer:
        """What the file holds, or held when it was last good."""
        if (stamp := self._stamp()) != self._seen:
            try:
                namer = namer_of(load_taught(self.path), self._base)
                if namer.model.network.side != self.side:
                    raise GraspnetError(f"{self.path} takes other crops now: restart to use it")
                self._namer, self.problem = namer, ""
            except GraspnetError as error:
                self.problem = str(error)
                _log.warning("%s; going on with what it held before", error)
            self._seen = stamp
        return self._namer

    def name(
        self, image: Image, objects: Sequence[Detection], scale: float, measured: bool = True
    ) -> list[Naming]:
        """Name objects in a picture that has `scale` metres a pixel, `measured` or guessed."""
        sizes = [(each.length * scale, each.width * scale) for each in objects]
        return self.recognize([crop(image, each, self.side) for each in objects], sizes, measured)

    def recognize(
        self, crops: Sequence[Image], sizes: ArrayLike, measured: bool = True
    ) -> list[Naming]:
        """Name upright crops. `sizes` holds each object's length and width in metres."""
        if len(crops) == 0:
            return []
        side, metres = self.side, np.asarray(sizes, np.float32)
        if any(each.shape != (side, side, 3) or each.dtype != np.uint8 for each in crops):
            raise GraspnetError(f"the recognizer takes {side}x{side} crops of 8-bit RGB")
        if metres.shape != (len(crops), 2) or not np.all(np.isfinite(metres) & (metres > 0)):
            raise GraspnetError("the recognizer needs a positive length and width for each crop")
        return self.current().name(crops, metres, measured)
