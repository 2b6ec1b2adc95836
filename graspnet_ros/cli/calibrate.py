"""`graspnet calibrate`."""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from graspnet_ros.calibration import board
from graspnet_ros.calibration.camera_info import read_camera_info
from graspnet_ros.calibration.folder import REHEARSAL
from graspnet_ros.calibration.recording import record
from graspnet_ros.calibration.saving import camera_info_path, save
from graspnet_ros.calibration.solving import Solution, solve
from graspnet_ros.cell import Cell, load_cell
from graspnet_ros.cell.camera import MountedLens
from graspnet_ros.cell.file import read_yaml, users_cell
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.errors import GraspnetError
from graspnet_ros.files import write_whole
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.sources import pictures
from graspnet_ros.resources import shipped, users_own
from graspnet_ros.sim import rehearsal
from graspnet_ros.task.arm_mask import ArmMask

STEPS = (
    "Print the board with `graspnet calibrate --board board.pdf`. Then `graspnet calibrate FOLDER "
    "--camera 0` leads you through the rest. `graspnet calibrate --rehearse` needs no hardware."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog, add = STEPS, parser.add_argument
    add("folder", nargs="?", type=Path, metavar="FOLDER", help="of the pictures and touches")
    source = parser.add_mutually_exclusive_group().add_argument
    source("--board", type=Path, metavar="PDF", help="only write the board to print")
    source("--camera", metavar="SOURCE", help="fill FOLDER from this camera's number or device")
    source("--rehearse", action="store_true", help="fill FOLDER from a simulated, tilted camera")
    add("--size", nargs=2, type=at_least(1), metavar=("W", "H"), help="to ask of the camera")
    add("--camera-info", type=Path, metavar="FILE", help="take the lens from this ROS file")
    add("--square", type=float, default=28, metavar="MM", help="as printed; default: 28")
    add("--thickness", type=float, default=0, metavar="MM", help="of the board's backing")
    add("--seed", type=at_least(0), default=0, help="of the rehearsal's camera")
    add("-o", "--output", type=Path, metavar="FILE", help=f"default: {users_cell()}")


def run(args: argparse.Namespace) -> None:
    if args.board:
        if args.board.suffix.lower() != ".pdf" or not args.board.parent.is_dir():
            raise GraspnetError(f"--board needs a .pdf in a folder that exists, not {args.board}")
        write_whole(args.board, board.pdf())
        report(args, {"board": str(args.board)}, f"Print {args.board} at 100%; check its ruler.")
        return
    if not (args.folder or args.rehearse):
        raise GraspnetError(STEPS)
    if not (5 <= args.square <= 200 and 0 <= args.thickness <= 50):
        raise GraspnetError("--square must be 5 to 200 millimetres, and --thickness 0 to 50")
    folder = args.folder or users_own("rehearsal")
    simulated = args.rehearse or (folder / REHEARSAL).exists()
    if simulated and args.camera is not None:
        raise GraspnetError(f"{folder} holds a rehearsal: give a new folder")
    path = args.output or (users_own("rehearsal.yaml") if simulated else users_cell())
    again = path.exists() and not simulated  # what the user has put in it since must stay
    template = args.cell or (path if again else shipped("config/cell.yaml"))
    cell, enlarged = load_cell(template), args.square / 1000 / board.SQUARE
    lens = read_camera_info(args.camera_info) if args.camera_info else None
    if args.rehearse:
        rng = np.random.default_rng(args.seed)
        rehearsal.rehearse(folder, cell, rehearsal.unknown_camera(cell, rng), rng, enlarged)
    elif args.camera is not None:
        size = args.size or (lens or cell.camera).size
        record(folder, pictures(args.camera, size), ArmModel(cell), lens is None)
    solution = solve(folder, cell, lens, enlarged, args.thickness / 1000, _note)
    cell = solution.cell
    if simulated:
        truth = read_yaml(folder / REHEARSAL, MountedLens, "rehearsal")
        simulation = cell.simulation.model_copy(update={"camera": truth})
        cell = cell.model_copy(update={"simulation": simulation})
    _check_view(cell)
    _report(args, solution, cell, path, save(cell, solution.empty, template, path))


def _note(text: str) -> None:
    tqdm.write(text, sys.stderr)


def _check_view(cell: Cell) -> None:
    camera, arm = CameraModel(cell), ArmModel(cell)
    raw = camera.to_raw(camera.project([(*xy, cell.table.height) for xy in cell.work_area.corners]))
    if (raw < 0).any() or (raw > cell.camera.size).any():
        _note("The camera does not see every corner of the work area.")
    if (ArmMask(camera, arm)(arm.home, cell.gripper.opening) & camera.work_area).any():
        _note("At arm.home the arm hides the work area: change it in the cell file before a pick.")


def _report(
    args: argparse.Namespace, solution: Solution, cell: Cell, path: Path, earlier: Path | None
) -> None:
    pose, area = solution.pose, cell.work_area
    tilt = np.degrees(np.arccos(np.clip(-pose.base_T_camera[2, 2], -1, 1)))
    facts: dict[str, Any] = {
        "error_mm": round(1000 * pose.error, 2),
        "worst_mm": round(1000 * pose.errors.max(), 2),
        "touches": len(pose.errors),
        "print_size": round(pose.print_size, 4),
        "tilt_degrees": round(tilt, 1),
        "table_height": cell.table.height,
        "work_area": {"x": area.x, "y": area.y},
        "cell": str(path),
        "camera_info": str(camera_info_path(path)),
        "earlier": earlier and str(earlier),
    }
    lines = [
        "held-out error  {error_mm} mm over {touches} touches, at worst {worst_mm} mm",
        "print           {print_size:.1%} of its stated size",
        "camera          tilted {tilt_degrees} degrees",
        "work area       x {work_area[x][0]} to {work_area[x][1]}, "
        "y {work_area[y][0]} to {work_area[y][1]}, at a height of {table_height} m",
        "camera_info     {camera_info}",
        *(["earlier cell    {earlier}"] if earlier else []),
        "cell            {cell}   (give it as --cell or cell:=)",
    ]
    if cell.simulation.camera:
        errors = 1000 * rehearsal.true_errors(cell)
        facts["true_error_mm"] = round(np.sqrt(np.mean(errors**2)), 2)
        facts["true_worst_mm"] = round(errors.max(), 2)
        lines.insert(1, "true error      {true_error_mm} mm, at worst {true_worst_mm} mm")
    report(args, facts, "\n".join(lines).format(**facts))
