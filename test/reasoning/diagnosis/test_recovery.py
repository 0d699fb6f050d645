"""Faults that a later step repaired."""

from dataclasses import replace

import pytest
from reasoning.attempts import (
    BOIL,
    REASONER,
    SERVE,
    attempt,
    replanned,
)
from reasoning.degraded_summaries import (
    at_fault,
    run,
)

from reflect_ros.model.diagnosis import Verdict
from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.sense_fault import Sense
from reflect_ros.model.summary import Keyframe


def test_a_retry_that_succeeds_is_no_failure():
    cell = attempt(replanned(SERVE, 1, 1, 2, 1, 2), {1: "fumble", 3: "drop"})
    assert REASONER.diagnose(cell.summary(SERVE)).verdict is Verdict.SUCCESS


def test_a_fault_that_was_repaired_takes_no_blame():
    cell = attempt(replanned(SERVE, 1, 1, 2), {1: "fumble", 3: "miss"})
    failure = REASONER.diagnose(cell.summary(SERVE)).failure
    assert (failure.cause, failure.step) == ("misplaced", 3)


@pytest.mark.parametrize(
    ("mishaps", "blamed"),
    [({}, None), ({5: "fumble"}, ("dropped", 2)), ({6: "miss"}, ("misplaced", 6))],
)
def test_a_drop_into_the_right_place_is_blamed_until_the_load_is_held_again(mishaps, blamed):
    cell = attempt(BOIL, mishaps)
    cell.keyframes[2] = replace(cell.keyframes[2], events=(Event.SLIP,))
    failure = REASONER.diagnose(cell.summary(BOIL)).failure
    assert (failure and (failure.cause, failure.step)) == blamed


def test_a_picture_from_just_before_a_slip_does_not_undo_it():
    summary = run(mishaps={2: "drop"})
    held = summary.keyframes[1].scene
    late = Keyframe(15.1, 2, SERVE.plan[1], held, ("something drops",))
    frames = (*summary.keyframes[:2], replace(summary.keyframes[2], scene=held), late)
    failure = REASONER.diagnose(at_fault(replace(summary, keyframes=frames), Sense.CAMERA, 16))
    assert (failure.failure.cause, failure.failure.time) == ("dropped", 15)
