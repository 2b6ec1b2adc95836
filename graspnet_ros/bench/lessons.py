"""Teaches scanned objects for the pick benchmark, from rendered views, as a user would."""

from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from tqdm import tqdm

from graspnet_ros.bench.objects import Objects, expected_outcome, sides
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning import teaching
from graspnet_ros.learning.views import View
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.sim.items import Item
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.sim.world import Surface, furniture
from graspnet_ros.task.watcher import Watcher

VIEWS = 5


def prepare(
    cell: Cell, items: Sequence[Item], seed: int, background: bool, note: Callable[[str], None]
) -> tuple[Cell, Objects]:
    """Teach the objects. The cell comes back allowing for the tallest of them."""
    area, fixed = cell.work_area, {"world", "robot", *furniture(cell, Surface())}
    if taken := fixed & {item.name for item in items}:
        raise GraspnetError(f"the cell has a {min(taken)} of its own: rename that object's folder")
    room = np.sort([np.ptp(area.x), np.ptp(area.y)])
    if large := [item.name for item in items if (sides(item) > 0.9 * room).any()]:
        note(f"left out, as too large for the work area: {', '.join(large)}")
    if not (items := [item for item in items if item.name not in large]):
        raise GraspnetError("none of the objects fits the work area")
    if (tallest := max(item.height for item in items)) > area.tallest:
        note(f"work_area.tallest is raised to {tallest:.3f}, the height of the tallest object")
        cell = cell.model_copy(update={"work_area": area.model_copy(update={"tallest": tallest})})
    arm, rng = ArmModel(cell), np.random.default_rng([seed, 2])
    with closing(MujocoSim(cell)) as sim, TemporaryDirectory(prefix="graspnet-") as folder:

        def view(item: Item) -> View | None:
            """Alone, anywhere, on any standard table: the largest thing that is detected."""
            empty = sim.load(random_scene(cell, DIFFICULTIES["standard"], rng, [item]))
            watcher = Watcher(cell, arm, empty if background else None)
            found = watcher.watch(sim.frame().image, sim.joints()).values()
            whole = [detection for detection in found if not detection.clipped]
            return View.of(watcher.view, whole[0], watcher.camera.scale) if whole else None

        model = Path(folder, "objects.safetensors")
        for item in tqdm(items, "teaching", disable=None, leave=False):
            views = islice(filter(None, (view(item) for _ in range(2 * VIEWS))), VIEWS)
            try:
                teaching.teach(model, item.name, list(views), item.height)
            except GraspnetError as error:
                note(f"{item.name} was not taught, so its requests fail: {error}")
        if not model.exists():
            raise GraspnetError("none of the objects could be taught")
        expected = {item.name: expected_outcome(cell, item) for item in items}
        return cell, Objects(tuple(items), expected, model.read_bytes())
