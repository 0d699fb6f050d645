"""How an arm and its fingers move a mug to a sink, and the steps that are read from that."""

import numpy as np

from reflect_ros.bags.steps.activity import Span, read_activity
from reflect_ros.bags.steps.marks import StepMarker
from reflect_ros.model.robot import RobotEvent, RobotEventKind, RobotReport
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.recording.task_file import TaskFile
from reflect_ros.summary.attempt import read_marks

PICK, PUT = "pick up mug", "put mug in sink"
# Down to the mug, up, a pause at 10 to 12 s, over to the sink, and home by 24 s.
PATH = {0: 0, 1: 0, 5: 1, 7: 1, 10: 0, 12: 0, 18: 2, 20: 2, 24: 0, 30: 0}
GRIPPING = {5.5: 1, 6: 0.5, 19: 0.5, 19.5: 1}
FINGERS = {0: 1} | GRIPPING
OPENING_FIRST = {1: 0, 2: 1} | GRIPPING
SECOND_TRY = {3: 1, 3.5: 0, 4: 1} | GRIPPING
RECORDED = [
    TaskEvent(103, Mark.TASK_START, Task("wash", "mug is clean", ("red mug",), (PICK, PUT))),
    TaskEvent(103, Mark.STEP_START, step=PICK),
    TaskEvent(111, Mark.STEP_END),
    TaskEvent(111, Mark.STEP_START, step=PUT),
    TaskEvent(125, Mark.STEP_END),
    TaskEvent(125, Mark.TASK_END),
]


def attempts(
    plan, recorded=(), end=30, is_cut=False, path=PATH, fingers=FINGERS, stop=None, slip=None
):
    events = {stop: RobotEventKind.PROTECTIVE_STOP, slip: RobotEventKind.SLIP}
    reports = [
        RobotReport(
            100 + time,
            joints=(np.interp(time, [*path], [*path.values()]),) * 6 if path else (),
            opening=np.interp(time, [*fingers], [*fingers.values()]) if fingers else None,
            events=(RobotEvent(100 + time, events[time]),) if time in events else (),
        )
        for time in (tick / 20 for tick in range(int(end * 20) + 1))
    ]
    marker = StepMarker(Span(100, 100 + end), is_cut, lambda: read_activity(reports), Settings())
    task_file = None if plan is None else TaskFile(success="mug is inside sink", plan=plan)
    return read_marks(marker.marks([m for m in recorded if m.stamp <= 100 + end], task_file))


def outline(*arguments, **options):
    """The ends of the steps that count as run, and whether the task's own end is unknown."""
    (attempt,) = attempts(*arguments, **options)
    return [round(step.end - 100) for step in attempt.steps if step.end], bool(attempt.cut)


def timed(*times):
    return [{"do": do, "until": until} for do, until in zip((PICK, PUT), times, strict=True)]
