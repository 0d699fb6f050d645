"""Runs the correction executor on the graph's scenes, step checks and `execute_skill` action."""

from collections.abc import Callable
from threading import Event
from typing import Any

from reflect_ros.messages.channels import Source
from reflect_ros.model.diagnosis import Correction, CorrectionState, SkillCall, StepCheck
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.task import Mark
from reflect_ros.nodes.support.base import ReflectNode
from reflect_ros.nodes.support.corrections.skill_client import SkillClient
from reflect_ros.nodes.support.latest_scene import LatestScene
from reflect_ros.pipeline.correction_executor import CorrectionExecutor, SkillFailure
from reflect_ros.summary.history import STAMP_SLACK


def same_task(first: str, second: str) -> bool:
    """Whether two task ids may be of one task. An empty id matches any."""
    return not first or not second or first == second


class CorrectionRun:
    """An `ExecutionIo`. `carry_out` blocks its thread; `add_check` and `revoke` are for any."""

    def __init__(
        self,
        node: ReflectNode,
        plan: Correction,
        skills: SkillClient,
        latest: LatestScene,
        mark: Callable[..., float],
    ) -> None:
        self.keeps_task = True
        """False once another program has taken over the task, so that we must send no marks."""
        self._plan, self._skills, self._latest, self._mark = plan, skills, latest, mark
        self._checks: list[StepCheck] = []
        self._discarded: SceneGraph | None = None
        self._executor = CorrectionExecutor(
            self, node.settings.summary.patience, is_observed=node.source is not Source.REPLAY
        )

    def carry_out(self, planned_from: SceneGraph | None) -> tuple[CorrectionState, str]:
        """Returns the plan's new state, and the reason."""
        return self._executor.run(self._plan.steps, planned_from)

    def add_check(self, check: StepCheck) -> None:
        if same_task(check.task_id, self._plan.task_id):
            self._checks.append(check)

    def revoke(self, reason: SkillFailure, keeps_task: bool = True) -> None:
        """Ends the approval, and cancels the goal under way."""
        self.keeps_task &= keeps_task
        self._executor.revoke(reason)

    def mark(self, mark: Mark, **details: Any) -> float:
        return self._mark(mark, **details)

    def execute(self, step: SkillCall, cancel: Event) -> SkillFailure | None:
        return self._skills.execute(step, self._plan.plan_id, cancel)

    def scene(self) -> SceneGraph | None:
        scene = self._latest.scene
        return None if scene is self._discarded else scene

    def discard_scene(self) -> None:
        """No scenes are published during the detection pass at a step's end."""
        self._discarded = self._latest.scene

    def staleness(self) -> str:
        return self._latest.staleness()

    def take_check(self, ended: float) -> StepCheck | None:
        check = next((c for c in self._checks if abs(c.stamp - ended) < STAMP_SLACK), None)
        if check:
            self._checks.remove(check)
        return check

    def scene_at(self, ended: float) -> SceneGraph | None:
        inspection = self._latest.inspection
        if inspection and abs(inspection.stamp - ended) < STAMP_SLACK:
            return inspection
        return self._latest.scene
