"""A skill server's side of an approval: it polls the explainer about the running goal.

A goal does not name its sender, and ROS 2 does not tell a server that a client has died.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event
from typing import Any

from reflect_ros.messages.channels import Source
from reflect_ros.nodes.support.base import ReflectNode
from reflect_ros.nodes.support.channel_io import approval_service
from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.srv import CheckApproval

PERIOD = 0.1
SILENCE = 2.5
"""Seconds for which a confirmation is valid, counted from its request."""


@dataclass
class _Lease:
    goal_id: bytes
    renewed: float = field(default_factory=time.monotonic)
    refusal: str = ""
    answered: Event = field(default_factory=Event)


class ApprovalWatch:
    def __init__(
        self, node: ReflectNode, source: Source, stop: Callable[[MotionError], None]
    ) -> None:
        """`stop` is called, on the executor's thread, when a goal under way loses its approval."""
        self._client: Any = node.create_client(CheckApproval, approval_service(source))
        self._stop = stop
        self._lease: _Lease | None = None
        self._requests: deque[Any] = deque()
        node.every(PERIOD, self._ask)

    @contextmanager
    def of(self, goal_id: bytes) -> Iterator[None]:
        """For a background thread. Raises `MotionError` unless the goal is approved."""
        self._lease = lease = _Lease(goal_id)
        try:
            lease.answered.wait()
            if lease.refusal:
                raise MotionError(Fault.REFUSED, lease.refusal)
            yield
        finally:
            self._lease = None

    def _ask(self) -> None:
        if (lease := self._lease) is None or lease.refusal:
            return
        if (asked := time.monotonic()) - lease.renewed > SILENCE:
            self._end(lease, "The explainer does not answer, so no plan is approved.")
            return
        answer = self._client.call_async(CheckApproval.Request(goal_id=list(lease.goal_id)))
        answer.add_done_callback(lambda done: self._take(lease, asked, done.result()))
        self._requests.append(answer)
        if len(self._requests) > SILENCE / PERIOD:
            self._client.remove_pending_request(self._requests.popleft())

    def _take(self, lease: _Lease, asked: float, response: Any) -> None:
        if response.approved:
            lease.renewed = max(lease.renewed, asked)
            lease.answered.set()
        else:
            self._end(lease, response.reason)

    def _end(self, lease: _Lease, reason: str) -> None:
        lease.refusal = lease.refusal or reason
        if lease is self._lease:
            self._stop(MotionError(Fault.CANCELLED, reason))
        lease.answered.set()
