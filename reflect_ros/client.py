"""Tells the graph what your robot is doing, and gives you its diagnosis.

from reflect_ros import client as reflect

with reflect.task("task.yaml") as task:
    with task.step("pick up mug"):
        robot.pick("mug")
print(task.diagnosis.explanation)
"""

import atexit
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import count
from math import inf
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar
from uuid import uuid4
from weakref import WeakValueDictionary

from reflect_ros.messages.channels import DIAGNOSIS, ROBOT_EVENTS, STEP_CHECKS, TASK
from reflect_ros.model.diagnosis import Diagnosis, StepCheck, Verdict
from reflect_ros.model.robot import RobotEvent, RobotEventKind, RobotReport
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.nodes.support import (
    SETTLING,
    BackgroundNode,
    ChannelPublisher,
    is_task_followed,
    listen,
)
from reflect_ros.recording.task_file import read_task_file
from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.summary.attempt import CUT_SHORT

__all__ = ["Fault", "MotionError", "RunningStep", "RunningTask", "Task", "task"]

ALARMS = {RobotEventKind.SLIP, RobotEventKind.PROTECTIVE_STOP, RobotEventKind.EMERGENCY_STOP}
# Summaries give times to the millisecond, and a step's check is told from the next by its stamp.
STAMP_RESOLUTION = 0.002
# A clock that goes back by more than this many seconds has been reset, and not just adjusted.
RESET = 1.0
NOT_ENDED = "there is no answer until the `with` block has ended"
AnswerT = TypeVar("AnswerT", Diagnosis, StepCheck)


class _Connection(BackgroundNode):
    def __init__(self, use_sim_time: bool) -> None:
        super().__init__("client", use_sim_time)
        self.tasks: WeakValueDictionary[str, RunningTask] = WeakValueDictionary()
        self._publish = ChannelPublisher(self.node, TASK)
        self._lock = Lock()
        self._last_stamp = self._last_reading = 0.0
        listen(self.node, DIAGNOSIS, self._on_answer)
        listen(self.node, STEP_CHECKS, self._on_answer)
        listen(self.node, ROBOT_EVENTS, self._on_robot)
        atexit.register(self.close)

    def close(self) -> None:
        self._publish.flush()
        super().close()

    def wait_for_graph(self, timeout: float) -> None:
        if not (is_task_followed(self.node) and self._last_stamp):
            self.wait_for(
                lambda: is_task_followed(self.node) and self.now(), timeout, "the reflect_ros nodes"
            )
            time.sleep(SETTLING)

    def mark(self, task: "RunningTask", mark: Mark, /, **details: Any) -> float:
        """Returns the stamp. A task's stamps rise, and a reset of the clock cuts the task off."""
        event = TaskEvent(0.0, mark, task_id=task.task_id, **details)
        event.check_size()
        with self._lock:
            now = self.now()
            self.tasks[task.task_id] = task
            if not task._is_cut and now < task._last_reading - RESET:
                task._is_cut = True
                self._publish(TaskEvent(now, Mark.TASK_END, error=CUT_SHORT, task_id=task.task_id))
            if task._is_cut:
                return inf
            earlier = max(task._last_stamp, self._last_stamp if now >= self._last_reading else 0.0)
            task._last_stamp = self._last_stamp = max(now, earlier + STAMP_RESOLUTION)
            task._last_reading = self._last_reading = now
            self._publish(replace(event, stamp=self._last_stamp))
            return self._last_stamp

    def _on_answer(self, answer: Diagnosis | StepCheck) -> None:
        if task := self.tasks.get(answer.task_id):
            if isinstance(answer, StepCheck):
                task._checks.append(answer)
            else:  # Any later one is of a correction.
                task._diagnosis = task._diagnosis or answer

    def _on_robot(self, report: RobotReport) -> None:
        if alarms := [event for event in report.events if event.kind in ALARMS]:
            with self._lock:
                for task in self.tasks.values():
                    task.alarms += alarms if task._ended is None else []


_connect = cache(_Connection)
_connecting = Lock()


class _Span:
    _ended: float | None = None

    @contextmanager
    def _marked(
        self, task: "RunningTask", start: Mark, end: Mark, /, **details: Any
    ) -> Iterator[None]:
        task._connection.mark(task, start, **details)
        error = code = ""
        try:
            yield
        except BaseException as raised:
            error = ": ".join(filter(None, (type(raised).__name__, str(raised))))
            code = str(raised.fault) if isinstance(raised, MotionError) else ""
            raise
        finally:
            self._ended = task._connection.mark(task, end, error=error, error_code=code)


class RunningStep(_Span):
    def __init__(self, task: "RunningTask", number: int, action: str) -> None:
        self._task, self._number, self._action = task, number, action

    @property
    def check(self) -> StepCheck:
        """Whether the step did what it says. Waits for the answer."""
        if (ended := self._ended) is None:
            raise RuntimeError(NOT_ENDED)
        return self._task._answer(lambda: self._find_check(ended))

    def _find_check(self, ended: float) -> StepCheck | None:
        task, slack = self._task, STAMP_RESOLUTION / 2
        if found := next((c for c in task._checks if abs(c.stamp - ended) < slack), None):
            return found
        if task._diagnosis is None or task._diagnosis.stamp > ended - slack:
            return None
        why = "The clock was set back." if task._is_cut else task._diagnosis.explanation
        reason = f"The task was no longer being watched. {why}"
        stamp = task._diagnosis.stamp
        return StepCheck(self._number, self._action, Verdict.UNKNOWN, reason, stamp, task.task_id)


class RunningTask(_Span):
    def __init__(self, connection: _Connection, timeout: float) -> None:
        self.task_id = uuid4().hex
        """On its marks, checks, diagnosis, correction and stored episode."""
        self.alarms: list[RobotEvent] = []
        """Drops and safety stops, added as they happen."""
        self._connection, self._timeout = connection, timeout
        self._numbers = count(1)
        self._last_stamp = self._last_reading = 0.0
        self._is_cut = False
        self._checks: list[StepCheck] = []
        self._diagnosis: Diagnosis | None = None

    @contextmanager
    def step(self, action: str) -> Iterator[RunningStep]:
        """Marks one step. An exception within it becomes evidence, and is raised again.

        A MotionError also states its fault as the step's error code.
        """
        step = RunningStep(self, next(self._numbers), action)
        with step._marked(self, Mark.STEP_START, Mark.STEP_END, step=action):
            yield step

    @property
    def diagnosis(self) -> Diagnosis:
        """The verdict, explanation and correction. Waits for the answer."""
        if self._ended is None:
            raise RuntimeError(NOT_ENDED)
        return self._answer(lambda: self._diagnosis)

    def _answer(self, find: Callable[[], AnswerT | None]) -> AnswerT:
        return self._connection.wait_for(find, self._timeout, "the explainer's answer")


@contextmanager
def task(
    description: Task | Path | str, *, timeout: float = 120.0, use_sim_time: bool = False
) -> Iterator[RunningTask]:
    """Marks a task, given as a value or a task file. A task that is still open loses its verdict.

    `timeout` bounds each wait, for the nodes and for their answers; past it comes TimeoutError.
    """
    if not isinstance(description, Task):
        description = read_task_file(Path(description)).task
    description.check_size()
    with _connecting:
        connection = _connect(use_sim_time)
    connection.wait_for_graph(timeout)
    running = RunningTask(connection, timeout)
    with running._marked(running, Mark.TASK_START, Mark.TASK_END, task=description):
        yield running
