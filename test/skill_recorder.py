"""Stand-ins for each end of `execute_skill`: whatever moves the robot, and the explainer."""

import time
from threading import Event, Thread
from uuid import uuid4

import rclpy
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from unique_identifier_msgs.msg import UUID

from reflect_ros.action import ExecuteSkill
from reflect_ros.nodes.support.channel_io import approval_service
from reflect_ros.srv import CheckApproval


class SkillRecorder:
    """`outcome` is succeed, abort, reject or hang; `effect` is called with each goal."""

    def __init__(self, name):
        self.goals, self.cancelled = [], Event()
        self.outcome, self.effect = "succeed", lambda goal: None
        self.goal_id = b""
        self._closing = Event()
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self._node = rclpy.create_node("skill_recorder", context=self._context)
        self._server = ActionServer(
            self._node,
            ExecuteSkill,
            name,
            self._execute,
            goal_callback=self._on_goal,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )
        self._thread = Thread(target=self._spin, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._thread.join()
        self._server.destroy()
        self._node.destroy_node()
        self._context.try_shutdown()

    def _spin(self):
        executor = MultiThreadedExecutor(2, context=self._context)
        executor.add_node(self._node)
        while not self._closing.is_set():
            executor.spin_once(timeout_sec=0.05)
        executor.shutdown()

    def _on_goal(self, goal):
        self.goals.append((goal.skill, tuple(goal.args)))
        return GoalResponse.REJECT if self.outcome == "reject" else GoalResponse.ACCEPT

    def _execute(self, handle):
        self.goal_id = bytes(handle.goal_id.uuid)
        while self.outcome == "hang" and not self._closing.is_set():
            if handle.is_cancel_requested:
                self.cancelled.set()
                handle.canceled()
                return ExecuteSkill.Result(error="cancelled")
            time.sleep(0.02)
        if self.outcome != "succeed":
            handle.abort()
            return ExecuteSkill.Result(error="path_blocked", message="A box is in the way.")
        self.effect(handle.request)
        time.sleep(0.3)
        handle.succeed()
        return ExecuteSkill.Result()


class Approver:
    """Tells a skill server that the goals in `approved` are steps of an approved plan."""

    def __init__(self, node, source):
        self.approved = set()
        node.create_service(CheckApproval, approval_service(source), self._answer)

    def new_goal_id(self):
        self.approved.add(goal_id := uuid4().bytes)
        return UUID(uuid=list(goal_id))

    def _answer(self, request, response):
        response.approved = bytes(request.goal_id) in self.approved
        response.reason = "" if response.approved else "It is not approved."
        return response
