"""The latest sensor data, with checks that it is live and not a recording being played."""

import math
import time
from collections import deque
from collections.abc import Callable

from reflect_ros.model.kinematics import ARM_JOINTS
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sensors import JointSample, RgbdFrame
from reflect_ros.robot.sensing import JointFinder
from reflect_ros.robot.ur5e.controller_state import ControllerState

MAX_AGE = {"joint states": 0.5, "depth images": 1.0, "scene graphs": 2.0}
"""Seconds behind the wall clock. No recording can be closed and played again as soon."""
SKEW = 0.25
"""Seconds by which two computers' clocks, or two messages of a stream, may be out of step."""
SAME_JOINTS = 0.02
"""Radians."""
QUARANTINE = 5.0
"""Seconds after the last sign of a recording, until the scene graph no longer shows it."""
HISTORY = 500
"""States of the controller that are kept: four seconds."""


class LiveView:
    """Fed from any thread.

    A recording that plays alone has old stamps. One that plays beside live data makes the stamps
    jump back. One with new stamps disagrees with the controller about the joints.
    """

    def __init__(self, tf_prefix: str) -> None:
        self.scene: SceneGraph | None = None
        self.frame: tuple[float, Callable[[], RgbdFrame]] | None = None
        """The latest stamp, and what decodes that frame."""
        self._finder = JointFinder(ARM_JOINTS, tf_prefix)
        self._controller: deque[tuple[float, tuple[float, ...]]] = deque(maxlen=HISTORY)
        self._stamps: dict[str, float] = {}
        self._distrust = (-math.inf, "")

    def add_controller(self, state: ControllerState) -> None:
        self._controller.append((time.time() - state.age, state.joints))

    def add_joints(self, sample: JointSample) -> None:
        found = self._finder.find(sample.positions)
        if len(found) < len(ARM_JOINTS):
            return
        self._add_stamp("joint states", sample.stamp)
        history = self._controller.copy()
        then = [joints for stamp, joints in history if abs(stamp - sample.stamp) < SKEW]
        ours = [found[joint] for joint in ARM_JOINTS]
        # Where the history has a hole, the arm may have been anywhere.
        if len(then) > 10 and all(math.dist(ours, joints) > SAME_JOINTS for joints in then[::-1]):
            self.distrust("The published joint states are not those of this arm.")

    def add_frame(self, stamp: float, decode: Callable[[], RgbdFrame]) -> None:
        self.frame = stamp, decode

    def add_depth_stamp(self, stamp: float) -> None:
        self._add_stamp("depth images", stamp)

    def add_scene(self, scene: SceneGraph) -> None:
        if not scene.inspected:  # An inspection has its mark's stamp, not an image's.
            self._add_stamp("scene graphs", scene.stamp)
            self.scene = scene

    def distrust(self, reason: str) -> None:
        """Blocks motion for `QUARANTINE` seconds."""
        self._distrust = time.monotonic() + QUARANTINE, reason

    def suspicion(self) -> str:
        """Why a recording seems to be playing; empty if none does."""
        until, reason = self._distrust
        return reason if time.monotonic() < until else ""

    def staleness(self, *streams: str) -> str:
        """Why the streams named, or else all, do not show the present; empty if they do."""
        for stream in streams or MAX_AGE:
            if stream not in self._stamps:
                return f"No {stream} have arrived."
            if not -SKEW < (age := time.time() - self._stamps[stream]) < MAX_AGE[stream]:
                return f"The {stream} are stamped {-age:+.1f} s from the wall clock."
        return ""

    def _add_stamp(self, stream: str, stamp: float) -> None:
        if stamp < self._stamps.get(stream, stamp) - SKEW:
            self.distrust(f"The {stream} jump back in time, as when a recording is played.")
        self._stamps[stream] = stamp
