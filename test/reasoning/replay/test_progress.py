"""Recordings that end before the plan does."""

from dataclasses import replace

import pytest
from reasoning.attempts import (
    REASONER,
    STORE,
    attempt,
    replanned,
)

from reflect_ros.model.diagnosis import Verdict


def test_a_recording_that_is_cut_off_is_unknown_and_an_abort_a_failure():
    summary = attempt(replanned(STORE, 1, 2)).summary(STORE)
    assert REASONER.diagnose(replace(summary, final_scene=None)).verdict is Verdict.UNKNOWN
    aborted = REASONER.diagnose(replace(summary, error="battery low"))
    assert (aborted.failure.kind, aborted.failure.cause) == ("execution", "other")
    assert "battery low" in aborted.explanation


@pytest.mark.parametrize(
    ("task", "mishap", "cause"),
    [
        (replanned(STORE), "", None),
        (replanned(STORE, 1, 2, 3), "", None),
        (replanned(STORE, 1, 2, 3, 4, 1), "", None),
        (replanned(STORE, "open it", "take it", "stow it", "shut it"), "", None),
        (STORE, "drop", "dropped"),
        (STORE, "stop", "safety_stop"),
    ],
)
def test_a_recording_cut_off_within_a_step_blames_only_what_was_seen(task, mishap, cause):
    summary = attempt(replanned(STORE, 1, 2, 3), {3: mishap}).summary(task)
    cut = replace(summary, subgoals=summary.subgoals[:2], final_scene=None, duration=26.0)
    failure = REASONER.diagnose(cut).failure
    assert (failure and (failure.cause, failure.step)) == (cause and (cause, 3))
