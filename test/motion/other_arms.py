"""Cells with other arms than the shipped one, made in a test's folder."""

import re

from graspnet_ros.cell import load_cell
from graspnet_ros.resources import shipped

VS060 = shipped("urdf/vs060.urdf").read_text()
OFFSET_WRIST = VS060.replace('xyz="0 0 0.07"/><axis', 'xyz="0 0.06 0.07"/><axis')
"""The last axis passes 60 mm beside the fourth, so the wrist is not spherical."""


def cell_with(folder, urdf, *edits, name="arm.urdf"):
    """The shipped cell with this URDF text. Each edit is a pattern and what replaces it."""
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(urdf if isinstance(urdf, bytes) else urdf.encode())
    text = shipped("config/cell.yaml").read_text()
    for old, new in [(r"urdf: \S+", f"urdf: {name}"), *edits]:
        text, count = re.subn(old, new, text, count=1)
        assert count, old
    (folder / "cell.yaml").write_text(text)
    return load_cell(folder / "cell.yaml")
