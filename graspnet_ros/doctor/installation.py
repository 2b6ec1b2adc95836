"""Checks that do not depend on the cell: rendering and models."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from graspnet_ros.cell import load_cell
from graspnet_ros.doctor.findings import REINSTALL, Failed, Finding, Skipped, examine
from graspnet_ros.errors import GraspnetError
from graspnet_ros.resources import shipped

MESA = "apt install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri"
RESTORE = "restore the file from a backup, or move it away and teach again"


def examine_installation(model: Path | None) -> Iterator[Finding]:
    backend = os.environ.get("MUJOCO_GL")
    fix = MESA if backend in (None, "egl") else f"unset MUJOCO_GL, which is {backend!r}"
    yield examine("rendering", _rendering, fix)
    yield examine("shipped models", _shipped_models, REINSTALL)
    yield examine("taught objects", lambda: _taught(model), RESTORE)


def _rendering() -> str:
    from graspnet_ros.sim.mujoco_sim import MujocoSim
    from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene

    cell = load_cell()
    with closing(MujocoSim(cell)) as sim:
        sim.load(random_scene(cell, DIFFICULTIES["standard"], np.random.default_rng(0), ()))
        if sim.view().std() < 5:
            raise GraspnetError("MuJoCo's pictures come out blank")
    return "MuJoCo draws the simulated cell"


def _shipped_models() -> str:
    from graspnet_ros.learning.matcher import FILES
    from graspnet_ros.learning.model_file import load_model

    names = ["dbn", "mcnn", "dlnet", "grasp_types"]
    for name in names:
        load_model(shipped(f"models/{name}.safetensors"))
    for kind, file in FILES.items():
        load_model(shipped(file), {kind.architecture: kind})
    return f"{', '.join(names)} and the networks for teaching load"


def _taught(model: Path | None) -> str:
    from graspnet_ros.learning.recognizer import Recognizer
    from graspnet_ros.learning.taught_file import own_model

    path = model or own_model()
    if model and not model.exists():
        raise Failed(f"there is no file {model}", "correct --model")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if model is None and not (folder.is_dir() and os.access(folder, os.W_OK)):
        fix = "make it a folder that you may write in, or set XDG_DATA_HOME to one"
        raise Failed(f"nothing can be saved in {folder}", fix)
    if not path.exists():
        raise Skipped(f"none yet; `graspnet teach` or the page will save them in {path}")
    return f"{path} knows {', '.join(Recognizer(path).labels) or 'nothing'}"
