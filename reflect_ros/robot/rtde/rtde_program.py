"""ur_rtde's program on the controller, from upload to end. It needs a process of its own.

When its link drops, ur_rtde reconnects by itself and may crash. So the process can open no socket
once it has connected, and SIGALRM ends it when the controller's states stop.
"""

import resource
import signal
import socket
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from reflect_ros.robot.rtde.rtde_reader import NORMAL_PRIORITY, RATE, SAFE_MODES, SILENCE, STOPPED

WATCHDOG = 5.0
"""Hertz. If this process hangs or dies, the controller ends our program within one period."""
PATIENCE = 5.0
"""Seconds for the controller to connect, to start or end our program, or to brake."""
BRAKING = 4.0
"""Metres a second squared. At the top speed, braking takes 8 mm."""
PLAYING = 2
"""A value of runtime_state. The higher values are pausing, paused and resuming."""


class ControlError(Exception):
    """Its arguments are a code of `Fault` and a reason."""


class Program:
    def __init__(self, host: str) -> None:
        from dashboard_client import DashboardClient
        from rtde_control import RTDEControlInterface
        from rtde_receive import RTDEReceiveInterface

        signal.setitimer(signal.ITIMER_REAL, PATIENCE)
        variables = ["timestamp", "runtime_state", "safety_mode"]
        self._robot = RTDEReceiveInterface(host, RATE, variables, rt_priority=NORMAL_PRIORITY)
        self._dashboard = DashboardClient(host)
        self._dashboard.connect()
        # By default it stops whatever is playing and uploads its script, each time it connects.
        flags = RTDEControlInterface.FLAG_NO_WAIT
        self._control = RTDEControlInterface(host, flags=flags, rt_priority=NORMAL_PRIORITY)
        _seal_sockets()
        self._state, self._stop_mode, self._sampled = STOPPED, 0, Event()
        self._is_uploading = self._is_loaded = self._was_paused = False
        Thread(target=self._watch, daemon=True).start()

    def start(self) -> None:
        self._await_sample()
        if self._stop_mode or self._state != STOPPED or self._control.isProgramRunning():
            raise ControlError("refused", "Another robot program has just started.")
        self._is_uploading = True
        self._control.reuploadScript()
        self._wait(lambda: not self._is_uploading)
        self._wait(lambda: self._control.isProgramRunning() or not self._is_playing())
        if not (self._is_playing() and self._control.setWatchdog(WATCHDOG)):
            raise ControlError("disconnected", "The controller did not start our program.")

    def keep_alive(self) -> None:
        self._await_sample()
        if self._stop_mode or self._was_paused or not self._kick():
            raise ControlError("disconnected", "Our program was ended or paused on the controller.")

    def tcp_offset(self) -> list[float]:
        return list(self._control.getTCPOffset())

    def allows(self, pose: list[float]) -> bool:
        is_allowed = bool(self._control.isPoseWithinSafetyLimits(pose))
        self.keep_alive()  # The answer is also no when the program has ended.
        return is_allowed

    def move(self, pose: list[float], speed: float, acceleration: float) -> None:
        if not self._control.moveL(pose, speed, acceleration, True):
            raise ControlError("disconnected", "The controller did not take the move.")

    def is_moving(self) -> bool:
        return bool(self._control.getAsyncOperationProgressEx().isAsyncOperationRunning())

    def brake(self) -> None:
        """The blocking form of stopL would brake in joint space, and starve the watchdog."""
        move = self._control.getAsyncOperationProgressEx().operationId()
        self._control.stopL(BRAKING, True)

        def is_at_rest() -> bool:
            progress = self._control.getAsyncOperationProgressEx()
            return progress.operationId() != move and not progress.isAsyncOperationRunning()

        if not self._wait(lambda: not self._kick() or is_at_rest()):
            raise ControlError("disconnected", "The controller did not report the end of braking.")

    def end(self) -> None:
        self._await_sample()
        if self._is_playing() and self.is_moving():
            self.brake()
        if self._is_playing():
            self._control.stopScript()
        if not self._wait(lambda: not self._is_loaded):
            raise ControlError(
                "safety_stop" if self._stop_mode else "disconnected",
                "Our program is still loaded. Stop it on the pendant before any reset.",
            )
        if self._stop_mode:
            reason = f"The arm was stopped (safety mode {self._stop_mode}); see the pendant."
            raise ControlError("safety_stop", reason)

    def _is_playing(self) -> bool:
        """Once our program has ended, any program that is playing is another's."""
        return self._is_loaded and self._state == PLAYING

    def _kick(self) -> bool:
        return self._is_playing() and bool(self._control.kickWatchdog())

    def _is_linked(self) -> bool:
        return bool(self._robot.isConnected() and self._control.isConnected())

    def _watch(self) -> None:
        """On a thread of its own, since ur_rtde can wait for seconds on a program that paused."""
        previous = 0.0
        while self._is_linked():
            if (timestamp := self._robot.getTimestamp()) > previous:
                previous = timestamp
                signal.setitimer(signal.ITIMER_REAL, SILENCE)
                self._take_sample()
                self._sampled.set()
            time.sleep(0.25 / RATE)

    def _take_sample(self) -> None:
        self._state = self._robot.getRuntimeState()
        if (mode := self._robot.getSafetyMode()) not in SAFE_MODES:
            self._stop_mode = mode
        if self._state == STOPPED:
            self._is_loaded = False
        elif self._is_uploading:
            self._is_loaded, self._is_uploading = True, False
        # A paused program reads no commands, and would resume its move on a reset.
        if self._is_loaded and self._state > PLAYING and not self._was_paused:
            self._was_paused = True
            signal.setitimer(signal.ITIMER_REAL, PATIENCE)
            with suppress(RuntimeError):  # `end` sees whether it worked.
                self._dashboard.stop()

    def _await_sample(self) -> None:
        """Comes before each command, so that none is sent into a dead link."""
        self._sampled.clear()
        while self._is_linked():
            if self._sampled.wait(1 / RATE):
                return
        raise ControlError("disconnected", "The link to the controller was lost.")

    def _wait(self, done: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + PATIENCE
        while not (is_done := done()) and time.monotonic() < deadline:
            self._await_sample()
        return is_done


def _seal_sockets() -> None:
    """No socket can be opened from now on, and those that are open deliver nothing after exit."""
    for descriptor in Path("/proc/self/fd").iterdir():
        with suppress(OSError):  # It is no socket.
            link = socket.socket(fileno=int(descriptor.name))
            link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            link.detach()
    resource.setrlimit(resource.RLIMIT_NOFILE, (3, 3))  # The standard streams use all three.
