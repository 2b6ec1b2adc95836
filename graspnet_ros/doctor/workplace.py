"""Checks of the cell file, its calibration and its camera."""

from collections.abc import Iterator
from pathlib import Path

from graspnet_ros.arrays import Image
from graspnet_ros.cell import Cell, load_cell
from graspnet_ros.cell.file import users_cell
from graspnet_ros.doctor.findings import Failed, Finding, Skipped, examine
from graspnet_ros.errors import GraspnetError
from graspnet_ros.task.liveness import BLACK, WHITE

RECALIBRATE = "run `graspnet calibrate`, and give the cell file that it writes as --cell"


class Workplace:
    def __init__(self, path: Path | None, source: str | None, real: bool) -> None:
        """A cell also counts as `real` if it names a camera, a calibration or drivers."""
        self._path, self._source, self.real = path, source, real or source is not None
        self.cell: Cell | None = None
        """None if the file is at fault."""
        self._file = examine("cell file", self._read, "correct that in the file: see docs/cell.md")

    def examine(self) -> Iterator[Finding]:
        yield self._file
        yield examine("calibration", self._calibration, RECALIBRATE)
        fix = "plug the camera in, close any program that uses it, and name it with --camera"
        yield examine("camera", self._camera, fix)

    def needed(self) -> Cell:
        if self.cell is None:
            raise Skipped("the cell file must be right first")
        return self.cell

    def _read(self) -> str:
        from graspnet_ros.motion.arm import ArmModel
        from graspnet_ros.task.handling import require_clear_home

        cell = load_cell(self._path)
        require_clear_home(cell, ArmModel(cell))
        record = cell.camera.calibration
        drivers = cell.arm.action or cell.gripper.action or cell.gripper.joint
        self.cell, self.real = cell, self.real or bool(drivers or (record and not record.rehearsal))
        if self._path is None and users_cell().exists():
            return f"the shipped one is valid; for your own, give --cell {users_cell()}"
        return f"{self._path or 'the shipped one'} is valid"

    def _calibration(self) -> str:
        camera = self.needed().camera
        if camera.background:
            from graspnet_ros.perception.images import read_image

            try:
                require_usable(read_image(camera.background), self.needed())
            except GraspnetError as error:
                raise GraspnetError(f"camera.background: {error}") from None
        if not self.real:
            raise Skipped("a simulated cell needs none; for a real one, give --real")
        if problem := camera.calibration_problem:
            raise GraspnetError(problem.partition(": ")[0])
        assert camera.calibration is not None
        return f"its held-out error is {camera.calibration.error * 1000:.1f} mm"

    def _camera(self) -> str:
        if self._source is None:
            raise Skipped(
                "to open one that no node is using, give --camera"
                if self.real
                else "a simulated cell has no real one; to try one, give --camera"
            )
        from graspnet_ros.perception.sources import pictures

        image = next(pictures(self._source, self.needed().camera.size))
        return f"{self._source} gives {require_usable(image, self.needed())}"


def require_usable(image: Image, cell: Cell) -> str:
    """Returns what kind of picture it is."""
    given, wanted = ("{}x{}".format(*size) for size in (image.shape[1::-1], cell.camera.size))
    if given != wanted:
        fix = f"set the camera to {wanted}, or run `graspnet calibrate` at {given}"
        raise Failed(f"the picture is {given}, but the camera is calibrated for {wanted}", fix)
    if not BLACK <= image.mean() <= WHITE:
        fix = "take off the lens cap, light the table, and check the exposure"
        raise Failed(f"the picture is all {'black' if image.mean() < 128 else 'white'}", fix)
    return f"pictures of {given}"
