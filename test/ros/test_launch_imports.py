"""`ros2 launch` runs on ROS's own Python, which has none of this project's libraries."""

import ast
import subprocess
import sys

import yaml

from graspnet_ros.resources import shipped

ACTIONS = "graspnet_ros.bringup.actions"  # it needs ROS, so what it imports stands in for it


def test_what_the_launch_files_import_needs_only_yaml(tmp_path):
    files = [*shipped("launch").glob("*.py"), shipped(ACTIONS.replace(".", "/") + ".py")]
    lines = (line for file in files for line in ast.walk(ast.parse(file.read_text())))
    modules = {line.module for line in lines if isinstance(line, ast.ImportFrom)}
    ours = sorted(name for name in modules - {ACTIONS} if name.startswith("graspnet_ros"))
    assert "graspnet_ros.resources" in ours
    (tmp_path / "yaml").symlink_to(yaml.__path__[0])
    code = f"import sys; sys.path += sys.argv[1:]; import {', '.join(ours)}"
    subprocess.run([sys.executable, "-I", "-S", "-c", code, tmp_path, shipped("")], check=True)
