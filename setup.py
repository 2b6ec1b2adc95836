"""One definition for pip and for colcon."""

from pathlib import Path

from setuptools import find_packages, setup

SHARE = "share/graspnet_ros"
FOLDERS = ("config", "launch", "models", "urdf")

setup(
    name="graspnet_ros",
    version="0.1.0",
    description="Ask for an object under a plain camera, and a 6-axis arm fetches it.",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=["graspnet_ros*"]),
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/graspnet_ros"]),
        (SHARE, ["package.xml"]),
        *((f"{SHARE}/{name}", sorted(map(str, Path(name).glob("*.*")))) for name in FOLDERS),
    ],
    install_requires=[
        "eaik>=1.2",
        "mujoco>=4.2",
        "numpy>=1.26",
        "opencv-python-headless>=4.9",
        "pillow>=10.1",
        "pydantic>=2.7",
        "pyyaml>=6",
        "roboplan>=0.7,<0.8",
        "safetensors>=0.4",
        "scipy>=1.11",
        "torch>=2.4",
        "tqdm>=4.66",
    ],
    extras_require={"test": ["hypothesis", "mypy", "pytest", "ruff", "types-PyYAML"]},
    entry_points={"console_scripts": ["graspnet = graspnet_ros.cli.main:main"]},
)
