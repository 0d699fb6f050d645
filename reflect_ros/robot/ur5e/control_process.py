"""Control of the arm for one skill, through a process that is not restarted if it fails."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

from reflect_ros.model.geometry import Transform
from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.robot.rtde import rtde_commander
from reflect_ros.robot.rtde.rtde_process import rtde_process
from reflect_ros.robot.rtde.rtde_program import PATIENCE
from reflect_ros.robot.ur5e.controller_state import from_ur_pose, to_ur_pose

ACCELERATION = 0.5
"""Metres a second squared."""
ANSWER_TIME = 4 * PATIENCE
"""Seconds. The process bounds its own waits, so one that takes longer has been suspended."""


class Control:
    """Poses are of the pendant's TCP. Once our program has ended, each call raises `MotionError`.

    The arm brakes unless a call comes every `rtde_commander.UNSUPERVISED` seconds of a move.
    """

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._failure: MotionError | None = None
        self._answer()

    def tcp_offset(self) -> Transform:
        return from_ur_pose(self._call("tcp_offset"))

    def allows(self, pose: Transform) -> bool:
        """Whether the pose is within the controller's safety limits."""
        return bool(self._call("allows", to_ur_pose(pose)))

    def start_move(self, pose: Transform, speed: float) -> None:
        self._call("move", to_ur_pose(pose), speed, ACCELERATION)

    def is_moving(self) -> bool:
        """False before a move has begun, too."""
        return bool(self._call("is_moving"))

    def brake(self) -> None:
        """Brakes along the tool's line, and returns once the arm is at rest."""
        self._call("brake")

    def check(self) -> None:
        self._call("keep_alive")

    def end(self) -> None:
        self._call(rtde_commander.END)

    def _call(self, *request: object) -> Any:
        if self._failure:
            raise self._failure
        with suppress(OSError):  # The process has ended, and its last message says why.
            self._pipe.send(request)
        return self._answer()

    def _answer(self) -> Any:
        fault, value = Fault.DISCONNECTED, "The controller fell silent, or ur_rtde crashed."
        with suppress(EOFError, OSError):
            if self._pipe.poll(ANSWER_TIME):
                fault, value = self._pipe.recv()
        if fault:
            self._failure = MotionError(Fault(fault), value)
            raise self._failure
        return value


@contextmanager
def controlling(host: str) -> Iterator[Control]:
    """Starts our program on an idle controller, and leaves none of it loaded.

    A fault at the end, such as a program that would not unload, replaces any earlier one.
    """
    with rtde_process(rtde_commander, host) as pipe:
        control = Control(pipe)
        try:
            yield control
        finally:
            control.end()
