"""When the plan is to blame."""

from dataclasses import replace

import pytest
from reasoning.attempts import (
    REASONER,
    SERVE,
    attempt,
    replanned,
)


def test_a_wrong_step_is_found_at_the_end_of_a_long_plan():
    task = replanned(SERVE, *(1, "put apple on table") * 240, "pick up pear", "put pear in bowl")
    failure = REASONER.diagnose(attempt(task).summary(task)).failure
    assert (failure.cause, failure.step) == ("wrong_step", 481)


@pytest.mark.parametrize(
    ("mishaps", "verdict", "cause"),
    [
        ({}, "success", None),
        ({2: "drop"}, "failure", "dropped"),
        ({2: "miss"}, "failure", "misplaced"),
        ({2: "stop"}, "failure", "safety_stop"),
        ({1: "fumble"}, "failure", "no_effect"),
        ({2: "blind"}, "unknown", None),
    ],
)
def test_a_policy_without_steps_is_never_a_planning_failure(mishaps, verdict, cause):
    summary = attempt(SERVE, mishaps).summary(replace(SERVE, plan=()))
    frames = tuple(replace(frame, step=0, action="") for frame in summary.keyframes)
    diagnosis = REASONER.diagnose(replace(summary, keyframes=frames, subgoals=()))
    assert (diagnosis.verdict, diagnosis.failure and diagnosis.failure.cause) == (verdict, cause)
