import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mug_reports import (
    EXPECTED,
    MARKS,
    TASK,
    arrivals,
    finished,
    first,
    run,
    scene,
    steps,
    streams,
    summary_of,
)

from reflect_ros.model.settings.graph import SummarySettings
from reflect_ros.model.summary import Subgoal
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.summary.attempt import CUT_SHORT, NEVER_ENDED
from reflect_ros.summary.builder import Checkpoint
from reflect_ros.summary.summarizer import Summarizer


def test_keyframes_mark_changes_sounds_events_and_step_ends():
    frames = [(f.time, f.step, *f.sounds, *f.events) for f in EXPECTED.keyframes]
    assert frames == [
        *[(0, 1), (2.75, 1, "grasp"), (3.5, 1), (5, 1)],
        *[(7.75, 2, "release"), (8.25, 2, "clink"), (9, 2), (11, 2)],
    ]
    assert steps(EXPECTED) == [("pick up mug", 0, 5), ("put mug in sink", 5, 11)]
    assert [done.scene.held for done in EXPECTED.subgoals] == ["mug", ""]
    assert EXPECTED.final_scene == scene(112, inspected=True)
    assert EXPECTED.limits == ()


@given(st.tuples(*[st.floats(0, 1.9)] * 4))
def test_the_order_of_arrival_makes_no_difference(delays):
    assert finished(run(arrivals(streams(), delays))) == [EXPECTED]


@pytest.mark.parametrize("seed", range(25))
def test_marks_out_of_order_and_everything_twice_make_no_difference(seed):
    rng = random.Random(seed)
    marks, *senses = streams()
    arrived = arrivals(senses, (1, 1, 1))
    arrived += [(now + rng.uniform(0, 1), report) for now, report in arrived]
    arrived += [(mark.stamp + rng.uniform(0, 0.9), mark) for mark in marks]
    arrived += [(mark.stamp + rng.uniform(0, 8), mark) for mark in marks]
    assert finished(run(sorted(arrived, key=first))) == [EXPECTED]


def test_one_very_late_scene_is_no_clock_jump():
    arrived = sorted([*arrivals(streams()), (111.1, scene(102))], key=first)
    assert finished(run(arrived)) == [EXPECTED]


@pytest.mark.parametrize("lost", range(1, 5))
def test_one_lost_step_mark_makes_no_difference(lost):
    assert steps(summary_of(MARKS[:lost] + MARKS[lost + 1 :])) == steps(EXPECTED)


def test_marks_repeated_under_new_stamps_make_no_extra_step():
    repeats = [replace(MARKS[index], stamp=MARKS[index].stamp + 0.02) for index in (0, 1, 3, 5)]
    assert steps(summary_of(sorted((*MARKS, *repeats), key=lambda m: m.stamp))) == steps(EXPECTED)


@pytest.mark.parametrize(("kept", "limits"), [(5, ()), (4, (NEVER_ENDED,))])
def test_a_task_that_never_ends_is_closed_by_the_next_and_takes_no_blame(kept, limits):
    summary = summary_of((*MARKS[:kept], TaskEvent(113, Mark.TASK_START, TASK)))
    assert (len(summary.subgoals), summary.error, summary.limits) == (kept - 3, "", limits)
    assert (summary.final_scene is None) == bool(limits)


def test_an_abort_keeps_its_reason_and_a_cut_has_none():
    aborted = summary_of((*MARKS[:4], TaskEvent(108, Mark.TASK_END, error="no IK")))
    assert (aborted.error, aborted.subgoals[1].error) == ("no IK", "no IK")
    cut = summary_of((*MARKS[:4], TaskEvent(108, Mark.TASK_END, error=CUT_SHORT)))
    assert (cut.error, len(cut.subgoals), cut.final_scene) == ("", 1, None)
    assert cut.limits == (CUT_SHORT,)


def test_a_step_that_ends_in_a_blind_gap_has_no_scene():
    summary = summary_of(blind=(103, 108))
    assert [done.scene is None for done in summary.subgoals] == [True, False]
    assert summary.limits == ("The camera was silent from 00:02 to 00:07.",)


def test_a_dead_sense_is_waited_for_only_so_long():
    marks, sight, _, robot = streams(until=130)
    outputs = run(arrivals([marks, sight[:20], [], robot]), flush=False)
    (summary,) = finished(outputs)
    assert summary.final_scene is None
    assert "No microphone was recorded." in summary.limits


def test_a_correction_continues_the_task():
    correction = (
        TaskEvent(200, Mark.TASK_RESUME, Task(plan=("push mug",))),
        TaskEvent(200, Mark.STEP_START, step="push mug"),
        TaskEvent(200, Mark.STEP_END, error="refused"),
        TaskEvent(201, Mark.TASK_END),
    )
    outputs = run(arrivals(streams((*MARKS, *correction), until=202)))
    before, after = finished(outputs)
    assert before == EXPECTED
    assert (after.stamp, after.first_step, after.task.success) == (101, 3, TASK.success)
    assert steps(after) == [*steps(EXPECTED), ("push mug", 99, 99)]
    assert after.keyframes[: len(before.keyframes)] == before.keyframes
    assert [output.step for output in outputs if isinstance(output, Subgoal)] == [1, 2, 3]


def test_a_task_can_be_judged_again_while_time_stands_still():
    again = (TaskEvent(112, Mark.TASK_RESUME), MARKS[-1])
    assert [s.first_step for s in finished(run(arrivals(streams((*MARKS, *again)))))] == [1, 3]


def test_tasks_back_to_back_are_each_summarised_once_in_flat_memory():
    marks = [replace(mark, stamp=mark.stamp + 11 * task) for task in range(40) for mark in MARKS]
    summarizer = Summarizer(SummarySettings())
    summaries = finished(run(arrivals(streams(marks, until=542), (0, 0.3, 0, 0)), summarizer))
    assert [steps(summary) for summary in summaries] == [steps(EXPECTED)] * 40
    assert len(summarizer._builder.observations.moments) < 40
    assert len(summarizer._builder._history.attempts) == 1


@pytest.mark.parametrize("first_loop", [108, 114])
def test_a_clock_that_jumps_back_starts_afresh(first_loop):
    once = arrivals(streams())
    arrived = [(now, report) for now, report in once if now < first_loop]
    before, after = finished(run([*arrived, *((now + 15, report) for now, report in once)]))
    assert after == EXPECTED
    assert before == EXPECTED if first_loop == 114 else before.limits == (CUT_SHORT,)


def test_a_restarted_summarizer_carries_on_and_names_the_gap():
    arrived = arrivals(streams())
    outputs = run([pair for pair in arrived if pair[0] < 107], flush=False)
    checkpoint = [output for output in outputs if isinstance(output, Checkpoint)][-1]
    restarted = Summarizer(SummarySettings())
    restarted.restore(checkpoint, 108)
    outputs = run([pair for pair in arrived if pair[0] >= 108], restarted)
    (summary,) = finished(outputs)
    assert (summary.keyframes[:4], summary.subgoals) == (EXPECTED.keyframes[:4], EXPECTED.subgoals)
    assert summary.limits == ("The summarizer was not running from 00:05 to 00:07.",)
    assert [output.step for output in outputs if isinstance(output, Subgoal)] == [2]


def test_a_restarted_summarizer_takes_the_same_recording_again_as_a_new_run():
    arrived = arrivals(streams())
    checkpoint = [output for output in run(arrived) if isinstance(output, Checkpoint)][-1]
    restarted = Summarizer(SummarySettings())
    restarted.restore(checkpoint, 90)
    assert finished(run(arrived, restarted)) == [EXPECTED]
