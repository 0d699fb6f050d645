"""What a task file changes in a task that has already run."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from reflect_ros.model.errors import InputError
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import Task
from reflect_ros.recording.task_file import PlannedStep, TaskFile
from reflect_ros.summary.attempt import CUT_SHORT
from reflect_ros.summary.captions import caption

OWN_TIMES = "A stored episode keeps its step times. To change them, explain the bag again."
SAME_TIME = 0.1


def overridden(recorded: Task, given: Task) -> Task:
    return Task(
        given.name or recorded.name,
        given.success,
        given.objects or recorded.objects,
        given.plan or recorded.plan,
    )


def reworded_steps(ran: Sequence[str], planned: Sequence[str], plan: Sequence[str]) -> list[str]:
    """The steps that ran, in the words of another plan. They may have stopped early, or retried."""
    if len(plan) == len(ran) or (len(plan) > len(ran) and len(planned) > len(ran)):
        return list(plan[: len(ran)])
    if len(plan) == len(planned) and set(ran) <= set(planned):
        return [plan[planned.index(step)] for step in ran]
    raise InputError(
        f"{len(ran)} steps were recorded, but the task file has {len(plan)}; "
        "to divide the bag differently, give the steps `until` times"
    )


def reworded_summary(summary: Summary, task_file: TaskFile) -> Summary:
    """A correction takes only the goal, since its steps were never the task file's."""
    task = task_file.task
    if summary.first_step > 1 or not task.plan:
        return replace(summary, task=overridden(summary.task, replace(task, plan=())))
    ran = [done.action for done in summary.subgoals]
    actions = dict(enumerate(reworded_steps(ran, summary.task.plan, task.plan), 1))
    keyframes = []
    for frame in summary.keyframes:
        action = actions.get(frame.step, frame.action)
        text = caption(frame.time, action, frame.scene, frame.sounds, frame.events)
        keyframes.append(replace(frame, action=action, caption=text))
    subgoals = [
        replace(done, action=action, caption=caption(done.end, action, done.scene))
        for done, action in zip(summary.subgoals, actions.values(), strict=True)
    ]
    pairs = zip(task_file.plan, subgoals, strict=False)
    shifts = [step.until - done.end for step, done in pairs if step.until]
    is_retimed = any(abs(one - other) > SAME_TIME for one, other in pairwise(shifts))
    return replace(
        summary,
        task=overridden(summary.task, task),
        keyframes=tuple(keyframes),
        subgoals=tuple(subgoals),
        limits=(*summary.limits, OWN_TIMES) if is_retimed else summary.limits,
    )


def cut_short(summary: Summary) -> Summary:
    """Ends a task that was left open. Between steps, later scenes may show anyone's work."""
    summary = replace(summary, finished=True, limits=(*summary.limits, CUT_SHORT))
    if not summary.subgoals:
        return summary
    last = summary.subgoals[-1]
    if any(frame.step > last.step for frame in summary.keyframes):
        return summary
    keyframes = tuple(frame for frame in summary.keyframes if frame.time <= last.end)
    touch = tuple(point for point in summary.touch if point.time <= last.end)
    return replace(summary, duration=last.end, keyframes=keyframes, touch=touch)


def as_task_file(summary: Summary, zero: float) -> TaskFile:
    """The task as it ran, with times since the stamp `zero`, for a person to correct."""
    task, offset = summary.task, summary.stamp - zero
    steps, last = [], 0.0
    for done in summary.subgoals:
        last = round(max(offset + done.end, last + 0.01), 2)
        steps.append(PlannedStep.model_construct(do=done.action, until=last))
    steps += (PlannedStep.model_construct(do=step) for step in task.plan[len(steps) :])
    return TaskFile.model_construct(
        name=task.name, success=task.success, objects=list(task.objects), plan=steps
    )
