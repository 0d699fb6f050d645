from dataclasses import replace

import pytest
from mug_motion import OPENING_FIRST, PICK, PUT, RECORDED, SECOND_TRY, attempts, outline, timed

from reflect_ros.model.errors import InputError
from reflect_ros.model.task import Mark, Task, TaskEvent


@pytest.mark.parametrize(
    ("times", "options", "expected"),
    [
        ((11, 25), {}, ([11, 25], False)),
        ((11, None), {}, ([11, 30], False)),
        ((11, 31), {"fingers": None}, ([11, 30], False)),  # Rounded up.
        ((11, 999), {}, ([11, 30], False)),  # The release was seen.
        ((11, 999), {"fingers": None}, ([11], True)),
        ((11, 25), {"end": 16}, ([11], True)),
        ((11, 25), {"end": 19.6}, ([11], True)),  # Let go, but not yet at rest.
        ((11, 25), {"end": 22}, ([11, 22], False)),
        ((11, 25), {"end": 4}, ([], True)),
        ((11, 25), {"end": 9}, ([9], True)),
        ((11, None), {"end": 16, "is_cut": True}, ([11], True)),
        ((11, 25), {"end": 28, "is_cut": True}, ([11, 25], False)),
        ((11, 25), {"end": 17, "stop": 14}, ([11, 17], False)),
    ],
)
def test_until_times_against_the_recordings_end(times, options, expected):
    assert outline(timed(*times), **options) == expected


@pytest.mark.parametrize(
    ("end", "expected"), [(16, ([11], True)), (22, ([11, 22], False)), (11, ([11], True))]
)
def test_recorded_marks_that_stop_short(end, expected):
    assert outline(None, RECORDED, end=end) == expected


@pytest.mark.parametrize("plan", [(), (PICK, "close drawer"), (PUT, "close drawer")])
def test_a_task_without_its_end_is_whole_only_if_its_plan_has_run(plan):
    start = TaskEvent(103, Mark.TASK_START, Task(plan=plan))
    is_cut = plan != (PICK, "close drawer")  # Only there can the last step be the plan's last.
    assert outline(None, [start, *RECORDED[1:-1]]) == ([11, 25], is_cut)


@pytest.mark.parametrize(("kept", "end"), [(5, 125), (4, 127)])
def test_a_task_whose_client_died_ends_with_its_last_step_and_keeps_its_identity(kept, end):
    marks = [replace(mark, task_id="a") for mark in RECORDED[:kept]]
    (attempt,) = attempts(None, marks, end=90)
    assert (round(attempt.end), attempt.cut, attempt.task_id) == (end, "", "a")


def test_a_task_file_gives_no_steps_to_a_displaced_task():
    outer = replace(RECORDED[0], stamp=101, task_id="a")
    inner = [replace(mark, task_id="b") for mark in (RECORDED[0], RECORDED[-1])]
    found = attempts([PICK, PUT], [outer, *inner])
    assert [(a.task_id, len(a.steps), bool(a.cut)) for a in found] == [("a", 0, 1), ("b", 2, 0)]
    assert attempts(timed(11, 25), inner)[0].task_id == "b"


def test_until_counts_from_the_bags_start_and_the_task_from_its_own():
    (attempt,) = attempts(timed(9, 22), RECORDED)
    assert (attempt.start, attempt.steps[0].end, attempt.end) == (103, 109, 122)
    with pytest.raises(InputError, match="before the task's start, at 00:03"):
        attempts(timed(2, 22), RECORDED)


def test_a_task_file_rewords_recorded_steps_and_keeps_their_times():
    (attempt,) = attempts(["take mug", "put mug on sink"], RECORDED)
    assert [(s.action, s.end) for s in attempt.steps] == [
        ("take mug", 111),
        ("put mug on sink", 125),
    ]
    assert (attempt.task.success, attempt.task.objects) == ("mug is inside sink", ("red mug",))
    (aborted,) = attempts(["take mug", "b"], [*RECORDED[:3], TaskEvent(111, Mark.TASK_END)])
    assert [step.action for step in aborted.steps] == ["take mug"]
    with pytest.raises(InputError, match="2 steps were recorded, but the task file has 3"):
        attempts([PICK, PUT, "wait"], RECORDED)


@pytest.mark.parametrize(
    ("plan", "options", "expected"),
    [
        ([PICK, PUT], {}, ([11, 30], False)),
        (["1. Grab the mug", "Place the mug into the sink."], {}, ([11, 30], False)),
        (["マグを取る", "シンクに置く"], {}, ([11, 30], False)),
        ([PICK, PUT], {"fingers": OPENING_FIRST}, ([11, 30], False)),
        ([PICK, PUT], {"fingers": SECOND_TRY}, ([11, 30], False)),
        ([PICK, PUT], {"path": None}, ([12, 30], False)),
        ([PICK, PUT], {"end": 16}, ([11], True)),
        ([PICK, PUT, "close drawer"], {"end": 15, "is_cut": True}, ([11], True)),
        ([PICK, PUT, "close drawer"], {"end": 17, "stop": 14}, ([11, 17], True)),
        ([PICK, {"do": PUT, "until": 26}, "wait"], {}, ([11, 26, 30], False)),
    ],
)
def test_steps_are_inferred_from_the_fingers_and_the_arm(plan, options, expected):
    assert outline(plan, **options) == expected


def test_steps_are_inferred_within_a_task_that_marks_only_itself():
    assert outline([PICK, PUT], [RECORDED[0], RECORDED[-1]]) == ([11, 25], False)


def test_nothing_is_inferred_without_joints():
    with pytest.raises(InputError, match="give each step in the task file an `until` time"):
        attempts([PICK, PUT], path=None, fingers=None)


def test_a_goal_alone_makes_no_steps():
    assert outline([]) == ([], False)
    assert outline([], is_cut=True) == ([], True)
