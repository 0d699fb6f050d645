"""Each test tries to break one safety rule. ur_rtde is real; the controller is a stand-in."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event, Thread

import numpy as np
import pytest
from pydantic import ValidationError
from ur_stand_in import HOST, START, STOPPED, Controller, eventually, serving, shifted, table_view

from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.settings import Settings
from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.robot.ur5e import real_arm as ur5e_arm
from reflect_ros.robot.ur5e.controller_state import from_ur_pose
from reflect_ros.robot.ur5e.live_view import LiveView
from reflect_ros.robot.ur5e.real_arm import UR5eArm

NEAR, FAR = shifted(START, y=-0.02), shifted(START, y=-0.5)


class Cell:
    """An arm, with a thread that feeds its view as the topics would."""

    def __init__(self, robot):
        self.robot, self.view, self.cancel = robot, LiveView(""), Event()
        self.frame, self.published_joints = table_view(0), None
        self.lags = {"joints": 0, "depth": 0, "scene": 0}
        self.arm = UR5eArm(Settings(), self.view, lambda: robot.state(), HOST)
        self.done = Event()

    def feed(self):
        while not self.done.wait(0.008):
            now = time.time()
            if state := self.robot.state():
                self.view.add_controller(state)
                published = replace(state, joints=self.published_joints or state.joints)
                self.view.add_joints(published.samples(now - self.lags["joints"])[0])
            if self.lags["depth"] is not None:
                self.view.add_depth_stamp(now - self.lags["depth"])
                self.view.add_frame(now - self.lags["depth"], lambda: self.frame)
            self.view.add_scene(SceneGraph(now - self.lags["scene"]))

    def attempt(self, action):
        """The fault that ends an action in a session, if any."""
        try:
            with self.arm.session(self.cancel):
                action()
        except MotionError as error:
            self.reason = str(error)
            return error.fault
        return None

    def move(self, target):
        return self.attempt(lambda: self.arm.move(target, self.cancel))

    def interrupt(self, disturb):
        """Starts a long move, and disturbs it."""
        with ThreadPoolExecutor() as pool:
            outcome = pool.submit(self.move, FAR)
            eventually(lambda: self.robot.moving)
            disturb()
            return outcome.result()


@pytest.fixture
def idle_cell(monkeypatch):
    monkeypatch.setattr(ur5e_arm, "STALLED", 0.5)
    with serving(Controller()) as robot:
        cell = Cell(robot)
        yield cell
        cell.done.set()


@pytest.fixture
def cell(idle_cell):
    Thread(target=idle_cell.feed).start()
    return idle_cell


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(ur5e_arm, "PATIENCE", 0.3)


@pytest.mark.parametrize("tcp", [(0, 0, 0, 0, 0, 0), (0.02, 0, 0.2, 0.1, 0, 1.5)])
def test_a_move_arrives_whatever_the_pendants_tcp(cell, tcp):
    cell.robot.__init__(tcp)
    assert cell.move(NEAR) is None
    tool = cell.robot.tcp @ np.linalg.inv(from_ur_pose(tcp)) @ from_ur_pose((0, 0, 0.15, 0, 0, 0))
    assert tool == pytest.approx(NEAR)
    assert cell.robot.names() == ["upload", "setWatchdog", "moveL", "stopScript"]
    assert cell.robot.calls[-2][-3:] == (0.1, 0.5, True)


def test_no_setting_lifts_the_speed_limit():
    with pytest.raises(ValidationError, match="speed"):
        Settings(robot={"motion": {"speed": 1.0}})


def test_nothing_moves_outside_a_session(cell):
    for action in (lambda c: cell.arm.move(NEAR, c), cell.arm.grip, cell.arm.release):
        with pytest.raises(MotionError, match="not under our control"):
            action(cell.cancel)
    assert (cell.robot.calls, cell.robot.gripper_commands) == ([], [])


@pytest.mark.parametrize(
    "target",
    [
        shifted(START, z=-0.4),
        shifted(START, x=0.5),
        shifted(START, -1, -0.2),
        START * np.nan,
        START * 2,
    ],
    ids=["under the table", "too far", "over the base", "not a number", "not rigid"],
)
def test_targets_out_of_bounds_are_never_sent(cell, target):
    assert (cell.move(target), cell.robot.count("moveL")) == (Fault.OUT_OF_REACH, 0)


def test_the_controllers_own_limits_are_asked(cell):
    cell.robot.within_limits = False
    assert (cell.move(NEAR), cell.robot.count("moveL")) == (Fault.OUT_OF_REACH, 0)


def test_a_path_that_was_blocked_since_the_last_move_is_refused(cell):
    def two_moves():
        cell.arm.move(NEAR, cell.cancel)
        cell.frame = table_view(0, [((0.49, -0.15, 0.25), (0.1, 0.1, 0.5))])
        cell.arm.move(FAR, cell.cancel)

    assert (cell.attempt(two_moves), cell.robot.count("moveL")) == (Fault.PATH_BLOCKED, 1)


@pytest.mark.parametrize(
    ("disturb", "expected"),
    [
        (lambda cell: cell.cancel.set(), Fault.CANCELLED),
        (lambda cell: setattr(cell.robot, "wrench", (30, 30, 0, 0, 0, 0)), Fault.FORCE_LIMIT),
        (lambda cell: setattr(cell.robot, "wrench", (np.nan,) * 6), Fault.FORCE_LIMIT),
        (lambda cell: setattr(cell.robot, "safety_mode", 5), Fault.SAFETY_STOP),
        (lambda cell: setattr(cell.robot, "state", lambda: None), Fault.DISCONNECTED),
        (lambda cell: setattr(cell.robot, "stops_after", 0.1), Fault.NOT_ARRIVED),
        (lambda cell: cell.lags.update(depth=None), Fault.STALE_SCENE),
        (lambda cell: cell.view.add_depth_stamp(time.time() - 3), Fault.REFUSED),
    ],
)
def test_a_move_under_way_is_stopped(cell, disturb, expected):
    assert cell.interrupt(lambda: disturb(cell)) == expected
    assert cell.robot.names()[2:] == ["moveL", "stopL", "stopScript"]
    assert cell.robot.tcp[1, 3] > FAR[1, 3] + 0.25


def test_an_exception_of_any_kind_stops_the_arm(cell):
    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cell.interrupt(lambda: setattr(cell.view, "suspicion", interrupted))
    assert cell.robot.names()[2:] == ["moveL", "stopL", "stopScript"]


def test_the_tool_may_back_off_from_a_contact_but_not_press_on(cell):
    def back_off():
        cell.robot.wrench = (0, 0, 45, 0, 0, 0)
        cell.arm.move(NEAR, cell.cancel)
        Thread(target=press).start()
        cell.arm.move(FAR, cell.cancel)

    def press():
        eventually(lambda: cell.robot.count("moveL") == 2)
        cell.robot.wrench = (0, 0, 60, 0, 0, 0)

    assert (cell.attempt(back_off), cell.robot.count("moveL")) == (Fault.FORCE_LIMIT, 2)


def test_a_safeguard_stop_ends_the_skill_and_its_reset_moves_nothing(cell):
    assert cell.interrupt(cell.robot.safeguard_stop) == Fault.SAFETY_STOP
    cell.robot.reset_safeguard()
    assert (cell.robot.moving, cell.robot.runtime_state) == (False, STOPPED)


def test_a_lost_link_costs_one_skill_and_leaves_the_gripper_alone(cell):
    def grip_without_a_link():
        cell.robot.control_link.shutdown(socket.SHUT_RDWR)
        eventually(lambda: cell.robot.runtime_state == STOPPED)
        cell.arm.grip(cell.cancel)

    assert (cell.attempt(grip_without_a_link), cell.robot.gripper_commands) == (
        Fault.DISCONNECTED,
        [],
    )
    assert cell.move(NEAR) is None


@pytest.mark.parametrize(
    ("attribute", "value", "expected"),
    [
        ("runtime_state", 2, Fault.REFUSED),
        ("runtime_state", 4, Fault.REFUSED),
        ("safety_mode", 3, Fault.SAFETY_STOP),
        ("safety_mode", 7, Fault.SAFETY_STOP),
        ("robot_mode", 5, Fault.REFUSED),
        ("stream", "closed", Fault.DISCONNECTED),
    ],
)
def test_control_is_not_taken_of_a_busy_or_stopped_arm(cell, impatient, attribute, value, expected):
    setattr(cell.robot, attribute, value)
    assert (cell.move(NEAR), cell.robot.calls) == (expected, [])


def test_owned_registers_fail_once_and_name_the_likely_owners(cell):
    cell.robot.inputs_owned = True
    assert (cell.move(NEAR), cell.robot.names()) == (Fault.REFUSED, [])
    assert cell.robot.calls.count(("connect", "inputs")) == 1
    assert "RTDE client, URCap or fieldbus" in cell.reason


@pytest.mark.parametrize("stream", ["joints", "depth", "scene"])
@pytest.mark.parametrize("lag", [3, 86400, -3])
def test_readings_off_the_wall_clock_never_open_the_interface(idle_cell, impatient, stream, lag):
    idle_cell.lags[stream] = lag
    Thread(target=idle_cell.feed).start()
    assert (idle_cell.move(NEAR), idle_cell.robot.calls) == (Fault.STALE_SCENE, [])


def test_a_recording_stamped_anew_is_given_away_by_its_joints(cell):
    cell.published_joints = tuple(np.add(cell.robot.joints, 0.03))
    eventually(cell.view.suspicion)
    cell.published_joints = None
    assert (cell.move(NEAR), cell.robot.calls) == (Fault.REFUSED, [])


def test_a_grasp_is_a_stall_while_closing_and_the_gripper_is_never_activated(cell):
    held = []

    def work():
        held.append(cell.arm.grip(cell.cancel))
        cell.arm.release(cell.cancel)
        cell.robot.object_count = 130
        held.append(cell.arm.grip(cell.cancel))

    assert (cell.attempt(work), held) == (None, [False, True])
    assert not any("ACT" in command for command in cell.robot.gripper_commands)


def test_cancel_stops_the_fingers(cell):
    cell.robot.fingers_jam = True
    with ThreadPoolExecutor() as pool:
        outcome = pool.submit(cell.attempt, lambda: cell.arm.grip(cell.cancel))
        eventually(lambda: cell.robot.gripper_commands)
        cell.cancel.set()
    assert (outcome.result(), cell.robot.gripper_commands[-1]) == (Fault.CANCELLED, {"GTO": 0})
