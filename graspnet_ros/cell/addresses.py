"""Where a file is that a cell file or a URDF names: by a path, `file://` or `package://`."""

import os
from pathlib import Path
from urllib.parse import unquote

from graspnet_ros.resources import shipped


def locate(address: str, folder: Path) -> Path:
    """`folder` holds the file that gives the address. Raises `ValueError` if nothing is there."""
    address = address.strip().replace("\\", "/")
    scheme, _, rest = address.rpartition("://")
    if scheme == "package":
        package, _, inside = rest.partition("/")
        places = [root / inside for root in _package_roots(package, folder.resolve())]
        problem = (
            f"there is no file {address}: source the workspace that holds {package}, or add the "
            "folder that holds it to ROS_PACKAGE_PATH"
        )
    elif scheme in ("", "file"):
        places = [folder / Path(spelling).expanduser() for spelling in (rest, unquote(rest))]
        problem = f"there is no file {places[0]}"
    else:
        places, problem = [], f"{address} is neither a path, file:// nor package://"
    for place in filter(Path.is_file, places):
        return place.resolve()
    raise ValueError(problem)


def _package_roots(package: str, folder: Path) -> list[Path]:
    """Around the file first, then in ROS's workspaces, and last under any name around the file."""
    if package == "graspnet_ros":
        return [shipped("")]
    around = [folder, *folder.parents]
    shares = [prefix / "share" for prefix in _listed("AMENT_PREFIX_PATH")]
    named = [parent / package for parent in (*around, *shares, *_listed("ROS_PACKAGE_PATH"))]
    return named + around[:3]


def _listed(variable: str) -> list[Path]:
    return [Path(entry) for entry in os.environ.get(variable, "").split(os.pathsep) if entry]
