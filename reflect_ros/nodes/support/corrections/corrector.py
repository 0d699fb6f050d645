"""Offers a correction, takes its approval, and ends that approval when it no longer holds."""

import secrets
import time
from collections import deque
from dataclasses import replace
from threading import RLock
from typing import Any

from reflect_ros.messages.channels import (
    APPROVE,
    CORRECTION,
    ROBOT_EVENTS,
    SCENE_GRAPH,
    TASK,
    Source,
)
from reflect_ros.model.approval import MOST_CORRECTIONS, change, sense_failure
from reflect_ros.model.diagnosis import Correction, CorrectionState, SkillCall, StepCheck
from reflect_ros.model.robot import RobotReport
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.nodes.support.base import ReflectNode
from reflect_ros.nodes.support.channel_io import ChannelPublisher
from reflect_ros.nodes.support.corrections.correction_run import CorrectionRun, same_task
from reflect_ros.nodes.support.corrections.skill_client import POLL, SkillClient
from reflect_ros.nodes.support.latest_scene import LatestScene
from reflect_ros.pipeline.correction_executor import SkillFailure
from reflect_ros.robot.arm import Fault
from reflect_ros.robot.sensing import STOPS
from reflect_ros.srv import Approve
from reflect_ros.summary.attempt import REPEAT
from reflect_ros.summary.history import STAMP_SLACK

STOPPING_TIME = 4.0
CANCELLED = SkillFailure("Cancelled.")
STOPPED_FOR_SAFETY = SkillFailure("The arm had a safety stop.", Fault.SAFETY_STOP)
# Seconds that a stamp may lose to rounding in a message.
ROUNDING = 1e-5


class Corrector:
    def __init__(self, node: ReflectNode) -> None:
        self._node = node
        self._skills = SkillClient(node)
        self._publish_plan = ChannelPublisher(node, CORRECTION)
        self._publish_mark = ChannelPublisher(node, TASK)
        self._lock = RLock()
        self._plan: Correction | None = None
        self._run: CorrectionRun | None = None
        self._planned_from: SceneGraph | None = None
        self._expires = 0.0
        self._needs_replanning = False
        self._latest = LatestScene(node)
        self._task_id = ""
        """Of the task that started last, which replaces any earlier one."""
        self._observed_end: TaskEvent | None = None
        self._stopped_since_end = False
        self._own_marks: deque[TaskEvent] = deque(maxlen=100)
        """The marks that we have published and not yet received back."""
        self._corrections_run = 0
        node.listen(SCENE_GRAPH, self._on_scene)
        node.listen(ROBOT_EVENTS, self._on_robot)
        node.create_service(Approve, APPROVE, self._on_approve)

    def offer(self, steps: tuple[SkillCall, ...], summary: Summary) -> None:
        """Only for the task that was last seen to end: never for a stored or replayed one."""
        with self._lock:
            end = self._observed_end
            if self._run or not end or not same_task(summary.task_id, end.task_id):
                return
            if abs(summary.end - end.stamp) >= STAMP_SLACK:
                return
            self._withdraw("The task has been judged again.")
            if not steps or self._corrections_run >= MOST_CORRECTIONS:
                return
            self._planned_from = summary.final_scene
            self._expires = time.monotonic() + self._node.settings.execution.approval_timeout
            self._plan = Correction(secrets.token_hex(4), steps, task_id=summary.task_id)
            self._publish_plan(self._plan)
            self._node.get_logger().info(f"Run `reflect approve` for plan {self._plan.plan_id}.")

    def on_check(self, check: StepCheck) -> None:
        if run := self._run:
            run.add_check(check)

    def stop(self) -> None:
        """Cancels the goal under way, spinning until the correction has ended."""
        if run := self._run:
            run.revoke(CANCELLED, keeps_task=False)
        executor: Any = self._node.executor
        deadline = time.monotonic() + STOPPING_TIME
        while self._run and time.monotonic() < deadline:
            executor.spin_once(timeout_sec=POLL)

    def on_mark(self, event: TaskEvent) -> None:
        with self._lock:
            is_own = self._take_own(event)
            is_start = event.mark is Mark.TASK_START
            is_displaced = not (is_start or same_task(event.task_id, self._task_id))
            if not is_own:
                reason = f"Another program has marked a {event.mark.replace('_', ' ')}."
                if self._run:
                    self._run.revoke(CANCELLED if is_start else SkillFailure(reason), is_displaced)
                if self._is_idle_mark(event, is_displaced):
                    return
                self._withdraw("Another task has started." if is_start else reason)
            if is_start:
                self._task_id, self._corrections_run = event.task_id, 0
            is_end = event.mark is Mark.TASK_END and not is_displaced
            self._observed_end = event if is_end and self._is_present(event.stamp) else None
            self._stopped_since_end = False

    def _take_own(self, event: TaskEvent) -> bool:
        for own in self._own_marks:
            if abs(own.stamp - event.stamp) < ROUNDING and replace(own, stamp=event.stamp) == event:
                self._own_marks.remove(own)
                return True
        return False

    def _is_idle_mark(self, event: TaskEvent, is_displaced: bool) -> bool:
        """An earlier task's end, or a repeat of this task's, does not withdraw the offer."""
        if is_displaced:
            return event.mark in (Mark.STEP_END, Mark.TASK_END)
        end = self._observed_end
        return bool(end and event.mark is end.mark and abs(event.stamp - end.stamp) < REPEAT)

    def _on_scene(self, scene: SceneGraph) -> None:
        self._latest.add(scene)
        if (run := self._run) and (failure := sense_failure(scene)):
            run.revoke(SkillFailure(failure, Fault.STALE_SCENE))

    def _on_robot(self, report: RobotReport) -> None:
        for stop in (event for event in report.events if event.kind in STOPS.values()):
            with self._lock:
                if self._run:
                    self._run.revoke(STOPPED_FOR_SAFETY)
                elif self._observed_end and stop.stamp > self._observed_end.stamp:
                    self._stopped_since_end = True

    def _is_present(self, stamp: float) -> bool:
        """Whether a mark may lead to goals: for the real arm, only one made by the wall clock."""
        lag = abs(time.time() - stamp)
        return self._node.source is not Source.LIVE or lag < self._node.settings.summary.stale_after

    def _on_approve(self, request: Any, response: Any) -> Any:
        with self._lock:
            response.message = self._mismatch(request.plan_id) or self._replan() or self._refusal()
            if not response.message:
                response.accepted, response.message = True, "Approved."
                self._corrections_run += 1
                plan = self._set_state(CorrectionState.RUNNING)
                run = CorrectionRun(self._node, plan, self._skills, self._latest, self._mark)
                self._run = run
                self._node.in_background(lambda: self._carry_out(run))
        return response

    def _mismatch(self, plan_id: str) -> str:
        if self._plan is None:
            return "No correction is on offer."
        if plan_id != self._plan.plan_id:
            return f"The latest plan is {self._plan.plan_id}; an approval must name it."
        return ""

    def _replan(self) -> str:
        """Starts replanning if a person has helped or the plan has lapsed. Returns the reply."""
        assert self._plan is not None
        if self._is(CorrectionState.WAITING):
            self._set_state(CorrectionState.DONE)
            self._mark(Mark.TASK_END)
            return "Planning the rest afresh; it will need its own approval."
        if self._is(CorrectionState.PROPOSED) and (reason := self._reason_to_lapse()):
            self._set_state(CorrectionState.LAPSED, reason)
            self._needs_replanning = True
        if not self._needs_replanning or self._latest.staleness():
            return ""
        self._needs_replanning = False
        self._mark(Mark.TASK_RESUME)
        self._mark(Mark.TASK_END)
        return f"{self._plan.reason} Planning afresh."

    def _reason_to_lapse(self) -> str:
        if (stale := self._latest.staleness()) or self._latest.scene is None:
            return stale
        if self._stopped_since_end:
            return STOPPED_FOR_SAFETY.message
        if time.monotonic() > self._expires:
            return "The offer has expired."
        return change(self._planned_from, self._latest.scene)

    def _refusal(self) -> str:
        plan = self._plan
        assert plan is not None
        if plan.state is not CorrectionState.PROPOSED:
            return f"Plan {plan.plan_id} is {plan.state}. {plan.reason}".strip()
        return "" if self._skills.is_served else f"Nothing serves {self._skills.name}."

    def _carry_out(self, run: CorrectionRun) -> None:
        state, reason = run.carry_out(self._planned_from)
        with self._lock:
            if not run.keeps_task and state is CorrectionState.WAITING:
                state, reason = CorrectionState.STOPPED, CANCELLED.message
            self._set_state(state, reason)
            if state is not CorrectionState.WAITING:
                self._mark(Mark.TASK_END)
            self._run = None

    def _mark(self, mark: Mark, **details: Any) -> float:
        """A recording cannot show what a correction does, so a replay's task is not resumed."""
        with self._lock:
            assert self._plan is not None
            event = TaskEvent(self._node.now(), mark, task_id=self._plan.task_id, **details)
            is_taken_over = self._run and not self._run.keeps_task
            if self._node.source is not Source.REPLAY and not is_taken_over:
                self._own_marks.append(event)
                self._publish_mark(event)
            return event.stamp

    def _is(self, *states: CorrectionState) -> bool:
        return self._plan is not None and self._plan.state in states

    def _withdraw(self, reason: str) -> None:
        self._needs_replanning = False
        if self._is(CorrectionState.PROPOSED, CorrectionState.WAITING):
            self._set_state(CorrectionState.LAPSED, reason)

    def _set_state(self, state: CorrectionState, reason: str = "") -> Correction:
        with self._lock:
            assert self._plan is not None
            self._plan = replace(self._plan, state=state, reason=reason)
            self._publish_plan(self._plan)
            self._node.get_logger().info(f"Plan {self._plan.plan_id} is {state}. {reason}")
            return self._plan
