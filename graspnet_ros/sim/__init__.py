"""One description of the world, the simulators behind it, and random scenes."""

import os
import sys

if sys.platform == "linux":
    os.environ.setdefault("MUJOCO_GL", "egl")  # MuJoCo reads it on import; EGL needs no display
