"""Each task is summarised from its own marks and its own scenes, or not at all."""

from dataclasses import replace

import pytest
from mug_reports import (
    EXPECTED,
    MARKS,
    TASK,
    arrivals,
    finished,
    first,
    run,
    steps,
    streams,
    summary_of,
)

from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import DISPLACED, OUT_OF_TIME
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.reasoning.reasoner import Reasoner
from reflect_ros.recording.rewording import cut_short
from reflect_ros.summary.attempt import CUT_SHORT
from reflect_ros.summary.builder import Checkpoint

REASONER = Reasoner(Settings.model_validate({"llm": {"enabled": False}}))
# The mug is in the sink from 110 s on.
GOAL_ONLY = TaskEvent(101, Mark.TASK_START, Task(success=TASK.success))
ONE_STEP = (replace(MARKS[0], task=replace(TASK, plan=TASK.plan[:1])), *MARKS[1:3])


def named(task_id, marks=MARKS, shift=0):
    return [replace(mark, task_id=task_id, stamp=mark.stamp + shift) for mark in marks]


def summaries(marks):
    return finished(run(arrivals(streams(sorted(marks, key=lambda mark: mark.stamp)))))


def test_all_that_is_given_out_carries_the_tasks_identity():
    correction = (TaskEvent(113, Mark.TASK_RESUME), TaskEvent(113.5, Mark.TASK_END))
    outputs = run(arrivals(streams(named("a", (*MARKS, *correction)))))
    task, corrected = finished(outputs)
    assert task == replace(EXPECTED, task_id="a")
    assert REASONER.diagnose(corrected).task_id == REASONER.check_step(task).task_id == "a"
    kept = [output for output in outputs if isinstance(output, Checkpoint)]
    assert {item.task_id for one in kept for item in (one.summary, *one.marks)} == {"a"}


@pytest.mark.parametrize(("outer", "inner"), [("a", "b"), ("", "b"), ("a", "")])
@pytest.mark.parametrize("outer_end", [108, 113])
def test_a_displaced_tasks_marks_never_reach_the_task_that_displaced_it(outer, inner, outer_end):
    marks = (
        TaskEvent(100.75, Mark.TASK_START, TASK),
        TaskEvent(103, Mark.STEP_START, step="open drawer"),
        TaskEvent(104, Mark.STEP_END, error="no IK"),
        TaskEvent(outer_end, Mark.TASK_END, error="gave up"),
    )
    displaced, watched = summaries(named(outer, marks) + named(inner))
    assert (displaced.task_id, displaced.unwatched) == (outer, DISPLACED)
    assert (watched.task_id, watched.error, steps(watched)) == (inner, "", steps(EXPECTED))
    diagnosis = REASONER.diagnose(displaced)
    assert (diagnosis.verdict, diagnosis.task_id) == ("unknown", outer)
    assert DISPLACED in diagnosis.explanation
    assert REASONER.diagnose(watched).verdict == "success"


@pytest.mark.parametrize("marks", [[GOAL_ONLY], MARKS[:3], ONE_STEP])
@pytest.mark.parametrize(
    ("task_id", "end"),
    [
        ("a", TaskEvent(113, Mark.TASK_START, TASK, task_id="b")),
        ("", TaskEvent(113, Mark.TASK_START, TASK)),
        ("a", TaskEvent(113, Mark.TASK_END, error=CUT_SHORT, task_id="a")),
    ],
)
def test_a_task_whose_client_died_is_not_judged_on_a_later_scene(marks, task_id, end):
    (summary,) = summaries([*named(task_id, marks), end])
    assert REASONER.diagnose(summary).verdict != "success"


def test_nor_is_its_stored_episode():
    outputs = run(arrivals(streams(MARKS[:3])), flush=False)
    stored = [output for output in outputs if isinstance(output, Checkpoint)][-1].summary
    assert stored.duration > 9
    assert REASONER.diagnose(cut_short(stored)).verdict == "unknown"


def test_steps_without_an_identity_join_the_task_that_is_open():
    marks = [*named("a", MARKS[:1]), *MARKS[1:-1], *named("a", MARKS[-1:])]
    assert summaries(marks) == [replace(EXPECTED, task_id="a")]


@pytest.mark.parametrize("shift", [-0.5, 0, 2])
@pytest.mark.parametrize("sight_lag", [0, 7])
def test_after_a_reset_a_task_waits_for_scenes_of_its_own(shift, sight_lag):
    def without_mug(report):
        return replace(report, objects=(), relations=(), held="")

    marks, sight, *others = streams(named("b", shift=shift), until=116)
    again = arrivals([marks, map(without_mug, sight), *others], (15, 15 + sight_lag, 15, 15))
    outputs = run(sorted([*arrivals(streams(named("a"))), *again], key=first))
    before, after = finished(outputs)
    assert before == replace(EXPECTED, task_id="a")
    assert (after.task_id, steps(after)) == ("b", steps(EXPECTED))
    assert [done.scene.objects for done in after.subgoals] == [(), ()]


@pytest.mark.parametrize("earlier", [named("a"), []])
def test_after_a_reset_that_sight_never_follows_a_task_is_told_so(earlier):
    again = [(mark.stamp + 15, mark) for mark in named("b")]
    *_, summary = finished(run([*arrivals(streams(earlier)), *again]))
    assert (summary.task_id, summary.unwatched, summary.keyframes) == ("b", OUT_OF_TIME, ())


def test_a_task_whose_marks_are_only_late_is_judged():
    arrived = arrivals(streams(named("a"), until=120), (4, 0, 0, 0))
    assert finished(run(arrived)) == [replace(EXPECTED, task_id="a")]


def test_a_start_that_comes_again_after_the_next_task_disturbs_nothing():
    arrived = arrivals(streams(named("a") + named("b", shift=12), until=126))
    repeats = [(115, mark) for mark in named("a")]
    outputs = finished(run(sorted(arrived + repeats, key=first)))
    assert [(summary.task_id, summary.limits) for summary in outputs] == [("a", ()), ("b", ())]


@pytest.mark.parametrize(
    ("details", "code"),
    [
        ({"error": "no way through", "error_code": "path_blocked"}, "path_blocked"),
        ({"error": "safety_stop: The arm has stopped."}, "safety_stop"),
        ({"error": "no collision-free path found"}, ""),
        ({"error": "RuntimeError: safety_stop: none"}, ""),
        ({"error": "safety_stop: none", "task_id": "a"}, ""),
    ],
)
def test_an_error_code_reaches_the_step_and_the_task(details, code):
    marks = named(details.get("task_id", ""), MARKS[:4])
    summary = summary_of((*marks, TaskEvent(108, Mark.TASK_END, **details)))
    assert [summary.error_code, *(done.error_code for done in summary.subgoals)] == [code, "", code]
