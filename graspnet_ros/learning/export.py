"""Taught views as a data set for `graspnet train`."""

import csv
import re
from pathlib import Path

import cv2
import PIL.Image

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.taught import Taught

SIDE = 96
"""Pixels across an exported crop. Its length is in proportion."""
TABLE = "labels.csv"


def export(taught: Taught, folder: Path) -> bool:
    """Write FOLDER/NAME/VIEW/N.png: each view as the detector crops it, in every way round.

    True if each folder is called just as its object; else only `TABLE` has the exact names.
    """
    if not taught.objects:
        raise GraspnetError("nothing has been taught yet: `graspnet teach` does that")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise GraspnetError(f"{folder} is in use: name a new or an empty folder")
    rows = []
    for number, (name, each) in enumerate(taught.objects.items(), 1):
        safe = re.fullmatch(r"[^\W_][\w -]*", name) and len(name.encode()) < 200
        own = name if safe else f"object ({number})"
        rows.append((own, name))
        for index, view in enumerate(each.views, 1):
            (place := folder / own / f"view ({index})").mkdir(parents=True)
            for way, (crop, (length, width)) in enumerate(view.unpacked().every_way(SIDE), 1):
                shape = round(SIDE * length / width), SIDE
                PIL.Image.fromarray(cv2.resize(crop, shape)).save(place / f"{way}.png")
    with (folder / TABLE).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("folder", "label"), *rows])
    return all(own == name for own, name in rows)
