"""The UR5e's state over RTDE. It only listens, so it can run beside any robot program."""

from collections.abc import Callable
from multiprocessing.connection import Connection

from reflect_ros.model.extras import require_extras
from reflect_ros.robot.rtde import rtde_reader
from reflect_ros.robot.rtde.rtde_process import rtde_process
from reflect_ros.robot.ur5e.controller_state import FRESH, ControllerState
from reflect_ros.robot.ur5e.reconnecting import Reconnecting


class UR5eLink(Reconnecting):
    def __init__(self, host: str, on_state: Callable[[ControllerState], None]) -> None:
        """`on_state` gets each fresh state once, on the link's thread."""
        require_extras("the link to the UR controller", "ur5e")
        super().__init__(f"the UR controller at {host}")
        self._host, self._on_state = host, on_state
        self._latest: ControllerState | None = None

    def latest(self) -> ControllerState | None:
        """The controller's present state, or None. Never an old one."""
        state = self._latest
        return state if state and state.age < FRESH else None

    def _read(self) -> None:
        with rtde_process(rtde_reader, self._host) as pipe:
            while not self._closing.is_set():
                if pipe.poll(FRESH):
                    self._take(_receive(pipe))

    def _take(self, state: ControllerState) -> None:
        if state.age < FRESH:
            self._latest, self.problem = state, ""
            self._on_state(state)
        elif state.age > rtde_reader.SILENCE:
            raise TimeoutError("its states arrive late")


def _receive(pipe: Connection) -> ControllerState:
    try:
        message = pipe.recv()
    except EOFError:
        raise TimeoutError("it sends no new states") from None
    if isinstance(message, str):
        raise ConnectionError(message)
    return ControllerState(**message)
