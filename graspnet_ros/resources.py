"""Where the files that ship with the package are, and where the user's own go."""

from pathlib import Path


def users_own(name: str) -> Path:
    """A path in the user's data folder, where a rebuild cannot erase it. Nothing is created."""
    from platformdirs import user_data_path  # `ros2 launch` imports this module without it

    return user_data_path("graspnet_ros") / name


def shipped(relative: str) -> Path:
    """The path of, say, `config/cell.yaml`, in a checkout or under an installation's `share/`."""
    here = Path(__file__).resolve()
    roots = [here.parents[1], *(parent / "share" / "graspnet_ros" for parent in here.parents)]
    return next(root for root in roots if (root / "package.xml").is_file()) / relative
