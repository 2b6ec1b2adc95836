"""A calibration with no hardware: MuJoCo renders the pictures, and a shaky hand makes touches."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import mujoco
import numpy as np
import yaml
from scipy.spatial.transform import Rotation
from tqdm import tqdm

from graspnet_ros.arrays import Floats
from graspnet_ros.calibration import board
from graspnet_ros.calibration.folder import EMPTY, REHEARSAL
from graspnet_ros.calibration.recording import EDGES, HOLDS, PARTS
from graspnet_ros.calibration.saving import png
from graspnet_ros.calibration.touches import Touches
from graspnet_ros.cell import Cell
from graspnet_ros.cell.camera import MountedLens, Simulation
from graspnet_ros.errors import GraspnetError
from graspnet_ros.files import write_whole
from graspnet_ros.geometry import apply, transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.moves import downward
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.lens import Lens
from graspnet_ros.sim.appearance import random_lighting, random_surface
from graspnet_ros.sim.mujoco_parts import wxyz
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.world import Scene, Sheet, true_camera

TILT = np.radians(20)
SHAKE = 0.0003
"""The standard deviation of a touch along each axis, in metres."""
NOISE = 2.0
"""The sensor's, in grey levels."""


def unknown_camera(cell: Cell, rng: np.random.Generator, tilt: float = TILT) -> MountedLens:
    """Tilted, with barrel distortion, on any side of the work area but the arm's."""
    middle = np.r_[np.mean(cell.work_area.corners, axis=0), cell.table.height]
    side = np.arctan2(middle[1], middle[0]) + rng.uniform(-1, 1) * np.pi / 2
    lean = Rotation.from_rotvec(tilt * np.array([-np.sin(side), np.cos(side), 0]))
    turn = lean * Rotation.from_euler(
        "xyz", (np.pi, 0, cell.camera.rpy[2] + rng.uniform(-0.1, 0.1))
    )
    distance = rng.uniform(0.85, 1.05) * (cell.camera.position[2] - cell.table.height)
    position = middle - distance * turn.apply((0, 0, 1)) + rng.uniform(-0.01, 0.01, 3)
    focal = 0.88 * distance / CameraModel(cell).scale * rng.uniform(0.995, 1.005, 2)
    width, height = cell.camera.size
    centre = np.array([width, height]) * rng.uniform(0.48, 0.52, 2)
    distortion = rng.uniform((-0.35, 0, -0.002, -0.002, 0), (-0.15, 0.15, 0.002, 0.002, 0))
    values = (focal, centre, distortion, position, turn.as_euler("xyz"))
    keys = ("focal", "principal_point", "distortion", "position", "rpy")
    rounded = {key: value.round(5).tolist() for key, value in zip(keys, values, strict=True)}
    return MountedLens(size=(width, height), **rounded)


def rehearse(
    folder: Path, cell: Cell, truth: MountedLens, rng: np.random.Generator, enlarged: float = 1.0
) -> None:
    """Fill a folder as a person would who has this camera, and a print `enlarged` by mistake."""
    if folder.exists() and any(folder.iterdir()) and not (folder / REHEARSAL).exists():
        raise GraspnetError(f"{folder} is not empty: rehearse in a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / REHEARSAL, yaml.safe_dump(truth.model_dump(mode="json")).encode())
    cell = cell.model_copy(update={"simulation": Simulation(camera=truth)})
    arm, light = ArmModel(cell), random_lighting(rng, False)
    page = np.asarray(board.page().reduce(2).convert("RGB")) * 0.8 + 20  # no ink is black
    sheet = Sheet(page.astype(np.uint8), (board.PAGE[0] * enlarged, board.PAGE[1] * enlarged))
    scene = Scene((), random_surface(rng, False), light, light, NOISE, sheet=sheet)
    marks = np.pad(np.array(list(board.MARKS.values())) * enlarged, ((0, 0), (0, 1)))
    laid = {f"table-{n}.png": _laid(cell, marks, end) for n, end in ((1, 0), (2, 1))}
    held = {f"lens-{n}.png": _held(cell, *hold, rng) for n, hold in enumerate(HOLDS, 1)}
    with closing(MujocoSim(cell)) as sim:
        empty = sim.load(replace(scene, seed=int(rng.integers(2**32))))
        write_whole(folder / f"{EMPTY}.png", png(empty))
        for name, pose in tqdm((held | laid).items(), "rendering", disable=None, leave=False):
            sim.data.mocap_pos[0], sim.data.mocap_quat[0] = pose[:3, 3], wxyz(pose)
            mujoco.mj_forward(sim.model, sim.data)
            write_whole(folder / name, png(sim.frame().image))
    touched = {
        name: dict(zip(board.MARKS, _touches(arm, apply(pose, marks), rng), strict=True))
        for name, pose in laid.items()
    }
    Touches(unit="deg", pictures=touched).save(folder)


def true_errors(cell: Cell) -> Floats:
    """Ground truth: how far off the cell's camera puts each of a grid of points of the table."""
    area, truth, camera = cell.work_area, true_camera(cell), CameraModel(cell)
    x, y = np.meshgrid(np.linspace(*area.x, 21), np.linspace(*area.y, 21))
    points = np.column_stack([x.ravel(), y.ravel(), np.full(x.size, cell.table.height)])
    camera_T_base = np.asarray(np.linalg.inv(transform(truth.position, truth.rpy)), float)
    pixels = Lens(truth).project(apply(camera_T_base, points))
    return np.asarray(
        np.linalg.norm(camera.locate(camera.from_raw(pixels)) - points[:, :2], axis=1)
    )


def _held(cell: Cell, part: str, edge: str, rng: np.random.Generator) -> Floats:
    truth = true_camera(cell)
    pixel = np.multiply(truth.size, 0.5 + 0.24 * np.array(PARTS[part]) + rng.normal(0, 0.02, 2))
    depth = truth.position[2] - cell.table.height
    at = Lens(truth).rays(pixel) * depth * rng.uniform(0.6, 0.75)
    (across, down), slant = EDGES[edge], np.radians(rng.uniform(20, 40))
    camera_T_board = transform(at, (-down * slant, across * slant, 0))
    facing = transform(rpy=(np.pi, 0, rng.uniform(-0.2, 0.2)))
    return transform(truth.position, truth.rpy) @ camera_T_board @ facing


def _laid(cell: Cell, marks: Floats, end: int) -> Floats:
    """Along the work area's longer side, with a mark on its lowest or highest corner."""
    spans = np.array([cell.work_area.x, cell.work_area.y])
    pose = transform(rpy=(0, 0, -np.pi / 2 * np.ptp(spans, axis=1).argmax()))
    turned = np.sort(apply(pose, marks), axis=0)[-end]
    pose[:3, 3] = *(spans[:, end] - turned[:2]), cell.table.height + 0.0001
    return pose


def _touches(arm: ArmModel, marks: Floats, rng: np.random.Generator) -> list[list[float]]:
    """Joint angles in degrees, as a teach pendant shows them."""
    angles = []
    for x, y, z in marks + rng.normal(0, SHAKE, marks.shape):
        answers = arm.solve(downward(x, y, z, 0), arm.home)
        if not len(answers):
            raise GraspnetError(f"the arm cannot reach ({x:.2f}, {y:.2f}), in the cell's work area")
        angles.append(np.degrees(answers[0]).round(2).tolist())
    return angles
