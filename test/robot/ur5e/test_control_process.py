"""The real control interface, in its process, against a controller on loopback."""

import os
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest
from ur_stand_in import (
    BRAKING_KICKS,
    HOST,
    PAUSED,
    PLAYING,
    STOPPED,
    Controller,
    eventually,
    serving,
    shifted,
)

from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.robot.rtde import rtde_commander
from reflect_ros.robot.rtde.rtde_process import rtde_process
from reflect_ros.robot.ur5e.control_process import Control, controlling

STARTED = ["upload", "setWatchdog", "moveL"]
LINEAR_STOP = ("stopL", 4.0, 1)
# Stands in for the library on a real-time kernel, where the default priority means SCHED_FIFO.
TELLS_PRIORITY = """
class RTDEControlInterface:
    FLAG_NO_WAIT = 16
    def __init__(self, *_, rt_priority=0, **__):
        raise RuntimeError(f"priority {rt_priority}")
"""


@pytest.fixture
def robot():
    with serving(Controller()) as robot:
        yield robot


@pytest.fixture
def children(monkeypatch):
    started, start = [], subprocess.Popen

    def note(*arguments, **options):
        started.append(start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", note)
    return started


@contextmanager
def moving(robot):
    with controlling(HOST) as control:
        control.start_move(shifted(robot.tcp, y=-0.5), 0.01)
        yield control


@contextmanager
def failing(robot, fault, match=None):
    """Supervises a move, after the block, until it fails."""
    with pytest.raises(MotionError, match=match) as raised, moving(robot) as control:
        yield control
        eventually(control.check)
    assert raised.value.fault == fault


def test_braking_is_linear_and_the_watchdog_is_fed_throughout(robot):
    with moving(robot) as control:
        control.brake()
        assert (robot.calls[-1], robot.kicks_while_braking) == (LINEAR_STOP, BRAKING_KICKS)
    assert robot.names() == [*STARTED, "stopL", "stopScript"]


def test_the_watchdog_is_fed_at_rest_but_a_move_needs_its_supervisor(robot):
    with pytest.raises(MotionError, match="stalled"), controlling(HOST) as control:
        eventually(lambda: robot.kicks > 40)
        control.start_move(shifted(robot.tcp, y=-0.5), 0.01)
        eventually(lambda: robot.runtime_state == STOPPED)
    assert robot.calls[-2:] == [LINEAR_STOP, ("stopScript",)]


@pytest.mark.parametrize("loss", ["control link", "closed", "silent"])
def test_after_a_lost_link_nothing_reaches_the_controller(robot, children, loss):
    with failing(robot, Fault.DISCONNECTED):
        before = robot.calls.copy(), robot.connections
        if loss == "control link":
            robot.control_link.shutdown(socket.SHUT_RDWR)
        else:
            robot.stream = loss
        eventually(lambda: robot.runtime_state == STOPPED)
        robot.stream, robot.runtime_state = "flowing", PLAYING  # Someone else's program.
        children[0].wait(15)
    assert (robot.calls, robot.connections) == before
    assert robot.runtime_state == PLAYING


def test_the_arm_brakes_when_its_supervisor_is_gone(robot):
    with rtde_process(rtde_commander, HOST) as pipe:
        Control(pipe).start_move(shifted(robot.tcp, y=-0.5), 0.01)
        pipe.close()
        eventually(lambda: robot.runtime_state == STOPPED)
    assert robot.calls[-2:] == [LINEAR_STOP, ("stopScript",)]


def test_a_crash_costs_only_that_skill(robot, children):
    with failing(robot, Fault.DISCONNECTED, "crashed"):
        children[0].send_signal(signal.SIGKILL)
    eventually(lambda: robot.runtime_state == STOPPED)
    assert robot.names() == STARTED
    with moving(robot) as control:
        assert eventually(control.is_moving)


def test_the_control_interface_is_asked_for_normal_priority(robot, tmp_path, monkeypatch):
    (tmp_path / "rtde_control.py").write_text(TELLS_PRIORITY)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(MotionError, match="priority -1"), controlling(HOST):
        pass


@pytest.mark.parametrize("jams_after", [None, "moveL"], ids=["in a move", "in a handshake"])
def test_a_safeguard_stop_unloads_the_move_with_no_help_from_the_supervisor(robot, jams_after):
    robot.jams_after = jams_after
    with failing(robot, Fault.SAFETY_STOP, "safety mode 5"):
        robot.safeguard_stop()
        eventually(lambda: robot.runtime_state == STOPPED)
        robot.reset_safeguard()
    assert (robot.names(), robot.moving) == ([*STARTED, "dashboard stop"], False)


def test_a_program_that_cannot_be_unloaded_is_reported(robot):
    robot.obeys_dashboard = False
    with failing(robot, Fault.SAFETY_STOP, "still loaded"):
        robot.safeguard_stop()


def test_a_program_that_was_ended_is_not_started_again(robot):
    with failing(robot, Fault.DISCONNECTED):
        robot.end_program()
    assert robot.names() == STARTED


@pytest.mark.parametrize("state", [PLAYING, PAUSED])
def test_another_program_is_never_stopped(robot, state):
    robot.runtime_state = state
    with pytest.raises(MotionError, match="Another robot program"), controlling(HOST):
        pass
    assert (robot.names(), robot.runtime_state) == ([], state)
