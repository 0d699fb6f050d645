import pytest

from reflect_ros.bags.clocks import marks_since
from reflect_ros.model.task import Mark, TaskEvent

START = 1_700_000_000
COURSE = (Mark.TASK_START, Mark.STEP_START, Mark.STEP_END, Mark.STEP_START, Mark.TASK_END)
OLD, UNDER_WAY, NEW = (-90, -90, -80, -80, -70), (-30, -30, -20, -20, 9), (10, 10, 20, 20, 30)


def times_of(*tasks, clock=lambda time: START + time):
    """What is made of marks sent at these times to a recorder that started at 0."""
    received = [
        (START + max(time, 0.25), TaskEvent(clock(time), mark))
        for task in tasks
        for time, mark in zip(task, COURSE, strict=True)
    ]
    return tuple(mark.stamp - START for mark in marks_since(START, received))


@pytest.mark.parametrize(
    ("tasks", "expected"),
    [((OLD,), ()), ((OLD, NEW), NEW), ((OLD, UNDER_WAY, NEW), UNDER_WAY + NEW), ((), ())],
)
def test_history_keeps_its_stamps_and_ended_tasks_are_left_out(tasks, expected):
    assert times_of(*tasks) == expected


@pytest.mark.parametrize("clock", [lambda t: 500 + t, lambda t: 500 + 2 * t, lambda t: 3e9 + t])
def test_on_another_clock_live_marks_take_their_receipt_and_history_stays_past(clock):
    assert times_of(OLD, NEW, clock=clock) == times_of(NEW, clock=clock) == NEW
    *past, end = times_of(UNDER_WAY, clock=clock)
    assert past[0] < past[2] < 0 and end == 9


def test_unstamped_marks_take_their_receipt():
    assert times_of(NEW, clock=lambda _: 0) == NEW
