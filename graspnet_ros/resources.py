"""Where the files that ship with the package are."""

from pathlib import Path


def shipped(relative: str) -> Path:
    """The path of, say, `config/cell.yaml`, in a checkout or under an installation's `share/`."""
    here = Path(__file__).resolve()
    roots = [here.parents[1], *(parent / "share" / "graspnet_ros" for parent in here.parents)]
    return next(root for root in roots if (root / "package.xml").is_file()) / relative
