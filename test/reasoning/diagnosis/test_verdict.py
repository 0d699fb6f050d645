"""Verdicts on a task and on a single step."""

from dataclasses import replace

import pytest
from reasoning.attempts import (
    REASONER,
    SERVE,
    STORE,
    attempt,
    replanned,
)
from reasoning.degraded_summaries import (
    at_fault,
    run,
)

from reflect_ros.model.sense_fault import Sense
from reflect_ros.model.task import Task
from reflect_ros.reasoning.diagnosis.verdict import assess
from reflect_ros.reasoning.domain.facts import Fact
from reflect_ros.reasoning.domain.library import load_library
from reflect_ros.reasoning.replay.grounded_task import ground
from reflect_ros.reasoning.replay.timeline import Timeline


def test_what_the_goal_wants_on_a_tray_is_said_to_be_on_it():
    task = Task(success="apple is on tray", plan=("pick up apple", "put apple on tray"))
    diagnosis = REASONER.diagnose(attempt(task, places={"tray": "on table"}).summary(task))
    assert diagnosis.explanation == "The goal was met: the apple is on top of the tray."


@pytest.mark.parametrize("blind", [(4,), (3, 4), (1, 2, 3, 4)])
def test_a_dead_camera_is_neither_failure_nor_success(blind):
    diagnosis = REASONER.diagnose(attempt(STORE, dict.fromkeys(blind, "blind")).summary(STORE))
    assert (diagnosis.verdict, diagnosis.failure, diagnosis.correction) == ("unknown", None, ())


@pytest.mark.parametrize(
    ("mishap", "verdict"), [("", "success"), ("fumble", "failure"), ("blind", "unknown")]
)
def test_a_step_is_checked_before_the_task_ends(mishap, verdict):
    summary = attempt(replanned(STORE, 1, 2), {2: mishap}).summary(STORE)
    check = REASONER.check_step(replace(summary, finished=False))
    assert (check.step, check.action, check.verdict) == (2, "pick up apple", verdict)


@pytest.mark.parametrize(
    ("mishaps", "verdict", "found"),
    [({}, "success", None), ({1: "fumble"}, "failure", ("no_effect", 1))],
)
def test_without_the_gripper_sight_decides(mishaps, verdict, found):
    diagnosis = REASONER.diagnose(at_fault(run(mishaps=mishaps), Sense.GRIPPER, 0))
    failure = diagnosis.failure
    assert (diagnosis.verdict, failure and (failure.cause, failure.step)) == (verdict, found)


@pytest.mark.parametrize(("holds", "verdict"), [(True, "success"), (False, "failure")])
def test_a_models_judgement_is_called_that_and_is_no_evidence(holds, verdict):
    summary = run(replace(SERVE, success="apple is in bowl and apple is shiny"))
    timeline = Timeline(ground(summary, load_library(())))
    assessment = assess(timeline, {Fact("apple", "shiny"): holds})
    assert assessment.verdict == verdict
    assert "the LLM judges" in assessment.explanation
    assert not any("shiny" in item.text for item in assessment.evidence)
