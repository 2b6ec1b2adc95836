"""The top grasp's score on the Cornell Grasping Dataset, by the rectangle metric."""

import io
import math
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.errors import GraspnetError
from graspnet_ros.grasping import Grasp
from graspnet_ros.grasping.photo import PhotoGrasper
from graspnet_ros.perception.detection import axes
from graspnet_ros.perception.detector import Detector
from graspnet_ros.perception.images import read_image

AREA = (130, 130, 500, 450)
"""One work area for all photos: the part of the white table that each of them shows."""
ANGLE = math.radians(30)
OVERLAP = 0.25


def labelled_photos(archive: Path, step: int = 1) -> Iterator[tuple[Image, Floats]]:
    """Every `step`th photo that has labelled grasps, with those as N x 4 x 2 corners."""
    if not zipfile.is_zipfile(archive):
        raise GraspnetError(f"{archive} is missing, or is no zip file: give the cornell folder")
    with zipfile.ZipFile(archive) as files:
        for name in sorted(name for name in files.namelist() if name.endswith("cpos.txt"))[::step]:
            rectangles = np.array(files.read(name).split(), float).reshape(-1, 4, 2)
            yield read_image(io.BytesIO(files.read(name.replace("cpos.txt", "r.jpg")))), rectangles


def matches(grasp: Grasp, rectangles: Floats) -> bool:
    """Whether the grasp, as a rectangle half as high as its opening, matches a labelled one."""
    corners = np.array([[-2, -1], [2, -1], [2, 1], [-2, 1]]) * grasp.opening / 4
    ours = (corners @ axes(grasp.angle) + grasp.center + 0.5).astype(np.float32)
    for theirs in rectangles.astype(np.float32):
        du, dv = theirs[1] - theirs[0]  # the first side lies along the closing direction
        if abs(math.remainder(math.atan2(dv, du) - grasp.angle, math.pi)) < ANGLE:
            shared, _ = cv2.intersectConvexConvex(ours, theirs)
            if shared > OVERLAP * (cv2.contourArea(ours) + cv2.contourArea(theirs) - shared):
                return True
    return False


def evaluate(grasper: PhotoGrasper, photos: Iterable[tuple[Image, Floats]]) -> list[bool]:
    """For each photo, whether the best grasp of its largest object matches a labelled one."""
    detector, results = Detector(area=AREA), []
    for image, rectangles in photos:
        objects = detector.detect(image)
        grasp = grasper.best(image, objects[0], objects) if objects else None
        results.append(grasp is not None and matches(grasp, rectangles))
    return results
