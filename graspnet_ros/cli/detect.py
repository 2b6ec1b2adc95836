"""`graspnet detect`."""

import argparse
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import PIL.Image

from graspnet_ros.arrays import Image
from graspnet_ros.cli.output import report
from graspnet_ros.cli.photos import add_photo_arguments, given_scale, photo_cell, photo_detector
from graspnet_ros.errors import GraspnetError
from graspnet_ros.grasping import Grasp
from graspnet_ros.grasping.photo import PhotoGrasper
from graspnet_ros.learning.recognizer import GRASP_TYPE_MODEL, Naming, Recognizer
from graspnet_ros.learning.taught_file import own_model
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection
from graspnet_ros.perception.drawing import draw_area, draw_grasp, draw_object
from graspnet_ros.perception.images import read_image
from graspnet_ros.resources import shipped

SURE = 0.95
"""The score that a network's name needs when the scale is a guess, and so size proves little."""


@dataclass(frozen=True)
class Finding:
    detection: Detection
    naming: Naming
    grasp_type: str
    grasp: Grasp | None

    def record(self) -> dict[str, object]:
        """Positions count from the picture's corner, not from its first pixel's centre."""
        grasp = self.grasp and {
            "center": [round(value + 0.5, 1) for value in self.grasp.center],
            "angle": round(self.grasp.angle, 4),
            "width": round(self.grasp.opening, 1),
        }
        return {
            "box": [round(edge + 0.5, 1) for edge in self.detection.box],
            "label": self.naming.label,
            "score": round(self.naming.score, 4),
            "grasp_type": self.grasp_type,
            "grasp": grasp,
            "outline": (self.detection.outline + 0.5).round(1).tolist(),
        }

    def __str__(self) -> str:
        u, v = self.detection.center
        what = f"{self.naming.label or 'unknown':<20} at ({u:.0f}, {v:.0f}), {self.grasp_type}"
        if self.grasp is None:
            return f"{what}, no grasp fits"
        (u, v), degrees = self.grasp.center, math.degrees(self.grasp.angle)
        return f"{what}, grasp ({u:.0f}, {v:.0f}) {degrees:.0f} deg, {self.grasp.opening:.0f} px"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("images", nargs="+", metavar="IMAGE")
    add_photo_arguments(parser)
    add("--model", type=Path, metavar="FILE", help="default: the shipped objects and your own")
    add("--draw", type=Path, metavar="DIR", help="save each picture there, with what was found")


def run(args: argparse.Namespace) -> None:
    area, known_scale = args.area and tuple(args.area), given_scale(args)
    detector = photo_detector(args, args.images[0])
    grasper = PhotoGrasper(cell := photo_cell(args), known_scale)
    recognizer, typer = Recognizer(args.model or own_model()), Recognizer(shipped(GRASP_TYPE_MODEL))
    view = CameraModel(cell).size  # differs from the camera's if that is tilted
    taken = {Path(name).resolve() for name in (*args.images, args.background) if name}
    for name in args.images:
        image = read_image(name)
        try:
            objects = detector.detect(image)
        except GraspnetError as error:
            raise GraspnetError(f"{name}: {error}") from None
        scale = grasper.scale(image)
        measured = bool(known_scale) or image.shape[1::-1] == cell.camera.size == view
        namings = recognizer.name(image, objects, scale, measured)
        if known_scale is None:
            taught = recognizer.current().taught.objects
            namings = [
                n if n.score >= SURE or n.best in taught else replace(n, label=None)
                for n in namings
            ]
        kinds = [kind.best for kind in typer.name(image, objects, scale)]
        findings = list(map(Finding, objects, namings, kinds, grasper.each(image, objects)))
        if args.draw:
            args.draw.mkdir(parents=True, exist_ok=True)
            _draw(image, findings, area).save(
                _unused(args.draw, Path(name).stem, taken), compress_level=3
            )
        lines = (f"  {number:>2} {finding}" for number, finding in enumerate(findings, 1))
        heading = f"{name}: {len(findings)} object{'s' * (len(findings) != 1)}"
        record = {"image": name, "objects": [finding.record() for finding in findings]}
        report(args, record, "\n".join([heading, *lines]))


def _draw(
    image: Image, findings: Sequence[Finding], area: tuple[int, int, int, int] | None
) -> PIL.Image.Image:
    picture = image.copy()
    if area:
        draw_area(picture, area)
    for number, finding in enumerate(findings, 1):
        label, grasp = finding.naming.label, finding.grasp
        draw_object(picture, finding.detection, f"{number} {label or '?'}", label is not None)
        if grasp:
            draw_grasp(picture, grasp.center, grasp.angle, grasp.opening)
    return PIL.Image.fromarray(picture)


def _unused(folder: Path, stem: str, taken: set[Path]) -> Path:
    """A PNG's name that is no input and no other output of this run. It is added to `taken`."""
    path, number = folder / f"{stem}.png", 1
    while path.resolve() in taken:
        number += 1
        path = folder / f"{stem}-{number}.png"
    taken.add(path.resolve())
    return path
