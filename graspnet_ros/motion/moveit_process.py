"""The process that holds MoveIt: starting it, asking it, and noticing its end.

moveit_py is built for ROS's own Python and NumPy, keeps the interpreter's lock while it plans, and
can crash. So it runs apart, and speaks JSON, a message a line.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

from graspnet_ros.errors import GraspnetError

STARTING = 120.0
ANSWERING = 20.0
"""Seconds after which a silent process counts as hung."""
MISSING = (
    "MoveIt is not installed, or ROS is not sourced (apt install ros-jazzy-moveit-py "
    "ros-jazzy-moveit-planners). To plan without it, give planner:=builtin, or --planner builtin"
)


class MoveItProcess:
    def __init__(self, parameters: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="graspnet_moveit_")
        file, self._log = (Path(self._folder.name, name) for name in ("parameters.yaml", "log"))
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": parameters}}))
        python = Path(sys.base_prefix, "bin", "python{}.{}".format(*sys.version_info))
        # It has nothing to say to other nodes, and must not take up their planning scenes.
        apart = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "OFF", "ROS_LOG_DIR": self._folder.name}
        self._socket, theirs = socket.socketpair()
        self._lines = self._socket.makefile("rb")
        with theirs, self._log.open("wb") as log:
            self._process = subprocess.Popen(
                (python, "-P", Path(__file__).with_name("moveit_worker.py"), file),
                stdin=theirs.fileno(),
                stdout=log,
                stderr=log,
                env=os.environ | apart,
                start_new_session=True,  # it ends when its socket closes, not on Ctrl-C
            )
        try:
            if self._exchange(b"", STARTING).get("missing"):
                raise GraspnetError(MISSING)
        except BaseException:
            self.close()
            raise

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def closed(self) -> bool:
        return self._lines.closed

    def ask(self, question: dict[str, Any]) -> dict[str, Any]:
        return self._exchange(json.dumps(question).encode() + b"\n", ANSWERING)

    def close(self) -> None:
        self._process.kill()  # it ignores SIGTERM, and has nothing to save
        self._process.wait()
        self._lines.close()
        self._socket.close()
        self._folder.cleanup()

    def _exchange(self, line: bytes, seconds: float) -> dict[str, Any]:
        self._socket.settimeout(seconds)
        try:
            self._socket.sendall(line)
            return dict(json.loads(self._lines.readline()))
        except (OSError, ValueError) as error:
            what = "stopped answering" if isinstance(error, TimeoutError) else "died"
            last = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
            self.close()
            raise GraspnetError(f"the MoveIt process {what}; its last line was: {last}") from None
