"""Teaching, renaming and forgetting objects. Each change to a file is whole, or not made."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.matcher import embeddings_of
from graspnet_ros.learning.namer import ALIKE, Namer
from graspnet_ros.learning.recognizer import namer_of
from graspnet_ros.learning.taught import KeptView, Taught, TaughtObject
from graspnet_ros.learning.taught_file import is_shipped, load_taught, own_model, save_taught
from graspnet_ros.learning.views import View
from graspnet_ros.names import object_name, plain

MOST_VIEWS = 25
"""Of one object."""
MOST_OBJECTS = 200
HEIGHTS = (0.0005, 0.5)
"""The least and the greatest, in metres."""


@dataclass(frozen=True)
class Lesson:
    label: str
    views: int
    """How many the object has now."""
    resembles: tuple[str, ...]
    """Other objects that it is close to. What could be either is unknown."""


def teach(path: Path, name: str, views: Sequence[View], height: float | None = None) -> Lesson:
    """Add views to an object, which may be new, in a file, which may be new too."""
    name = object_name(name)
    check_lesson(len(views), height)
    with _changing(path) as namer:
        lesson = learn(namer, name, views, height)
    return lesson


def check_lesson(views: int, height: float | None) -> None:
    if not 1 <= views <= MOST_VIEWS:
        raise GraspnetError(f"an object has from 1 to {MOST_VIEWS} views, not {views}")
    if height is not None and not HEIGHTS[0] <= height <= HEIGHTS[1]:
        raise GraspnetError(
            f"a height is in metres, from {HEIGHTS[0]} to {HEIGHTS[1]}: not {height}"
        )


def learn(namer: Namer, name: str, views: Sequence[View], height: float | None = None) -> Lesson:
    """Teach in memory: this changes `namer.taught`, from which to make the next `Namer`."""
    objects = namer.taught.objects
    if name not in namer.labels:
        _require_free(namer, name)
    if name not in objects and len(objects) >= MOST_OBJECTS:
        raise GraspnetError(f"a file holds at most {MOST_OBJECTS} objects: forget one first")
    known = objects.get(name, TaughtObject([]))
    new = {kept.png: kept for kept in (KeptView.of(view, embeddings_of(view)) for view in views)}
    kept = list(({view.png: view for view in known.views} | new).values())
    check_lesson(len(kept), height)
    resembles, labels = _look_alikes(namer, name, views)
    depths = [view.height for view in views if view.height]
    height = height or known.height or (float(np.median(depths)) if depths else None)
    objects[name] = TaughtObject(kept, height, known.mistaken_for | labels)
    return Lesson(name, len(kept), resembles)


def _look_alikes(
    namer: Namer, name: str, views: Sequence[View]
) -> tuple[tuple[str, ...], set[str]]:
    """The other objects that any view passes for, and the network's labels for the views."""
    crops, lengths = zip(*(view.upright(namer.model.network.side) for view in views), strict=True)
    sizes, measured = np.array(lengths, np.float32), all(view.measured for view in views)
    labels = [naming.label or "" for naming in namer.by_network(crops, sizes)]
    twins: dict[str, bool] = {
        namer.trained[label]: namer.refuses and labels.count(label) > len(views) / 2
        for label in labels
        if label in namer.trained
    }
    if namer.matcher:
        odds = namer.matcher.odds(crops, sizes, measured).T
        for other, some in zip(namer.taught.objects, odds, strict=True):
            if some.max() > 0:
                twins[other] = twins.get(other, False) or bool(np.median(some) > ALIKE)
    twins.pop(name, None)
    if twin := next(filter(twins.get, twins), None):
        raise GraspnetError(
            f"{name} was not taught: the camera cannot tell it from {twin}. If it is {twin}, "
            "teach it by that name, or use `graspnet objects rename`. If not, mark one with "
            "coloured tape, or use `graspnet objects forget`"
        )
    return tuple(twins), set(labels) - {""}


def rename(path: Path, old: str, new: str) -> None:
    new = object_name(new)
    with _changing(path, make=False) as namer:
        old, taught = _find(namer.labels, old), namer.taught
        if plain(new) != plain(old):
            _require_free(namer, new)
        taught.objects = {new if name == old else name: it for name, it in taught.objects.items()}
        taught.renamed |= {label: new for label, name in namer.trained.items() if name == old}


def forget(path: Path, name: str) -> None:
    """A network's own label is only hidden."""
    with _changing(path, make=False) as namer:
        name, taught = _find(namer.labels, name), namer.taught
        taught.objects.pop(name, None)
        taught.renamed |= {label: None for label, its in namer.trained.items() if its == name}


def restore(path: Path, label: str) -> None:
    """Bring back one of the network's own labels that was forgotten."""
    with _changing(path, make=False) as namer:
        hidden = [its for its in namer.model.labels if its not in namer.trained]
        label = _find(hidden, label, "forgotten object of the network")
        _require_free(namer, label)
        del namer.taught.renamed[label]


def _find(names: Sequence[str], given: str, kind: str = "object") -> str:
    for name in sorted(names, key=lambda name: name != given):
        if plain(name) == plain(given):
            return name
    raise GraspnetError(f"no {kind} is called {given!r}; there are {', '.join(names) or 'none'}")


def _require_free(namer: Namer, name: str) -> None:
    for other in namer.labels:
        if plain(other) == plain(name):
            raise GraspnetError(f"{name!r} is taken: in a request it means the object {other!r}")


@contextmanager
def _changing(path: Path, make: bool = True) -> Iterator[Namer]:
    """What a file holds, saved after the block. Other teachers wait, and then see the change."""
    own, real = path == own_model(), path.resolve()
    if is_shipped(path):
        raise GraspnetError(f"{path} is part of graspnet, and an upgrade replaces it: use a copy")
    if own:
        real.parent.mkdir(parents=True, exist_ok=True)
    if real.is_dir() or not real.parent.is_dir():
        raise GraspnetError(f"cannot write the model {path}: name a file in a folder that exists")
    with FileLock(real.with_name(f".{real.name}.lock")):
        taught = load_taught(path) if real.exists() or not make else Taught()
        yield namer_of(taught)
        save_taught(taught, real)
