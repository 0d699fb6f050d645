"""A fixed RGB-D camera with the flaws of a stereo one: noise that grows with range, and holes."""

import cv2
import mujoco
import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.sim.physics import SimWorld

WIDTH, HEIGHT = 640, 480
SHADOW_JUMP = 0.03
"""A step in depth this large hides what lies beside it from one of the two imagers."""
STILL = 1e-4
"""Movement, in metres or radians, below which the last rendering is reused."""
MARGIN = 64
"""Each frame's noise is a window, at a random offset, on a field this much larger."""


class Camera:
    def __init__(
        self, world: SimWorld, rng: np.random.Generator, size: tuple[int, int] = (WIDTH, HEIGHT)
    ) -> None:
        self._world, self._rng = world, rng
        model = world.model
        self._size = width, height = size
        model.vis.global_.offwidth, model.vis.global_.offheight = size
        focal = height / 2 / np.tan(np.radians(model.cam_fovy[0]) / 2)
        self.intrinsics = Intrinsics(focal, focal, (width - 1) / 2, (height - 1) / 2)
        self.pose = np.eye(4)
        # MuJoCo's cameras look along -z with y up; optical frames along z with y down.
        self.pose[:3, :3] = world.data.cam_xmat[0].reshape(3, 3) * (1, -1, -1)
        self.pose[:3, 3] = world.data.cam_xpos[0]

        self._gl = mujoco.GLContext(width, height)
        self._gl.make_current()
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._scene, self._options = mujoco.MjvScene(model, maxgeom=1000), mujoco.MjvOption()
        self._view = mujoco.MjvCamera()
        self._view.type, self._view.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, 0

        shape = (height + MARGIN, width + MARGIN)
        smooth = cv2.GaussianBlur(rng.standard_normal(shape, np.float32), (0, 0), 1.5)
        self._depth_noise = smooth / smooth.std()
        self._color_noise = rng.normal(0, rng.uniform(1, 3), (*shape, 3)).round().astype(np.int16)
        self._noise_at_one_metre = rng.uniform(0.001, 0.0025)
        self._rendered_state = np.zeros(0)
        self._color = np.zeros((height, width, 3), np.uint8)
        self._depth = np.zeros((height, width), np.float32)

    def capture(self, stamp: float) -> RgbdFrame:
        self._render()
        color = cv2.add(self._color, self._window(self._color_noise), dtype=cv2.CV_8U)
        depth = (
            self._depth
            + self._window(self._depth_noise) * self._noise_at_one_metre * self._depth**2
        )
        jumps = cv2.morphologyEx(self._depth, cv2.MORPH_GRADIENT, np.ones((2, 3), np.uint8))
        chance = self._window(self._depth_noise)
        depth[(chance > 2.8) | ((jumps > SHADOW_JUMP) & (chance > -0.3))] = 0
        return RgbdFrame(
            stamp, np.asarray(color, np.uint8), depth.round(3), self.intrinsics, self.pose
        )

    def close(self) -> None:
        self._gl.make_current()
        self._context.free()
        self._gl.free()

    def _window(self, field: NDArray) -> NDArray:
        row, column = self._rng.integers(MARGIN, size=2)
        width, height = self._size
        return field[row : row + height, column : column + width]

    def _render(self) -> None:
        model, data = self._world.model, self._world.data
        self._world.update_appearance()
        state = np.concatenate([data.geom_xpos, data.geom_xmat / 10, model.geom_rgba], axis=None)
        if (
            state.shape == self._rendered_state.shape
            and np.abs(state - self._rendered_state).max() < STILL
        ):
            return
        self._rendered_state = state
        self._gl.make_current()
        everything, frame = mujoco.mjtCatBit.mjCAT_ALL, mujoco.MjrRect(0, 0, *self._size)
        mujoco.mjv_updateScene(
            model, data, self._options, None, self._view, everything, self._scene
        )
        mujoco.mjr_render(frame, self._scene, self._context)
        color, buffer = np.empty_like(self._color), np.empty_like(self._depth)
        mujoco.mjr_readPixels(color, buffer, frame, self._context)
        near, far = float(model.vis.map.znear), float(model.vis.map.zfar)
        self._color[:], self._depth[:] = color[::-1], near / (1 - buffer[::-1] * (1 - near / far))
