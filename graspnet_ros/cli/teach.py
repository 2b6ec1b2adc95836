"""`graspnet teach`."""

import argparse
import sys
import time
from pathlib import Path

from graspnet_ros.cell import Cell
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.cli.photos import add_photo_arguments, given_scale, photo_cell, photo_detector
from graspnet_ros.errors import GraspnetError
from graspnet_ros.grasping.photo import PhotoGrasper
from graspnet_ros.learning import subjects
from graspnet_ros.learning.taught_file import own_model
from graspnet_ros.learning.teaching import check_lesson, teach
from graspnet_ros.learning.views import View
from graspnet_ros.names import object_name
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection
from graspnet_ros.perception.detector import Detector
from graspnet_ros.perception.images import SUFFIXES, read_image
from graspnet_ros.perception.sources import pictures

PATIENCE = 15.0
"""Seconds that the camera waits for the next view."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME")
    add("photos", nargs="*", metavar="PHOTO", help="of the object; with none, a camera is used")
    add("--model", type=Path, metavar="FILE", help="made if there is none; default: your own")
    add_photo_arguments(parser)
    add("--height", type=float, metavar="METRES", help="of its top, as it lies on the table")
    add("--camera", metavar="SOURCE", help="a camera's number or device, or a video (default: 0)")
    add("--views", type=at_least(1), default=5, metavar="N", help="from the camera (default: 5)")


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(args: argparse.Namespace) -> None:
    if not args.photos and Path(args.name).suffix.lower() in SUFFIXES:
        raise GraspnetError(f"the name comes first: graspnet teach NAME {args.name}")
    start, name, path = time.monotonic(), object_name(args.name), args.model or own_model()
    if args.photos and args.camera:
        raise GraspnetError("give photos or --camera, not both")
    check_lesson(len(args.photos) or args.views, args.height)
    views = (_from_photos if args.photos else _from_camera)(args, photo_cell(args))
    lesson = teach(path, name, views, args.height)
    if lesson.resembles:
        _say(f"{name} resembles {', '.join(lesson.resembles)}: what could be either stays unknown")
    seconds = round(time.monotonic() - start, 2)
    record = {"label": lesson.label, "views": lesson.views, "seconds": seconds}
    report(
        args,
        record | {"resembles": lesson.resembles, "model": str(path)},
        f"{name} has {lesson.views} view{'s' * (lesson.views > 1)} in {path}",
    )


def _describe(source: str, found: Detection, view: View) -> None:
    (u, v), (length, width) = found.center, view.upright(1)[1]
    size = f"{length * 1000:.0f} x {width * 1000:.0f} mm"
    size = size if view.measured else "size not known (--scale gives it)"
    cut = "; it runs off the picture, so a whole view would be better" * found.clipped
    _say(f"{source}: the object at ({u:.0f}, {v:.0f}), {size}{cut}")


def _from_photos(args: argparse.Namespace, cell: Cell) -> list[View]:
    """A photo that has the size of the cell's pictures is taken to be one of them."""
    scale, detector = given_scale(args), photo_detector(args, args.photos[0])
    camera, guesser, views = CameraModel(cell), PhotoGrasper(cell, scale), []
    for photo in args.photos:
        image = read_image(photo)
        try:
            found = subjects.largest(detector.detect(image))
        except GraspnetError as error:
            raise GraspnetError(f"{photo}: {error}") from None
        if found is None:
            raise GraspnetError(
                f"{photo} shows no object: lay it on a plain table of another colour"
            )
        if scale is None and image.shape[1::-1] == cell.camera.size:
            views.append(subjects.view_in_cell(camera, image, found))
        else:
            views.append(subjects.view_in_photo(image, found, guesser.scale(image), bool(scale)))
        _describe(photo, found, views[-1])
    return views


def _from_camera(args: argparse.Namespace, cell: Cell) -> list[View]:
    if args.area or args.scale is not None:
        raise GraspnetError(
            "--area and --scale are for photos: the camera's come from the cell file"
        )
    camera, source, views = CameraModel(cell), args.camera or "0", []
    try:
        frames = map(camera.rectify, pictures(source, cell.camera.size))
    except GraspnetError as error:
        raise GraspnetError(f"{error}; give photos, or teach in `graspnet gui`") from None
    empty = args.background or cell.camera.background
    detector = Detector(camera.rectify(read_image(empty)) if empty else None, camera.work_area)
    _say(f"Lay {args.name} alone in the work area. After each view, move it and turn it.")
    last = time.monotonic()
    for rest in subjects.resting(frames, detector):
        if rest:
            views.append(View.of(*rest, camera.scale))
            _describe(f"view {len(views)} of {args.views}", rest[1], views[-1])
            last = time.monotonic()
        if len(views) == args.views or time.monotonic() > last + PATIENCE:
            break
    if not views:
        raise GraspnetError(f"camera {source} showed no object at rest, alone in the work area")
    return views
