"""Carries out an approved correction: its steps in order, each once, while the approval holds.

The explainer node and the simulation benchmark both run this, each through its own `ExecutionIo`.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any, Protocol, TypeVar

from reflect_ros.model.approval import change, objection, side_effect
from reflect_ros.model.diagnosis import ASK_PERSON, CorrectionState, SkillCall, StepCheck, Verdict
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.task import Mark, Task

FoundT = TypeVar("FoundT")
POLL = 0.02


@dataclass(frozen=True)
class SkillFailure:
    """Why a skill did not finish."""

    message: str
    code: str = ""
    """Its error code, if it has one."""

    def __str__(self) -> str:
        return self.message if self.code in ("", self.message) else f"{self.code}: {self.message}"


class ExecutionIo(Protocol):
    """The executor's access to the arm, the scene and the step checks. Only `execute` blocks."""

    def mark(self, mark: Mark, **details: Any) -> float:
        """Sends a task mark with these fields of `TaskEvent`, and returns its stamp."""

    def execute(self, step: SkillCall, cancel: Event) -> SkillFailure | None:
        """Runs one skill, until it ends or `cancel` is set."""

    def scene(self) -> SceneGraph | None:
        """The latest scene, unless it has been discarded."""

    def discard_scene(self) -> None:
        """Called between steps, if the cell may have changed since the latest scene was taken."""

    def staleness(self) -> str:
        """Why the latest scene cannot be acted on, if it cannot."""

    def take_check(self, ended: float) -> StepCheck | None:
        """The check of the step that ended at this stamp, if it has arrived."""

    def scene_at(self, ended: float) -> SceneGraph | None:
        """The scene at the end of that step, or else the latest."""


class _InterruptedError(Exception):
    def __init__(self, reason: object, state: CorrectionState = CorrectionState.STOPPED) -> None:
        super().__init__(reason)
        self.state = state


class CorrectionExecutor:
    """For one plan. `run` blocks its thread, and `revoke` may be called from any other."""

    def __init__(self, io: ExecutionIo, timeout: float, is_observed: bool = True) -> None:
        """It waits `timeout` seconds for a scene, and twice as long for a check.

        `is_observed` is false in a replay, whose recorded scenes do not show what the steps do.
        """
        self._io, self._timeout, self._is_observed = io, timeout, is_observed
        self._cancel = Event()
        self._revoked: SkillFailure | None = None

    def revoke(self, reason: SkillFailure) -> None:
        """Ends the approval, and cancels the skill under way."""
        self._revoked = self._revoked or reason
        self._cancel.set()

    def run(
        self, steps: Sequence[SkillCall], planned_from: SceneGraph | None
    ) -> tuple[CorrectionState, str]:
        """Returns the plan's new state, and the reason. The caller marks the task's end."""
        expected = planned_from
        self._io.mark(Mark.TASK_RESUME, task=Task(plan=tuple(step.text for step in steps)))
        try:
            for number, step in enumerate(steps):
                if step.skill == ASK_PERSON:
                    self._ask_person(step)
                before = self._scene_to_act_on(expected, is_first=not number)
                ended = self._execute(step)
                if self._is_observed:
                    expected = self._confirm(before, ended, steps[number:])
        except _InterruptedError as interruption:
            return interruption.state, str(interruption)
        return CorrectionState.DONE, ""

    def _ask_person(self, step: SkillCall) -> None:
        self._check_approval()
        self._io.execute(step, self._cancel)  # A skill server may have a screen to show it on.
        self._check_approval()
        self._io.mark(Mark.STEP_START, step=step.text)
        raise _InterruptedError(step.text, CorrectionState.WAITING)

    def _scene_to_act_on(self, expected: SceneGraph | None, is_first: bool) -> SceneGraph:
        if self._is_observed and not is_first:
            self._io.discard_scene()

        def fresh() -> SceneGraph | None:
            scene = self._io.scene()
            return None if self._io.staleness() else scene

        if (scene := self._wait_for(fresh, self._timeout)) is None:
            raise _InterruptedError(self._io.staleness() or "No new scene has come.")
        if self._is_observed and (difference := change(expected, scene)):
            raise _InterruptedError(difference)
        return scene

    def _execute(self, step: SkillCall) -> float:
        """Returns the stamp of the step's end."""
        self._io.mark(Mark.STEP_START, step=step.text)
        failure = self._io.execute(step, self._cancel)
        if failure is None:
            return self._io.mark(Mark.STEP_END)
        cause = self._revoked or failure
        code = str(cause.code or failure.code)
        self._io.mark(Mark.STEP_END, error=cause.message, error_code=code)
        raise _InterruptedError(cause)

    def _confirm(self, before: SceneGraph, ended: float, steps: Sequence[SkillCall]) -> SceneGraph:
        """Checks the first of the remaining steps, and returns the scene that it has left."""
        check = self._wait_for(lambda: self._io.take_check(ended), 2 * self._timeout)
        if check is None:
            raise _InterruptedError("The step was never checked.")
        if reason := objection(check):
            is_unknown = check.verdict is Verdict.UNKNOWN
            state = CorrectionState.WAITING if is_unknown else CorrectionState.STOPPED
            raise _InterruptedError(reason, state)
        after = self._io.scene_at(ended) or before
        if difference := side_effect(before, after, steps):
            raise _InterruptedError(difference)
        return after

    def _wait_for(self, find: Callable[[], FoundT | None], timeout: float) -> FoundT | None:
        deadline = time.monotonic() + timeout
        while True:
            found = find()
            self._check_approval()
            if found or time.monotonic() > deadline:
                return found
            self._cancel.wait(POLL)

    def _check_approval(self) -> None:
        if self._revoked:
            raise _InterruptedError(self._revoked)
