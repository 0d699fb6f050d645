"""Causes come from error codes, never from an error's message."""

from dataclasses import replace

import pytest
from reasoning.attempts import SERVE
from reasoning.degraded_summaries import (
    at_fault,
    cause,
    run,
    unknown,
)

from reflect_ros.model.sense_fault import Sense
from reflect_ros.reasoning.domain.error_codes import NOT_ALLOWED, REFUSALS, STOPS
from reflect_ros.robot.arm import Fault


@pytest.mark.parametrize(
    ("error", "code", "expected"),
    [
        ("PlanningError: no collision-free path found", "", "no_effect"),
        ("RuntimeError: the emergency stop topic is missing", "", "no_effect"),
        ("Error: the blocking call timed out, port occupied", "", "no_effect"),
        ("It stopped.", Fault.SAFETY_STOP, "safety_stop"),
        ("It met 80 N.", Fault.FORCE_LIMIT, "safety_stop"),
        ("No way.", Fault.PATH_BLOCKED, "blocked"),
        ("", "blocked", "blocked"),
        ("It is full.", Fault.NO_ROOM, "occupied"),
        ("The approval has ended.", Fault.CANCELLED, "other"),
        ("A collision would follow.", Fault.OUT_OF_REACH, "no_effect"),
    ],
)
def test_a_cause_comes_from_the_code_and_never_from_the_message(error, code, expected):
    summary = run(replace(SERVE, plan=SERVE.plan[:1]), {1: "fumble"})
    step = replace(summary.subgoals[0], error=error, error_code=code)
    assert cause(replace(summary, task=SERVE, subgoals=(step,))) == expected

    between = replace(run(replace(SERVE, plan=SERVE.plan[:1])), task=SERVE)
    aborted = cause(replace(between, error=error, error_code=code))
    assert aborted == ("safety_stop" if expected == "safety_stop" else "other")


def test_a_step_that_was_refused_for_a_stale_scene_is_no_failure():
    summary = at_fault(run(replace(SERVE, plan=SERVE.plan[:1]), {1: "fumble"}), Sense.CAMERA, 1)
    refusal = {"error": "The scene is old.", "error_code": Fault.STALE_SCENE}
    step = replace(summary.subgoals[0], **refusal)
    assert "restart the driver" in unknown(
        replace(summary, task=SERVE, subgoals=(step,), **refusal)
    )


def test_the_codes_are_the_skill_servers():
    assert {*STOPS, *NOT_ALLOWED, *(codes[0] for codes in REFUSALS.values())} <= {*Fault}
