"""An observation stops counting once the robot has worked unobserved."""

from dataclasses import replace

import pytest
from reasoning.attempts import REASONER, SERVE
from reasoning.degraded_summaries import (
    at_fault,
    both_ways,
    edited,
    hiding,
    run,
    unknown,
    with_frames,
)

from reflect_ros.model.diagnosis import Verdict
from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.sense_fault import Sense
from reflect_ros.model.summary import Keyframe
from reflect_ros.model.task import Task


@both_ways
@pytest.mark.parametrize("goal", ["faucet is on", "faucet is off"])
def test_a_state_that_was_hidden_while_the_robot_worked_is_not_known(form, goal):
    task = Task(success=goal, plan=(f"toggle {goal.split()[-1]} faucet",))
    summary = edited(run(task, {1: "fumble"}), hiding("faucet"), since=1)
    assert "The faucet was hidden" in unknown(form(summary))


def test_a_scene_from_before_later_work_unobserved_shows_no_success():
    task = replace(SERVE, plan=(*SERVE.plan, "pick up pear", "put pear on table"))
    assert REASONER.diagnose(run(task)).verdict is Verdict.SUCCESS
    unknown(at_fault(run(task), Sense.CAMERA, 21))


def test_an_outcome_that_was_seen_stands_until_the_gripper_works_unseen():
    summary = at_fault(run(), Sense.CAMERA, 16)
    assert REASONER.diagnose(summary).verdict is Verdict.SUCCESS
    unknown(with_frames(summary, Keyframe(18, 2, SERVE.plan[1], None, (), (Event.GRASP,))))
    unknown(at_fault(summary, Sense.GRIPPER, 16))


def test_a_grip_from_before_the_grippers_fault_shows_no_success():
    task = Task(success="apple is held", plan=("pick up apple",))
    assert "restart the driver" in unknown(at_fault(run(task), Sense.GRIPPER, 7))
