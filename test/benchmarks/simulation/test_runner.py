"""The benchmark's use of the executor, with scripted checks and skills for the kitchen."""

from unittest.mock import Mock

import pytest

from reflect_ros.benchmarks.simulation import runner
from reflect_ros.model.diagnosis import Diagnosis, SkillCall, StepCheck, Verdict
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import Mark, Task
from reflect_ros.robot.arm import Fault, MotionError

STEPS = (SkillCall("open", ("drawer",), "open drawer"), SkillCall("close", ("drawer",)))


@pytest.fixture
def parts(monkeypatch):
    parts = Mock()
    for name in ("Pipeline", "Reasoner", "Cell", "Skills", "truth"):
        monkeypatch.setattr(runner, name, getattr(parts, name))
    monkeypatch.setattr(
        runner, "ScriptedRobot", lambda cell, trial, feed: Mock(run=lambda: feed(None))
    )
    parts.Cell().now = 0.0
    parts.Pipeline().scene = SceneGraph(0.0)
    parts.Pipeline().feed.return_value = [Summary(Task(), task_id="first")]
    parts.Reasoner().diagnose.return_value = Diagnosis(Verdict.FAILURE, correction=STEPS)
    return parts


def test_nothing_moves_after_a_step_that_cannot_be_confirmed(parts):
    parts.Reasoner().check_step.return_value = StepCheck(1, "open drawer", Verdict.UNKNOWN)
    outcome = runner.Runner(Settings()).run(Mock())
    assert [call.args[0] for call in parts.Skills().run.call_args_list] == [STEPS[0]]
    assert outcome.stops[0].startswith('unconfirmed: Check that "open drawer" worked')


@pytest.mark.parametrize(
    ("request_text", "stops"),
    [("clear the safety stop", []), ("mop the floor", ["ask_person: mop the floor"])],
)
def test_the_operator_only_clears_a_safety_stop(parts, request_text, stops):
    ask = SkillCall("ask_person", (request_text,), request_text)
    asking = Diagnosis(Verdict.FAILURE, correction=(ask,))
    parts.Reasoner().diagnose.side_effect = [asking, Diagnosis(Verdict.SUCCESS)]
    result = runner.Runner(Settings()).run(Mock())
    assert (result.stops, len(result.diagnoses)) == (stops, 1 if stops else 2)
    parts.Skills().run.assert_not_called()


def test_marks_carry_the_task_and_the_skills_code(parts):
    parts.Skills().run.side_effect = MotionError(Fault.NO_ROOM, "It is full.")
    runner.Runner(Settings()).run(Mock())
    marks = [call.args[0] for call in parts.Pipeline().feed.call_args_list[1:]]
    ends = {(mark.error_code, mark.error) for mark in marks if mark.mark is Mark.STEP_END}
    assert (ends, {mark.task_id for mark in marks}) == ({("no_room", "It is full.")}, {"first"})
