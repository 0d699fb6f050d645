"""The `Arm` interface on a real UR5e with a Robotiq gripper."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event

import numpy as np

from reflect_ros.model.errors import InputError
from reflect_ros.model.geometry import Transform
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.robot.ur5e import robotiq
from reflect_ros.robot.ur5e.checks import check_clear, check_pose, check_ready, check_workspace
from reflect_ros.robot.ur5e.control_process import Control, controlling
from reflect_ros.robot.ur5e.controller_state import ControllerState, from_ur_pose
from reflect_ros.robot.ur5e.live_view import LiveView
from reflect_ros.robot.ur5e.swept_path import separation, straight_path

POLL = 0.008
ARRIVED = (0.002, 0.02)
"""Metres and radians from the target."""
PROGRESS, STALLED = (0.0005, 0.005), 2.0
"""A tool that moves less than this in so many seconds has stopped short."""
BACKING_OFF = 10.0
"""Newtons of leeway for a move that starts at the force limit, as after setting a load down."""
PATIENCE = 3.0
"""Seconds that an arm at rest waits for fresh readings, or for the fingers."""


class UR5eArm:
    """Moves only within `session`, on one thread."""

    def __init__(
        self,
        settings: Settings,
        view: LiveView,
        latest_state: Callable[[], ControllerState | None],
        host: str,
    ) -> None:
        self._settings, self._limits = settings, settings.robot.motion
        self._view, self._latest_state, self._host = view, latest_state, host
        self._control: Control | None = None
        self._tool_in_tcp = np.eye(4)
        self._resting_force: tuple[float, ...] = ()

    @contextmanager
    def session(self, cancel: Event) -> Iterator[None]:
        """Takes control of an idle arm, and leaves it at rest for any other program."""
        self._await_live(cancel)
        # The program of the skill before takes a moment to end.
        if not self._wait(lambda: not self._state_at_rest().program_running, cancel):
            reason = "Another robot program is running, and taking control would stop it."
            raise MotionError(Fault.REFUSED, reason)
        self._resting_force = self._state_at_rest().wrench[:3]
        with controlling(self._host) as control:
            # The pendant's TCP stays as it is, since safety planes and other programs use it.
            tcp = control.tcp_offset()
            tool = from_ur_pose((0, 0, self._settings.robot.tcp_offset, 0, 0, 0))
            self._tool_in_tcp, self._control = np.linalg.inv(tcp) @ tool, control
            try:
                yield
            finally:
                self._control = None

    def pose(self) -> Transform:
        self._require_control()
        return from_ur_pose(self._state_at_rest().tcp_pose) @ self._tool_in_tcp

    def move(self, target: Transform, cancel: Event) -> None:
        control = self._require_control()
        check_pose(target)
        frame = self._frame_after(time.time(), cancel)
        start = self._state_at_rest()
        goal = target @ np.linalg.inv(self._tool_in_tcp)
        path = [
            tcp @ self._tool_in_tcp for tcp in straight_path(from_ur_pose(start.tcp_pose), goal)
        ]
        check_workspace(path, self._limits.workspace)
        carrying = self._view.scene if self.holding() else None
        check_clear(path, start.joints, frame, carrying, self._settings)

        force_limit = max(self._limits.force_limit, self._force(start) + BACKING_OFF)
        self._await_live(cancel)
        if not control.allows(goal):
            raise MotionError(Fault.OUT_OF_REACH, "The controller's limits exclude the target.")
        self._check_state(cancel)
        try:
            self._travel(control, goal, force_limit, cancel)
        except BaseException:
            control.brake()
            raise

    def grip(self, cancel: Event) -> bool:
        self._drive_fingers(robotiq.CLOSE, cancel)
        return self.holding()

    def release(self, cancel: Event) -> None:
        self._drive_fingers(robotiq.OPEN, cancel)

    def holding(self) -> bool:
        with self._gripper() as gripper:
            return gripper.holding()

    def _travel(self, control: Control, goal: Transform, force_limit: float, cancel: Event) -> None:
        control.start_move(goal, self._limits.speed)
        last_pose, last_moved = goal, time.monotonic()
        while True:
            is_moving = control.is_moving()  # It waits for the controller's next state.
            state = self._check_state(cancel)
            if not (force := self._force(state)) <= force_limit:
                raise MotionError(Fault.FORCE_LIMIT, f"The tool met a force of {force:.0f} N.")
            pose = from_ur_pose(state.tcp_pose)
            if _within(pose, goal, ARRIVED) and not is_moving:
                return
            if not _within(pose, last_pose, PROGRESS):
                last_pose, last_moved = pose, time.monotonic()
            elif time.monotonic() - last_moved > STALLED:
                short = separation(pose, goal)[0] * 1000
                raise MotionError(Fault.NOT_ARRIVED, f"The tool stopped {short:.0f} mm short.")

    def _drive_fingers(self, position: int, cancel: Event) -> None:
        control = self._require_control()
        self._await_live(cancel)
        with self._gripper() as gripper:
            gripper.start_moving(position, self._limits.grip_force)

            def finished() -> bool:
                self._check_state(cancel)
                control.check()
                return gripper.has_finished(position)

            try:
                if not self._wait(finished, cancel):
                    raise MotionError(Fault.NOT_ARRIVED, "The fingers did not come to rest.")
            except MotionError:
                gripper.stop()
                raise

    @contextmanager
    def _gripper(self) -> Iterator[robotiq.RobotiqSocket]:
        self._require_control().check()  # After a lost link, the gripper is left alone too.
        try:
            with robotiq.RobotiqSocket(self._host) as gripper:
                yield gripper
        except OSError as error:
            raise MotionError(Fault.DISCONNECTED, f"The gripper failed: {error}.") from error

    def _check_state(self, cancel: Event) -> ControllerState:
        """The controller's state, if motion may continue. Otherwise raises `MotionError`."""
        _check_cancel(cancel)
        if (state := self._latest_state()) is None:
            raise MotionError(Fault.DISCONNECTED, "The controller's state has stopped arriving.")
        check_ready(state)
        if suspicion := self._view.suspicion():
            raise MotionError(Fault.REFUSED, suspicion)
        # A move under way no longer depends on the scene graph, which pauses while it detects.
        if stale := self._view.staleness("joint states", "depth images"):
            raise MotionError(Fault.STALE_SCENE, stale)
        return state

    def _await_live(self, cancel: Event) -> None:
        self._state_at_rest()
        self._wait(lambda: bool(self._view.suspicion() or not self._view.staleness()), cancel)
        self._check_state(cancel)
        if stale := self._view.staleness():
            raise MotionError(Fault.STALE_SCENE, stale)

    def _frame_after(self, stamp: float, cancel: Event) -> RgbdFrame:
        """A frame that shows the arm where it now rests."""
        self._await_live(cancel)
        self._wait(lambda: bool(self._view.frame and self._view.frame[0] > stamp), cancel)
        if (frame := self._view.frame) is None or frame[0] <= stamp:
            raise MotionError(Fault.STALE_SCENE, "No colour and depth have arrived as a pair.")
        try:
            return frame[1]()
        except (InputError, ValueError) as error:
            raise MotionError(Fault.STALE_SCENE, f"The depth is unusable: {error}") from error

    def _state_at_rest(self) -> ControllerState:
        """With nothing moving, a gap in the controller's stream can be waited out."""
        deadline = time.monotonic() + PATIENCE
        while (state := self._latest_state()) is None:
            if time.monotonic() > deadline:
                raise MotionError(Fault.DISCONNECTED, "The controller sends no state.")
            time.sleep(POLL)
        check_ready(state)
        return state

    def _wait(self, done: Callable[[], bool], cancel: Event) -> bool:
        deadline = time.monotonic() + PATIENCE
        while not (is_done := done()) and time.monotonic() < deadline:
            cancel.wait(POLL)
            _check_cancel(cancel)
        return is_done

    def _force(self, state: ControllerState) -> float:
        return math.dist(state.wrench[:3], self._resting_force)

    def _require_control(self) -> Control:
        if self._control is None:
            raise MotionError(Fault.REFUSED, "The arm is not under our control.")
        return self._control


def _check_cancel(cancel: Event) -> None:
    if cancel.is_set():
        raise MotionError(Fault.CANCELLED, "Cancelled.")


def _within(first: Transform, second: Transform, bounds: tuple[float, float]) -> bool:
    distance, angle = separation(first, second)
    return distance < bounds[0] and angle < bounds[1]
