"""Sends one `execute_skill` goal and waits for its end. Call it from a background thread."""

import time
from threading import Event
from typing import Any
from uuid import uuid4

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.task import Future
from unique_identifier_msgs.msg import UUID

from reflect_ros.action import ExecuteSkill
from reflect_ros.model.diagnosis import SkillCall
from reflect_ros.nodes.support.base import ReflectNode
from reflect_ros.nodes.support.channel_io import approval_service
from reflect_ros.nodes.support.jobs import on_executor
from reflect_ros.pipeline.correction_executor import SkillFailure
from reflect_ros.srv import CheckApproval

POLL = 0.02
# How long a server has to answer a goal, or to come to rest after a cancel.
RESPONSE_TIME = 5.0


class SkillClient:
    """Also serves `check_approval`, which confirms its one goal until that ends or is cancelled."""

    def __init__(self, node: ReflectNode) -> None:
        self.name = node.source.execute_skill
        self._node = node
        self._client: Any = ActionClient(node, ExecuteSkill, self.name)
        self._timeout = node.settings.execution.step_timeout
        self._under_way: tuple[bytes, Event] | None = None
        node.create_service(CheckApproval, approval_service(node.source), self._on_check_approval)

    @property
    def is_served(self) -> bool:
        return bool(self._client.server_is_ready())

    def execute(self, call: SkillCall, plan_id: str, cancel: Event) -> SkillFailure | None:
        request = ExecuteSkill.Goal(skill=call.skill, args=list(call.args), plan_id=plan_id)
        goal_id = uuid4().bytes
        self._under_way = goal_id, cancel
        try:
            return self._send(request, UUID(uuid=list(goal_id)), cancel)
        finally:
            self._under_way = None

    def _send(self, request: Any, goal_id: UUID, cancel: Event) -> SkillFailure | None:
        answer: Any = on_executor(
            self._node, lambda: self._client.send_goal_async(request, goal_uuid=goal_id)
        )
        if not _finishes(answer, RESPONSE_TIME):
            # If the server accepts it later, nothing would supervise it.
            answer.add_done_callback(lambda late: late.result().cancel_goal_async())
            return SkillFailure(f"{self.name} did not answer.")
        goal: Any = answer.result()
        if not goal.accepted:
            return SkillFailure(f"{self.name} rejected the goal.")
        outcome: Any = on_executor(self._node, goal.get_result_async)
        if not _finishes(outcome, self._timeout, cancel):
            self._under_way = None
            on_executor(self._node, goal.cancel_goal_async)
            if not (_finishes(outcome, RESPONSE_TIME) and cancel.is_set()):
                late = f"No result within {self._timeout:g} s."
                return SkillFailure("Cancelled." if cancel.is_set() else late)
        result = outcome.result().result
        if outcome.result().status == GoalStatus.STATUS_SUCCEEDED and not result.error:
            return None
        return SkillFailure(
            result.message or result.error or "The skill was aborted.", result.error
        )

    def _on_check_approval(self, request: Any, response: Any) -> Any:
        under_way = self._under_way
        if under_way is None or under_way[0] != bytes(request.goal_id):
            response.reason = "This goal is not the present step of an approved plan."
        elif under_way[1].is_set():
            response.reason = "The plan's approval has ended."
        response.approved = not response.reason
        return response


def _finishes(future: Future, timeout: float, cancel: Event | None = None) -> bool:
    deadline = time.monotonic() + timeout
    while not future.done() and time.monotonic() < deadline and not (cancel and cancel.is_set()):
        time.sleep(POLL)
    return bool(future.done())
