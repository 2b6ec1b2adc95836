"""One definition for pip and for colcon."""

import sys
from pathlib import Path

from setuptools import find_packages, setup

SHARE = "share/graspnet_ros"
FOLDERS = ("config", "launch", "models", "models/teaching", "urdf")
NODES = ("camera", "detector", "recognizer", "pick_place", "mujoco", "gui")
BASELINES = ["optuna>=4", "scikit-learn>=1.4"]

scripts = ["graspnet = graspnet_ros.cli.main:main"]
options = {}
# colcon runs `install` or `develop`, and `ros2 run` looks in lib/PACKAGE. pip builds a wheel, whose
# scripts all go to bin/, where names like these do not belong: there, use `python -m`.
if {"install", "develop"} & set(sys.argv):
    scripts += [f"{node} = graspnet_ros.nodes.{node}:main" for node in NODES]
    scripts += ["describe = graspnet_ros.bringup.describe:main"]
    folder = "$base/lib/graspnet_ros"
    options = {"install": {"install_scripts": folder}, "develop": {"script_dir": folder}}

setup(
    name="graspnet_ros",
    version="0.2.0",
    description="Ask for an object under a plain camera, and a 6-axis arm fetches it.",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=["graspnet_ros*"]),
    package_data={"graspnet_ros.nodes": ["fastdds.xml"], "graspnet_ros.gui": ["page/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/graspnet_ros"]),
        (SHARE, ["package.xml"]),
        *((f"{SHARE}/{name}", sorted(map(str, Path(name).glob("*.*")))) for name in FOLDERS),
    ],
    install_requires=[
        "deap>=1.4",
        "distributed>=2024.8",
        "eaik>=1.2",
        "filelock>=3.12",
        "matplotlib>=3.8.4",
        "mujoco>=4.2",
        "numpy>=2.0",
        "opencv-python-headless>=4.10.0.84",
        "pillow>=10.1",
        "pillow-heif>=1.8",
        "platformdirs>=4",
        "psutil>=5.9",
        "pycollada>=0.8",
        "pydantic>=2.7",
        "pyyaml>=6",
        "roboplan>=0.7,<0.8",
        "rosbags-image>=0.10",
        "ruamel.yaml>=0.18",
        "safetensors>=0.4",
        "scipy>=1.13",
        "threadpoolctl>=3.1",
        "torch>=2.4",
        "tornado>=6.4",
        "tqdm>=4.66",
        "trimesh>=4.6",
    ],
    extras_require={
        "bench": BASELINES,
        "test": [
            *BASELINES,
            "axe-playwright-python",
            "hypothesis",
            "mypy",
            "playwright",
            "pytest",
            "ruff",
            "types-PyYAML",
        ],
    },
    entry_points={"console_scripts": scripts},
    options=options,
)
