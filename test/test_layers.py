"""Imports point one way, as docs/architecture.md says."""

import ast
from pathlib import Path

import graspnet_ros

LAYERS = (
    *("arrays", "errors", "files", "geometry", "names", "resources", "text_files", "workers"),
    *("cell", "perception", "learning", "grasping", "motion", "task", "calibration", "sim"),
    *("gui", "nodes", "doctor", "bench", "cli", "bringup", "__main__", "__init__"),
)


def test_no_module_imports_from_a_later_layer():
    root = Path(graspnet_ros.__file__).parent
    for file in root.rglob("*.py"):
        own = file.relative_to(root).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("graspnet_ros."):
                other = node.module.split(".")[1]
                assert LAYERS.index(other) <= LAYERS.index(own), f"{file} imports {node.module}"
