"""A Robotiq gripper, through the text socket that its URCap opens on the UR controller."""

import socket
from collections.abc import Callable
from typing import Self

from reflect_ros.robot.ur5e.reconnecting import Reconnecting

PORT = 63352
TIMEOUT = 0.25
"""Seconds to wait for an answer. A later one would be stale."""
POLL_PERIOD = 0.02
OPEN_COUNT, SHUT_COUNT = 3, 230
"""What POS reads at the ends of a 2F-85's stroke."""
ACTIVE = 3
"""STA, once the gripper has been activated. Before that, POS means nothing."""
MOVING, STOPPED_CLOSING = 0, 2
"""Values of OBJ."""
OPEN, CLOSE = 0, 255
SPEED = 100
"""Of 255: about 70 mm a second."""


class RobotiqSocket:
    """Every failure is an OSError, after which the socket is out of step and must be closed."""

    def __init__(self, host: str) -> None:
        self._socket = socket.create_connection((host, PORT), TIMEOUT)
        self._answers = self._socket.makefile("rb")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._answers.close()
        self._socket.close()

    def get(self, register: str) -> int:
        self._socket.sendall(f"GET {register}\n".encode())
        answer = self._answers.readline(64).decode(errors="replace").strip()
        name, _, value = answer.partition(" ")
        if name != register or not value.isdecimal():  # Under an emergency stop, values are "?".
            raise ConnectionError(f"it answered {answer!r} when asked for {register}")
        return int(value)

    def set(self, **registers: int) -> None:
        values = " ".join(f"{name} {value}" for name, value in registers.items())
        self._socket.sendall(f"SET {values}\n".encode())
        if self._answers.read(3) != b"ack":
            raise ConnectionError(f"it did not acknowledge {values}")

    def opening(self) -> float:
        """From 0 (shut) to 1 (wide open)."""
        if self.get("STA") != ACTIVE:
            raise ConnectionError("it is not activated; activate it on the pendant")
        return min(max((SHUT_COUNT - self.get("POS")) / (SHUT_COUNT - OPEN_COUNT), 0.0), 1.0)

    def holding(self) -> bool:
        """Fingers that were stopped while closing report no object, but may well have one."""
        if self.get("GTO") == 0:  # "Go to" is off, so the fingers have been stopped.
            return self.get("PRE") == CLOSE and OPEN_COUNT < self.get("POS") < SHUT_COUNT
        return self.get("OBJ") == STOPPED_CLOSING

    def start_moving(self, position: int, force: float) -> None:
        """Never activates the gripper: that would sweep the fingers and drop what they hold."""
        self.opening()
        self.set(POS=position, SPE=SPEED, FOR=round(force * 255), GTO=1)

    def has_finished(self, position: int) -> bool:
        """Until PRE echoes the request, OBJ is about the request before."""
        return self.get("PRE") == position and self.get("OBJ") != MOVING

    def stop(self) -> None:
        self.set(GTO=0)


class RobotiqLink(Reconnecting):
    """Reads the fingers' opening, and never commands them."""

    def __init__(self, host: str, on_opening: Callable[[float], None]) -> None:
        super().__init__(f"the Robotiq URCap at {host}:{PORT}")
        self._host, self._on_opening = host, on_opening

    def _read(self) -> None:
        with RobotiqSocket(self._host) as gripper:
            while not self._closing.wait(POLL_PERIOD):
                self._on_opening(gripper.opening())
                self.problem = ""
