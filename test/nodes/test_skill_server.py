"""The real skill_server process, with a stand-in for sim_cell whose moves last until cancelled."""

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from graph import running
from rclpy.action import ActionClient, ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from skill_recorder import Approver

from reflect_ros.action import ExecuteSkill, SimMotion
from reflect_ros.messages.channels import SCENE_GRAPH, Source
from reflect_ros.model.scene import SceneGraph, SceneObject
from reflect_ros.model.sense_fault import Sense, SenseFault
from reflect_ros.nodes.support.channel_io import ChannelPublisher
from reflect_ros.nodes.support.sim_arm import SIM_MOTION, pose_message

FROZEN = SenseFault(0.0, Sense.CAMERA, "Its picture is frozen.", "Restart its driver.")


class Rig:
    def __init__(self, graph):
        self.graph, self.commands, self.phases, self._halted = graph, [], [], Future()
        self.server = ActionServer(
            graph.node,
            SimMotion,
            SIM_MOTION,
            self._obey,
            cancel_callback=lambda _: self._halted.set_result(None) or CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )
        name = Source.SIM.execute_skill
        self.client = graph.call(lambda: ActionClient(graph.node, ExecuteSkill, name))
        self.approver = Approver(graph.node, Source.SIM)
        self.scenes = ChannelPublisher(graph.node, SCENE_GRAPH)
        graph.hear_from("skill_server")
        graph.until(self.client.server_is_ready)

    def show(self, stamp, *objects, faults=()):
        self.commands.clear()
        self.phases.clear()
        scene = SceneGraph(stamp, objects, sense_faults=faults)
        self.graph.deliver(self.scenes, scene, "skill_server")

    def start_moving(self):
        self._halted = Future()
        self.show(stamp=0.0)
        goal = self.send("open", "drawer")
        self.graph.until(lambda: "move" in self.commands and self.phases)
        return goal

    def send(self, skill, *args, is_approved=True):
        goal = ExecuteSkill.Goal(skill=skill, args=args)
        goal_id = self.approver.new_goal_id() if is_approved else None
        sent = self.graph.call(
            lambda: self.client.send_goal_async(goal, self._on_feedback, goal_id)
        )
        return self.graph.until(sent.result)

    def _on_feedback(self, message):
        self.phases.append(message.feedback.phase)

    def finish(self, goal):
        answer = self.graph.until(self.graph.call(goal.get_result_async).result)
        self.message = answer.result.message
        return answer.status, answer.result.error

    async def _obey(self, goal):
        self.commands.append(goal.request.kind)
        result = SimMotion.Result(pose=pose_message(np.eye(4)))
        if goal.request.kind == "move":
            await self._halted
            result.fault = "cancelled"
        goal.succeed()
        return result


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with running(tmp_path_factory.mktemp("skills"), "sim", only={"skill_server"}) as graph:
        yield Rig(graph)


def test_a_stale_scene_moves_nothing(rig):
    rig.show(stamp=100.0)
    assert rig.finish(rig.send("open", "drawer")) == (GoalStatus.STATUS_ABORTED, "stale_scene")
    assert rig.commands == []


def test_an_unknown_skill_is_aborted_and_a_request_for_help_succeeds(rig):
    rig.show(stamp=0.0)
    assert rig.finish(rig.send("juggle", "apple")) == (GoalStatus.STATUS_ABORTED, "unknown_skill")
    assert rig.finish(rig.send("ask_person", "Wipe up.")) == (GoalStatus.STATUS_SUCCEEDED, "")


def test_a_malformed_scene_aborts_the_goal_and_not_the_node(rig):
    rig.show(0.0, SceneObject("apple", center=(0.4,), size=(0.1, 0.1)))
    assert rig.finish(rig.send("pick_up", "apple"))[0] == GoalStatus.STATUS_ABORTED
    assert "move" not in rig.commands


def test_a_running_skill_gives_feedback_keeps_others_out_and_stops_on_cancel(rig):
    goal = rig.start_moving()
    assert rig.phases == ["travelling"]
    assert not rig.send("close", "drawer").accepted

    rig.graph.call(goal.cancel_goal_async)

    assert rig.finish(goal) == (GoalStatus.STATUS_CANCELED, "cancelled")
    assert rig.commands[-1] == "move"
    assert rig.commands.count("move") == 1


def test_only_an_approved_goal_moves_the_arm_and_only_while_it_is_approved(rig):
    goal = rig.start_moving()
    rig.approver.approved.clear()
    assert rig.finish(goal) == (GoalStatus.STATUS_ABORTED, "cancelled")
    rig.commands.clear()
    stranger = rig.send("open", "drawer", is_approved=False)
    assert rig.finish(stranger) == (GoalStatus.STATUS_ABORTED, "refused")
    assert (rig.commands, rig.message) == ([], "It is not approved.")


def test_a_failed_sense_stops_the_arm_and_keeps_it_still(rig):
    goal = rig.start_moving()
    rig.scenes(SceneGraph(0.0, sense_faults=(FROZEN,)))
    assert rig.finish(goal) == (GoalStatus.STATUS_ABORTED, "stale_scene")
    assert f"{FROZEN.cause} {FROZEN.fix}" in rig.message
    rig.commands.clear()
    assert rig.finish(rig.send("open", "drawer"))[1] == "stale_scene"
    assert (rig.commands, FROZEN.fix in rig.message) == ([], True)
