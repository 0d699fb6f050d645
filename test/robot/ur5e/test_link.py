"""The real ur_rtde client, in the link's reader process, against a server in this one."""

import time

import pytest
from ur_stand_in import HOST, JOINTS, Controller, eventually, serving

from reflect_ros.robot.ur5e.controller_state import FRESH
from reflect_ros.robot.ur5e.link import UR5eLink
from reflect_ros.robot.ur5e.robotiq import RobotiqLink


@pytest.fixture
def robot():
    with serving(Controller()) as robot:
        yield robot


def test_states_arrive_once_each_with_the_wrench_in_the_tool_frame(robot):
    robot.wrench, robot.safety_mode, robot.runtime_state = (0, 0, -10, 0, 0, 0), 3, 4
    states = []
    with UR5eLink(HOST, states.append) as link:
        eventually(lambda: len(states) > 20)
        assert link.problem == ""
    joints, wrench, safety = states[0].samples(1.0, "left_")
    assert tuple(joints.positions.values()) == JOINTS
    assert joints.positions["left_elbow_joint"] == JOINTS[2]
    assert wrench.force == pytest.approx((0, 0, 10), abs=1e-9)
    assert (safety.mode, states[0].program_running) == (3, True)
    assert len({state.measured for state in states}) == len(states)


@pytest.mark.parametrize("fault", ["closed", "silent", "frozen", "lagging"])
def test_a_dead_stream_gives_no_stale_state_and_the_link_comes_back(robot, fault):
    states = []
    with UR5eLink(HOST, states.append) as link:
        eventually(link.latest)
        robot.stream = fault
        time.sleep(3 * FRESH)
        count = len(states)
        time.sleep(FRESH)
        assert (link.latest(), len(states)) == (None, count)
        assert HOST in eventually(lambda: link.problem)
        robot.joints, robot.stream = (0.5,) * 6, "flowing"
        assert eventually(link.latest).joints == (0.5,) * 6
    assert robot.connections > 1


def test_a_constructor_that_never_returns_is_ended_and_tried_again(robot):
    robot.stream = "silent"
    with UR5eLink(HOST, lambda state: None) as link:
        eventually(lambda: robot.connections == 2)
        assert link.latest() is None


def test_a_controller_that_is_switched_on_late_is_found():
    with UR5eLink(HOST, lambda state: None) as link:
        eventually(lambda: ": " in link.problem)
        with serving(Controller()):
            assert eventually(link.latest).joints == JOINTS


@pytest.mark.parametrize(("fault", "reason"), [({"POS": "?"}, "'POS ?'"), ({"STA": 0}, "activate")])
def test_the_gripper_is_read_but_not_guessed_at_or_commanded(robot, fault, reason):
    openings = []
    with RobotiqLink(HOST, openings.append) as link:
        eventually(lambda: openings)
        robot.gripper.update(fault)
        eventually(lambda: reason in link.problem)
        robot.gripper.update(POS=230, STA=3)
        eventually(lambda: openings[-1] == 0)
    assert set(openings) == {0, 1}
    assert robot.gripper_commands == []
