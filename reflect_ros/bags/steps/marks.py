"""Where in a recording a task and its steps start and end."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from reflect_ros.bags.steps.activity import Activity, Span
from reflect_ros.bags.steps.boundaries import SETTLING, end_after, infer_ends, is_over, patterns
from reflect_ros.bags.steps.given_times import TimeCheck
from reflect_ros.model.errors import InputError
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import clock
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.recording.rewording import overridden, reworded_steps
from reflect_ros.recording.task_file import TaskFile
from reflect_ros.summary.attempt import CUT_SHORT, Attempt, Step, read_marks
from reflect_ros.summary.history import STAMP_SLACK, by_stamp

# An `until` this little past the recording's end has only been rounded up.
ROUNDING = 1.5
# A recorder that was stopped while the arm had rested for less than this did not see the task out.
FINAL_REST = 0.5
# An arm that rests for this long, after a step has shown its outcome, is no longer in that step.
IDLE = 10.0


@dataclass
class StepMarker:
    span: Span
    is_cut: bool
    read_activity: Callable[[], Activity]
    """A pass over the bag, made only if the marks need it."""
    settings: Settings
    is_inferred: bool = False

    def marks(self, recorded: list[TaskEvent], task_file: TaskFile | None) -> list[TaskEvent]:
        """The task file's words override the recorded ones, and so do its times if it has them."""
        starts = [event for event in recorded if event.mark is Mark.TASK_START]
        has_steps = any(event.mark in (Mark.STEP_START, Mark.STEP_END) for event in recorded)
        if task_file is None:
            if not starts:
                raise InputError("no task messages; describe the task in a file and pass --task")
            return self._ended(recorded)
        times = [step.until for step in task_file.plan if step.until]
        if starts and not times and (has_steps or not task_file.plan):
            return self._ended(_reworded(recorded, task_file.task))
        if starts and not times:
            tasks = (attempt for attempt in read_marks(recorded) if not attempt.corrections)
            return [mark for task in tasks for mark in self._within(task, task_file)]
        start = self._start(starts, times[0]) if starts else None
        span = Span(start.stamp if start else self.span.start, self.span.end)
        if times and not self._are_recorded(times, recorded):
            self._check_times(task_file, span)
        return _of_task(self._from_file(task_file, span), start.task_id if start else "")

    @cached_property
    def _activity(self) -> Activity:
        return self.read_activity()

    def _start(self, recorded: list[TaskEvent], until: float) -> TaskEvent:
        earlier = [event for event in recorded if event.stamp < self.span.start + until]
        if not earlier:
            raise InputError(
                f"the first `until` is before the task's start, at "
                f"{clock(recorded[0].stamp - self.span.start)}; `until` counts from the bag's start"
            )
        return earlier[-1]

    def _within(self, task: Attempt, task_file: TaskFile) -> list[TaskEvent]:
        """The file's steps, in a task that marked only itself."""
        span = Span(task.start, task.end or self.span.end)
        if not task.cut:
            return _of_task(self._from_file(task_file, span), task.task_id)
        start = TaskEvent(span.start, Mark.TASK_START, task_file.task)
        return _of_task([start, TaskEvent(span.end, Mark.TASK_END, error=task.cut)], task.task_id)

    def _are_recorded(self, times: list[float], recorded: list[TaskEvent]) -> bool:
        """The executive's own times need no check."""
        ends = [step.end for task in read_marks(recorded) for step in task.steps if step.end]
        stamps = (self.span.start + time for time in times)
        return all(any(abs(end - stamp) < STAMP_SLACK for end in ends) for stamp in stamps)

    def _check_times(self, task_file: TaskFile, span: Span) -> None:
        """Raises InputError for times that the robot's own motion contradicts."""
        plan, activity = patterns(task_file.task.plan, self.settings), self._activity
        check = TimeCheck(plan, activity, span, self.span.start)
        if not (misfit := check.misfit(self._ends(task_file, span))):
            return
        advice = "`until` is in seconds, or as mm:ss, from the bag's start"
        if activity.has_arm or activity.has_gripper:
            task = Span(span.start, end_after(misfit.last_stroke, span, activity))
            ends = infer_ends(plan, task, activity, is_cut=False)
            times = ", ".join(f"{end - self.span.start:.1f}" for end in ends)
            advice += (
                "; none were found that fit the steps in this order. If the times are right, check "
                "the gripper's signal (robot.gripper_open and gripper_closed)"
                if check.misfit(ends) or check.is_out_of_order()
                else f"; these would fit: {times}. Without `until`, times are inferred"
            )
        raise InputError(f"the `until` times do not fit the recording: {misfit.reason}. {advice}")

    def _from_file(self, task_file: TaskFile, span: Span) -> list[TaskEvent]:
        task = task_file.task
        marks = [TaskEvent(span.start, Mark.TASK_START, task)]
        is_open = self.is_cut and span.end == self.span.end
        if not task.plan:
            return [*marks, TaskEvent(span.end, Mark.TASK_END, error=CUT_SHORT if is_open else "")]
        ends = self._ends(task_file, span)
        is_open &= task_file.plan[len(ends) - 1].until is None
        is_open |= self.is_inferred and ends[-1] == self.span.end and self._stops_in_motion()
        for number, (step, end) in enumerate(zip(task.plan, ends, strict=False), 1):
            marks.append(TaskEvent(marks[-1].stamp, Mark.STEP_START, step=step))
            is_last = number == len(ends)
            if end > self.span.end + (ROUNDING if is_last else 0) or (is_last and is_open):
                return self._ended(marks)
            marks.append(TaskEvent(min(end, self.span.end), Mark.STEP_END))
        return [*marks, TaskEvent(marks[-1].stamp, Mark.TASK_END)]

    def _ends(self, task_file: TaskFile, span: Span) -> list[float]:
        """Given where they are given; inferred, between those, where they are not."""
        ends: list[float] = []
        for index, step in enumerate(task_file.plan, 1):
            if step.until is None and index < len(task_file.plan):
                continue
            start = ends[-1] if ends else span.start
            end = self.span.start + step.until if step.until else max(span.end, start)
            steps = task_file.task.plan[len(ends) : index]
            if len(steps) == 1 or start >= self.span.end:
                ends += [end] * len(steps)
                continue
            inferred = self._infer(steps, Span(start, min(end, self.span.end)), end)
            ends += [*inferred[:-1], end]
            if len(inferred) < len(steps):
                break
        return ends

    def _infer(self, steps: tuple[str, ...], span: Span, due: float) -> list[float]:
        if not (self._activity.has_arm or self._activity.has_gripper):
            raise InputError(
                "no task messages, and no joint states to infer steps from; "
                "give each step in the task file an `until` time"
            )
        self.is_inferred = True
        is_cut = due > self.span.end + ROUNDING or (
            due == self.span.end and (self.is_cut or self._stops_in_motion())
        )
        return infer_ends(patterns(steps, self.settings), span, self._activity, is_cut)

    def _stops_in_motion(self) -> bool:
        rests = self._activity.rests
        is_resting = bool(rests) and rests[-1].end > self.span.end - FINAL_REST
        return self._activity.has_arm and not is_resting

    def _ended(self, marks: list[TaskEvent]) -> list[TaskEvent]:
        """Ends a task that outlasts the recording. Only a step seen to be over counts as run."""
        attempt, end = read_marks(marks)[-1], self.span.end
        if attempt.end is not None:
            return marks
        added = []
        if (step := attempt.open_step) and (over := self._over_by(step)):
            added.append(TaskEvent(over, Mark.STEP_END))
            attempt.end_step(added[0])
        if attempt.has_run_its_plan:
            added.append(TaskEvent(added[0].stamp if added else attempt.last_mark, Mark.TASK_END))
        else:
            added.append(TaskEvent(end, Mark.TASK_END, error=CUT_SHORT))
        return sorted([*marks, *_of_task(added, attempt.task_id)], key=by_stamp)

    def _over_by(self, step: Step) -> float | None:
        """When a step without an end mark had shown its outcome, if it did."""
        (pattern,) = patterns([step.action], self.settings)
        idle = (rest.start + 2 * SETTLING for rest in self._activity.rests if rest.length > IDLE)
        spans = (Span(step.start, end) for end in (*idle, self.span.end))
        return next((span.end for span in spans if is_over(pattern, span, self._activity)), None)


def _of_task(marks: list[TaskEvent], task_id: str) -> list[TaskEvent]:
    return [replace(event, task_id=task_id) for event in marks]


def _reworded(recorded: list[TaskEvent], task: Task) -> list[TaskEvent]:
    """Recorded times with the file's goal and steps. A correction keeps its own words."""
    wording: dict[float, list[str]] = {}
    for attempt in read_marks(recorded):
        if task.plan and not attempt.corrections:
            ran = [step.action for step in attempt.steps]
            actions = reworded_steps(ran, attempt.task.plan, task.plan)
            for step, action in zip(attempt.steps, actions, strict=True):
                wording.setdefault(step.start, []).append(action)
    events = []
    for event in recorded:
        if event.mark is Mark.TASK_START:
            event = replace(event, task=overridden(event.task, task))
        elif event.mark is Mark.STEP_START and wording.get(event.stamp):
            event = replace(event, step=wording[event.stamp].pop(0))
        events.append(event)
    return events
