"""Merges the senses and the task's marks into keyframes, subgoals and summaries.

The senses report late, and each by a different amount. Everything is placed by its stamp, so a
summary does not depend on the order of arrival.
"""

from collections import deque
from dataclasses import dataclass, replace
from math import inf

from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.settings.graph import SummarySettings
from reflect_ros.model.summary import DISPLACED, OUT_OF_TIME, Summary
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.summary.attempt import CUT_SHORT, REPEAT
from reflect_ros.summary.builder import Checkpoint, Output, SummaryBuilder
from reflect_ros.summary.mark_completion import MarkCompleter
from reflect_ros.summary.observations import SenseReport

Report = SenseReport | TaskEvent

# This many scenes in a row, each this many seconds in the past, mean that the clock jumped back,
# as when a bag loops. Fewer are only late.
JUMP_SCENES, JUMP_SECONDS = 3, 2.0
# The other senses and the marks may reach the new time this many reports before sight does.
RECENT_REPORTS = 500
RECENT_TASKS = 500


@dataclass
class _Held:
    """A task that starts in the past: its marks are late, or its clock has been set back."""

    arrival: float
    marks: list[TaskEvent]
    is_taken: bool
    """An earlier task already has that time."""


class Summarizer:
    def __init__(self, settings: SummarySettings) -> None:
        self._settings = settings
        self._builder = SummaryBuilder(settings)
        self._from_the_past: deque[tuple[float, Report]] = deque(maxlen=RECENT_REPORTS)
        self._past_scenes = 0
        self._ready: list[Output] = []
        self._completer = MarkCompleter()
        self._started: deque[str] = deque(maxlen=RECENT_TASKS)
        self._held: _Held | None = None

    def restore(self, checkpoint: Checkpoint, now: float) -> None:
        """Carries on from where an earlier summarizer stopped."""
        for event in checkpoint.marks:
            self._completer.completed(event)
        self._started.append(checkpoint.summary.task_id)
        self._builder.restore(checkpoint, now)

    def add(self, report: Report, now: float) -> None:
        """Takes a report. `now` is its time of arrival, on any steady clock."""
        is_past = report.stamp < self._builder.observations.seen_until - JUMP_SECONDS
        if isinstance(report, TaskEvent):
            report = self._completer.completed(report)
            if self._holds(report, is_past, now):
                return
        elif isinstance(report, SceneGraph) and not report.inspected:
            self._past_scenes = self._past_scenes + 1 if is_past else 0
            held = self._held
            if held and not (is_past or held.is_taken) and now - held.arrival > JUMP_SECONDS:
                self._release(now)  # The camera's stamps went on, so the marks were only late.
        if is_past:
            self._from_the_past.append((now, report))
        if self._past_scenes < JUMP_SCENES:
            self._enter(report, now)
        else:
            self._jump(report.stamp, now)

    def take(self, now: float) -> list[Output]:
        """What is complete by `now`: each sense has reported up to it, or has had its time."""
        if self._held and now - self._held.arrival > self._settings.patience:
            self._give_up(OUT_OF_TIME)
        earlier, self._ready = self._ready, []
        return earlier + self._builder.take(now)

    def _holds(self, event: TaskEvent, is_past: bool, now: float) -> bool:
        """Keeps a new task from the scenes that an earlier run had under the same stamps."""
        if self._held and event.task_id == self._held.marks[0].task_id:
            self._held.marks.append(event)
            return True
        if event.mark is not Mark.TASK_START or (event.task_id and event.task_id in self._started):
            return False
        self._give_up(DISPLACED)
        if not event.task_id:
            return False
        self._started.append(event.task_id)
        last = self._builder.latest_attempt
        is_taken = last is not None and event.stamp < max(last.start, last.last_mark - REPEAT)
        if is_past or is_taken:
            self._held = _Held(now, [event], is_taken)
            if last and last.end is None:  # Perception has switched to the new task's objects.
                self._builder.mark(last.displacement(event), now)
        return self._held is not None

    def _release(self, now: float) -> None:
        for event in self._held.marks if self._held else ():
            self._builder.mark(event, now)
        self._held = None

    def _give_up(self, reason: str) -> None:
        if self._held:
            start = self._held.marks[0]
            limits = (reason,)
            self._ready += [Summary(start.task, start.stamp, limits=limits, task_id=start.task_id)]
        self._held = None

    def _enter(self, report: Report, now: float) -> None:
        if not isinstance(report, TaskEvent):
            self._builder.observations.add(report, now)
            return
        last = self._builder.latest_attempt
        if report.error == CUT_SHORT and last:  # It may be stamped by a clock that was set back.
            report = replace(report, stamp=max(report.stamp, last.last_mark))
        self._builder.mark(report, now)

    def _jump(self, stamp: float, now: float) -> None:
        """Ends what was running, and starts afresh with the reports that came on the new clock."""
        if last := self._builder.latest_attempt:
            end = self._builder.observations.latest
            self._enter(TaskEvent(end, Mark.TASK_END, error=CUT_SHORT, task_id=last.task_id), now)
        self._ready += self._builder.take(inf)
        self._builder, self._past_scenes = SummaryBuilder(self._settings), 0
        for arrival, report in self._from_the_past:
            if max(now - arrival, abs(stamp - report.stamp)) < self._settings.patience:
                self._enter(report, arrival)
        self._from_the_past.clear()
        self._release(now)
