"""Pictures of a MuJoCo model."""

import importlib
import os
import sys

import mujoco
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.sim.mujoco_model import VIEW_SIZE
from graspnet_ros.sim.mujoco_parts import ITEMS
from graspnet_ros.sim.optics import optics_of
from graspnet_ros.sim.world import Lighting


class MujocoCamera:
    """Renders one model after another in one OpenGL context, on the thread that made it."""

    def __init__(self, cell: Cell) -> None:
        self._optics = optics_of(cell)
        self._sizes = {"camera": self._optics.pinhole.size, "view": VIEW_SIZE}
        self._target = np.r_[np.mean(cell.work_area.corners, axis=0), cell.table.height]
        self._context: mujoco.MjrContext | None = None
        try:
            # EGL needs no display. MuJoCo's own MUJOCO_GL setting chooses another backend.
            headless = sys.platform == "linux" and "MUJOCO_GL" not in os.environ
            backend = importlib.import_module("mujoco.egl") if headless else mujoco
            self._gl = backend.GLContext(*VIEW_SIZE)
        except Exception as error:  # each backend raises its own kinds
            raise GraspnetError(
                "cannot render: install Mesa's EGL (apt install libegl1 libegl-mesa0 libgl1 "
                f"libgl1-mesa-dri). {error}"
            ) from None

    def load(self, model: mujoco.MjModel) -> None:
        self._release()
        self._model, self._scene = model, mujoco.MjvScene(model, model.ngeom + 10)
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)

    def render(
        self, data: mujoco.MjData, lighting: Lighting, camera: str = "camera", items: bool = True
    ) -> Image:
        """The picture of the overhead `camera` or of the bystander's `view`."""
        self._update(data, camera, items)
        lamp, flags = self._scene.lights[0], self._scene.flags
        aim = np.subtract(self._target, lighting.position)
        lamp.pos, lamp.dir = np.array(lighting.position), aim / np.linalg.norm(aim)
        lamp.diffuse = lamp.specular = np.array(lighting.colour)
        # A shadow hides the whole of a light, so the light from all around is a second one.
        self._scene.nlight = 2
        fill = self._scene.lights[1]
        fill.type, fill.castshadow = mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, 0
        fill.dir, fill.specular = np.array([-0.3, 0.1, -0.95]), np.zeros(3)
        fill.ambient = np.full(3, 0.7 * lighting.ambient)
        fill.diffuse = np.full(3, 0.3 * lighting.ambient)
        flags[mujoco.mjtRndFlag.mjRND_SHADOW] = lighting.shadows
        flags[mujoco.mjtRndFlag.mjRND_SKYBOX] = camera == "view"
        picture = self._read(camera)
        return self._optics.bend(picture) if camera == "camera" else picture

    def depth(self) -> Floats:
        """Metres along the optical axis, of the overhead picture that was rendered last."""
        size, eye = self._sizes["camera"], self._scene.camera[0]
        buffer = np.empty(size[::-1], np.float32)
        mujoco.mjr_readPixels(None, buffer, mujoco.MjrRect(0, 0, *size), self._context)
        shares = self._optics.bend(buffer[::-1].copy(), mix=False).astype(float)
        return eye.frustum_near / (1 - shares * (1 - eye.frustum_near / eye.frustum_far))

    def bodies(self, data: mujoco.MjData) -> NDArray[np.int32]:
        """Ground truth: the body that each overhead pixel shows."""
        self._update(data, "camera", True)
        flags = [int(mujoco.mjtRndFlag.mjRND_SEGMENT), int(mujoco.mjtRndFlag.mjRND_IDCOLOR)]
        self._scene.flags[flags] = True
        codes = self._optics.bend(self._read("camera"), mix=False)
        self._scene.flags[flags] = False
        body = np.zeros(2**16, np.int32)
        for geom in self._scene.geoms[: self._scene.ngeom]:
            body[geom.segid + 1] = self._model.geom_bodyid[geom.objid]
        return body[codes[..., 0] + 256 * codes[..., 1].astype(int)]

    def close(self) -> None:
        self._release()
        self._gl.free()

    def _release(self) -> None:
        self._gl.make_current()
        if self._context is not None:
            self._context.free()
            self._context = None

    def _update(self, data: mujoco.MjData, camera: str, items: bool) -> None:
        options, lens = mujoco.MjvOption(), mujoco.MjvCamera()
        options.geomgroup[ITEMS] = items
        lens.type, lens.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, self._model.camera(camera).id
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self._model, data, options, None, lens, everything, self._scene)

    def _read(self, camera: str) -> Image:
        width, height = self._sizes[camera]
        window, pixels = mujoco.MjrRect(0, 0, width, height), np.empty((height, width, 3), np.uint8)
        self._gl.make_current()
        mujoco.mjr_render(window, self._scene, self._context)
        mujoco.mjr_readPixels(pixels, None, window, self._context)
        return pixels[::-1].copy()
