"""Carries out an approved plan: its steps in order, each once, while the approval holds."""

import time
from collections.abc import Callable, Sequence
from threading import Event
from typing import TypeVar

from reflect_ros.messages.channels import Source
from reflect_ros.model.approval import change, objection, side_effect
from reflect_ros.model.diagnosis import (
    ASK_PERSON,
    Correction,
    CorrectionState,
    SkillCall,
    StepCheck,
    Verdict,
)
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.task import Mark, Task
from reflect_ros.nodes.support.base import ReflectNode
from reflect_ros.nodes.support.corrections.latest_scene import LatestScene
from reflect_ros.nodes.support.corrections.skill_client import POLL, Shortfall, SkillClient
from reflect_ros.summary.history import STAMP_SLACK

FoundT = TypeVar("FoundT")


def same_task(first: str, second: str) -> bool:
    """Of two task ids. An empty one may be any task's."""
    return not first or not second or first == second


class _InterruptedError(Exception):
    def __init__(self, reason: object, state: CorrectionState = CorrectionState.STOPPED) -> None:
        super().__init__(reason)
        self.state = state


class CorrectionRun:
    """`carry_out` blocks its thread; the other methods are for any."""

    def __init__(
        self,
        node: ReflectNode,
        plan: Correction,
        skills: SkillClient,
        latest: LatestScene,
        mark: Callable[..., float],
    ) -> None:
        self.keeps_task = True
        """False once the task's marks are no longer this correction's to make."""
        self._plan, self._skills, self._latest, self._mark = plan, skills, latest, mark
        self._patience = node.settings.summary.patience
        self._is_watched = node.source is not Source.REPLAY  # A recording shows no correction.
        self._checks: list[StepCheck] = []
        self._cancel = Event()
        self._revoked: Shortfall | None = None

    def add_check(self, check: StepCheck) -> None:
        if same_task(check.task_id, self._plan.task_id):
            self._checks.append(check)

    def revoke(self, reason: Shortfall, keeps_task: bool = True) -> None:
        """Ends the approval, and cancels the goal under way."""
        self._revoked = self._revoked or reason
        self.keeps_task &= keeps_task
        self._cancel.set()

    def carry_out(self, planned_from: SceneGraph | None) -> tuple[CorrectionState, str]:
        """Returns the state that the plan has come to, and why."""
        steps, expected = self._plan.steps, planned_from
        self._mark(Mark.TASK_RESUME, task=Task(plan=tuple(step.text for step in steps)))
        try:
            for number, step in enumerate(steps):
                if step.skill == ASK_PERSON:
                    self._ask(step)
                before = self._scene_to_act_on(expected, is_first=not number)
                ended = self._execute(step)
                if self._is_watched:
                    expected = self._confirm(before, ended, steps[number:])
        except _InterruptedError as interruption:
            return interruption.state, str(interruption)
        return CorrectionState.DONE, ""

    def _ask(self, step: SkillCall) -> None:
        self._check_approval()
        self._skills.execute(step, self._plan.plan_id, self._cancel)  # For a server with a screen.
        self._check_approval()
        self._mark(Mark.STEP_START, step=step.text)
        raise _InterruptedError(step.text, CorrectionState.WAITING)

    def _scene_to_act_on(self, expected: SceneGraph | None, is_first: bool) -> SceneGraph:
        # Scenes pause while the detector looks at the end of the step before.
        old = self._latest.scene if self._is_watched and not is_first else None

        def fresh() -> SceneGraph | None:
            scene = self._latest.scene
            return None if scene is old or self._latest.staleness() else scene

        if (scene := self._await(fresh, self._patience)) is None:
            raise _InterruptedError(self._latest.staleness() or "No new scene has come.")
        if self._is_watched and (difference := change(expected, scene)):
            raise _InterruptedError(difference)
        return scene

    def _execute(self, step: SkillCall) -> float:
        """Returns the stamp of its end."""
        self._mark(Mark.STEP_START, step=step.text)
        shortfall = self._skills.execute(step, self._plan.plan_id, self._cancel)
        if shortfall is None:
            return self._mark(Mark.STEP_END)
        cause = self._revoked or shortfall
        self._mark(Mark.STEP_END, error=cause.message, error_code=str(cause.code or shortfall.code))
        raise _InterruptedError(cause)

    def _confirm(self, before: SceneGraph, ended: float, steps: Sequence[SkillCall]) -> SceneGraph:
        """Returns the scene that the first of the steps has left."""

        def its_check() -> StepCheck | None:
            return next((c for c in self._checks if abs(c.stamp - ended) < STAMP_SLACK), None)

        if (check := self._await(its_check, 2 * self._patience)) is None:
            raise _InterruptedError("The step was never checked.")
        self._checks.remove(check)
        if reason := objection(check):
            is_open = check.verdict is Verdict.UNKNOWN
            state = CorrectionState.WAITING if is_open else CorrectionState.STOPPED
            raise _InterruptedError(reason, state)
        after = self._latest.inspection
        if after is None or abs(after.stamp - ended) >= STAMP_SLACK:
            after = self._latest.scene or before
        if difference := side_effect(before, after, steps):
            raise _InterruptedError(difference)
        return after

    def _await(self, find: Callable[[], FoundT | None], timeout: float) -> FoundT | None:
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
