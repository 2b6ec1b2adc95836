"""Finds Gazebo, and runs its server in a child process that cannot outlive this one."""

import json
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path
from typing import Any

from graspnet_ros.errors import GraspnetError

PREFIX_VARIABLE = "GRASPNET_GAZEBO"
PATIENCE = 120.0
"""Seconds of silence after which the server counts as hung. Its first picture compiles shaders."""

_FOREIGN = ("GZ_", "IGN_", "SDF_", "OGRE", "PYTHON", "LD_LIBRARY_PATH", "DISPLAY")
"""Variables that could lead the server to another Gazebo, such as ROS's, or to a screen."""


def gazebo_prefix() -> Path:
    """The conda environment that holds Gazebo."""
    prefix = Path(os.environ.get(PREFIX_VARIABLE) or Path(sys.prefix, "gazebo")).absolute()
    if not any(prefix.glob("lib/python3*/site-packages/gz/sim.*")):
        raise GraspnetError(
            f"Gazebo is not installed in {prefix}: run `make gazebo`, or set {PREFIX_VARIABLE} to "
            "a conda environment made from config/gazebo-environment.yaml"
        )
    return prefix


def _environment(prefix: Path, folder: Path) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN)} | {
        "GZ_IP": "127.0.0.1",
        "GZ_PARTITION": f"graspnet-{uuid.uuid4().hex}",
        "GZ_HOMEDIR": str(folder),
        "OGRE2_RESOURCE_PATH": str(prefix / "lib" / "OGRE-Next"),
    }


class GazeboProcess:
    """Requests to `gazebo_server.Server`. Close it when done."""

    def __init__(self, patience: float = PATIENCE) -> None:
        prefix, self.patience = gazebo_prefix(), patience
        self._temporary = tempfile.TemporaryDirectory(prefix="graspnet-gazebo-")
        self.folder = Path(self._temporary.name)
        """For the server's files. It is removed at the end."""
        self._log = self.folder / "server.log"
        self._server, theirs = multiprocessing.Pipe()
        script = Path(__file__).with_name("gazebo_server.py")
        with theirs, self._log.open("wb") as log:
            self._child = subprocess.Popen(
                [prefix / "bin" / "python", "-I", script, str(theirs.fileno()), self.folder],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=_environment(prefix, self.folder),
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for us to handle
            )
        self.pid = self._child.pid

    def call(self, method: str, *arguments: object) -> Any:
        """Whatever cuts a request short also ends the server, whose state would be unknown."""
        if self._server.closed:
            raise GraspnetError("Gazebo is no longer running")
        try:
            self._server.send_bytes(json.dumps([method, arguments]).encode())
            if not self._server.poll(self.patience):
                raise GraspnetError(f"Gazebo did not answer for {self.patience:g} s{self._said()}")
            return json.loads(self._server.recv_bytes())
        except (EOFError, OSError):
            problem = GraspnetError(f"Gazebo has stopped{self._said()}")
            self.close()
            raise problem from None
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._child.kill()
        self._child.wait()
        self._server.close()
        self._temporary.cleanup()

    def _said(self) -> str:
        """The server's last words, without their colours."""
        text = re.sub(r"\x1b\[[\d;]*m", "", self._log.read_text(errors="replace"))
        lines = [line.strip() for line in text.splitlines() if line.strip()][-4:]
        if any("EGL" in line or "render" in line.lower() for line in lines):
            lines.append("Rendering needs Mesa: apt install libegl1 libegl-mesa0 libgl1-mesa-dri")
        return "".join(f"\n  {line}" for line in lines)
