"""The arm's nodes as real processes, over DDS, against a controller on loopback."""

import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread

import pytest
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState
from skill_recorder import Approver
from std_msgs.msg import Empty
from ur_stand_in import HOST, START, STOPPED, Controller, eventually, serving, table_view

from reflect_ros.action import ExecuteSkill
from reflect_ros.messages.channels import ROBOT_EVENTS, SCENE_GRAPH, Source
from reflect_ros.messages.values import seconds
from reflect_ros.model.robot import RobotEventKind
from reflect_ros.model.scene import SceneGraph, SceneObject
from reflect_ros.nodes.support.background_node import BackgroundNode
from reflect_ros.nodes.support.channel_io import ChannelPublisher
from reflect_ros.nodes.support.jobs import on_executor
from reflect_ros.nodes.support.sensors.outputs import CAMERA_TOPICS, ROBOT_TOPICS, SensorOutputs
from reflect_ros.nodes.support.source_guard import IS_OPEN, OPEN_EXPLAINER

STARTING = 60
BLOCK = SceneObject("block", center=(*START[:2, 3], 0.025), size=(0.05, 0.05, 0.05))
PICK = ExecuteSkill.Goal(skill="pick_up", args=["block"])
# The example, with each phase lasting for as long as a file exists.
HELD_EXAMPLE = """
import os, runpy, sys, time

def hold(*_, **__):
    while os.path.exists(sys.argv[2]):
        time.sleep(0.01)

runpy.run_path(sys.argv[1], {"print": hold}, "__main__")
"""
DOOMED_CLIENT = """
from threading import Event
from reflect_ros.model.diagnosis import SkillCall
from reflect_ros.nodes.support.base import ReflectNode, run
from reflect_ros.nodes.support.corrections.skill_client import SkillClient

def client():
    node = ReflectNode("doomed_client")
    skills = SkillClient(node)
    def send():
        while not (node.executor and skills.is_served):
            node.stopping.wait(0.1)
        print(skills.execute(SkillCall("pick_up", ("block",)), "", Event()), flush=True)
    node.in_background(send)
    return node

run(client)
"""


@contextmanager
def started(*command):
    with subprocess.Popen([sys.executable, "-P", *command]) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(10)
            finally:
                process.kill()


def node(name, *parameters):
    arguments = [word for parameter in parameters for word in ("-p", parameter)]
    return "-m", f"reflect_ros.nodes.{name}", "--ros-args", *arguments


def subscribe(guest, message_class, topic):
    messages = []
    guest.node.create_subscription(message_class, topic, messages.append, 100)
    return messages


def status(diagnostics, name):
    found = [s.message for array in diagnostics for s in array.status if s.name.endswith(name)]
    return found[-1] if found else ""


class Sensors:
    """Publishes a cell's camera, joints and scene, stamped `age` seconds ago."""

    def __init__(self, robot, age=0.0):
        self.robot, self.age, self.guest, self.done = robot, age, BackgroundNode("sensors"), Event()
        self.outputs = SensorOutputs(self.guest.node, (*CAMERA_TOPICS, *ROBOT_TOPICS))
        self.publish_scene = ChannelPublisher(self.guest.node, SCENE_GRAPH)
        self.thread = Thread(target=self.publish)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.done.set()
        self.thread.join()
        self.guest.close()

    def publish(self):
        frame = table_view(0, [(BLOCK.center, BLOCK.size)])
        while not self.done.wait(0.1):
            stamp = time.time() - self.age
            self.outputs.publish(self.robot.state().samples(stamp)[0])
            self.outputs.publish(replace(frame, stamp=stamp))
            self.publish_scene(SceneGraph(stamp, (BLOCK,)))


class Executive:
    def __init__(self, guest, approves=True):
        self.node = guest.node
        self.approver = Approver(guest.node, Source.LIVE) if approves else None
        # An executor on another thread can meet a client that is only half made.
        name = Source.LIVE.execute_skill
        self.client = on_executor(self.node, lambda: ActionClient(self.node, ExecuteSkill, name))
        self.diagnostics = subscribe(guest, DiagnosticArray, "/diagnostics")

    def await_status(self, words):
        eventually(lambda: words in status(self.diagnostics, "skill_server"), STARTING)

    def send(self, goal=PICK):
        assert self.client.wait_for_server(STARTING)
        goal_id = self.approver and self.approver.new_goal_id()
        sent = on_executor(self.node, lambda: self.client.send_goal_async(goal, goal_uuid=goal_id))
        return eventually(sent.result)

    def send_if_free(self):
        handle = self.send()
        return handle.accepted and handle

    def cancel(self, handle):
        eventually(on_executor(self.node, handle.cancel_goal_async).done)

    def outcome(self, handle):
        return eventually(on_executor(self.node, handle.get_result_async).result, 60)


@pytest.fixture
def robot():
    with serving(Controller()) as robot:
        yield robot


@pytest.fixture
def guest():
    with BackgroundNode("test") as guest:
        yield guest


@pytest.fixture
def executive(guest):
    return Executive(guest)


@pytest.fixture
def skill_server(robot):
    with started(*node("ur5e_skill_server", f"robot_ip:={HOST}")) as process:
        yield process


def test_the_bridge_feeds_the_monitor_and_goes_quiet_with_the_controller(robot, guest):
    reports = guest.collect(ROBOT_EVENTS)
    joints = subscribe(guest, JointState, "/joint_states")
    poses = subscribe(guest, PoseStamped, "/tcp_pose_broadcaster/pose")
    diagnostics = subscribe(guest, DiagnosticArray, "/diagnostics")
    with ExitStack() as stack:
        bridge = stack.enter_context(started(*node("ur5e_bridge", f"robot_ip:={HOST}")))
        stack.enter_context(started(*node("robot_events")))
        eventually(lambda: reports and reports[-1].grip == "empty" and poses, STARTING)
        assert eventually(lambda: reports[-1].tool_pose)[:3] == pytest.approx(START[:3, 3])
        assert poses[-1].pose.position.z == pytest.approx(robot.tcp[2, 3])

        robot.gripper["POS"], robot.safety_mode = 120, 3
        expected = {RobotEventKind.GRASP, RobotEventKind.PROTECTIVE_STOP}
        eventually(lambda: {event.kind for r in reports for event in r.events} == expected)

        robot.stream = "frozen"
        eventually(lambda: "UR controller at" in status(diagnostics, "ur5e_bridge"))
        complained = time.time()
        eventually(lambda: seconds(joints[-1].header.stamp) > complained + 0.5)  # The gripper's.
        assert max(seconds(j.header.stamp) for j in joints if len(j.name) == 6) < complained
    assert (bridge.returncode, robot.calls, robot.gripper_commands) == (0, [], [])


def test_one_goal_runs_at_a_time_and_cancel_and_ctrl_c_stop_it(robot, executive, skill_server):
    robot.object_count = 100
    with Sensors(robot):
        executive.await_status("ok")
        assert robot.calls == []
        first = executive.send()
        eventually(lambda: robot.moving)
        assert not executive.send().accepted
        executive.cancel(first)
        assert executive.outcome(first).status == GoalStatus.STATUS_CANCELED
        assert (robot.count("stopL"), robot.moving, robot.runtime_state) == (1, False, 1)

        assert executive.outcome(executive.send()).result == ExecuteSkill.Result()
        assert robot.gripper["OBJ"] == 2

        robot.gripper["OBJ"] = 3
        executive.send()
        eventually(lambda: robot.moving)
        skill_server.send_signal(signal.SIGINT)
        assert skill_server.wait(10) == 0
    assert robot.names()[-2:] == ["stopL", "stopScript"]


def test_the_arm_stops_when_its_approver_is_killed_and_then_takes_no_goal(
    robot, guest, skill_server
):
    stranger = Executive(guest, approves=False)
    with Sensors(robot):
        stranger.await_status("ok")
        with started("-c", DOOMED_CLIENT) as client:
            eventually(lambda: robot.moving, STARTING)
            client.kill()
        eventually(lambda: robot.runtime_state == STOPPED)
        calls = robot.calls.copy()
        refusal = stranger.outcome(eventually(stranger.send_if_free)).result
    assert (refusal.error, robot.calls) == ("refused", calls)
    assert "explainer does not answer" in refusal.message
    assert robot.count("stopL") == 1
    assert all(command["POS"] == 0 for command in robot.gripper_commands)


def test_nothing_moves_for_a_replay_or_an_open_explainer(robot, executive, skill_server):
    with Sensors(robot, age=3) as replay:
        executive.await_status("from the wall clock")
        assert executive.outcome(executive.send()).result.error == "stale_scene"
        with Sensors(robot):
            for replay.age in (3, 0):
                executive.await_status("recording")
                assert executive.outcome(executive.send()).result.error == "refused"
            executive.node.create_publisher(Empty, OPEN_EXPLAINER, 1)
            eventually(lambda: executive.outcome(executive.send()).result.message == IS_OPEN)
    assert (robot.calls, robot.gripper_commands) == ([], [])


@pytest.mark.parametrize("parameter", ["use_sim_time:=true", "source:=replay"])
def test_the_real_arms_server_does_not_start_on_recorded_time(robot, parameter, capfd):
    with started(*node("ur5e_skill_server", f"robot_ip:={HOST}", parameter)) as server:
        assert server.wait(STARTING) == 2
    assert "only on live data" in capfd.readouterr().err
    assert robot.connections == 0


def test_the_example_server_runs_refuses_and_cancels(executive, tmp_path):
    example, hold = Path(__file__).parents[2] / "examples/own_skill_server.py", tmp_path / "hold"
    with started("-c", HELD_EXAMPLE, example, hold):
        assert executive.outcome(executive.send()).status == GoalStatus.STATUS_SUCCEEDED
        unknown = executive.send(ExecuteSkill.Goal(skill="juggle"))
        assert executive.outcome(unknown).result.error == "unknown_skill"
        hold.touch()
        executive.cancel(cancelled := executive.send())
        hold.unlink()
        assert executive.outcome(cancelled).status == GoalStatus.STATUS_CANCELED
