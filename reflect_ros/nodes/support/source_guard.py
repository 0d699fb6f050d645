"""Keeps a simulation or a replay off a ROS domain that has a live graph.

All three use the same names under /reflect. So each node first advertises its source on a topic
that has no messages. DDS announces publishers in order, so that is known before any message.
"""

import os
import time
from threading import Event

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from std_msgs.msg import Empty

from reflect_ros.launching.confinement import RANGE, confinement
from reflect_ros.messages.channels import NAMESPACE, Source
from reflect_ros.model.errors import InputError

# Seconds to discover a live graph before joining, and between later checks.
DISCOVERY, PERIOD = 1.0, 0.2
TICK, DRAINING_TICKS = 0.5, 3
OPEN_EXPLAINER = f"{NAMESPACE}/_open_explainer"
IS_OPEN = (
    "The explainer takes approvals from other computers, which nobody has chosen. "
    f"Launch it with execute:=true, or start it with {RANGE}=LOCALHOST."
)


class SourceGuard:
    """A node that is not live exits. A live one drops messages until the other graph has gone."""

    def __init__(self, node: Node, source: Source) -> None:
        """Raises InputError if this node is not live and a live graph is running."""
        self._node, self._is_live = node, source is Source.LIVE
        self._others = [s for s in Source if (s is Source.LIVE) != self._is_live]
        self._quiet_ticks = DRAINING_TICKS
        if self._is_live:
            # The executor counts these, so what waited in its queues has been dropped by then.
            node.create_timer(TICK, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))
        else:
            time.sleep(DISCOVERY)
            if self._is_shared():
                raise _refusal()
        node.create_publisher(Empty, _topic(source), 1)
        if node.get_name() == "explainer" and confinement():
            node.create_publisher(Empty, OPEN_EXPLAINER, 1)

    def watch(self, stopping: Event) -> None:
        """For a thread of its own, since the executor may be busy. It too raises InputError."""
        while not stopping.wait(PERIOD):
            if self._is_shared() and not self._is_live:
                raise _refusal()

    def check(self) -> None:
        """Raises InputError while a message under /reflect may be from another source."""
        if self._is_shared() or self._quiet_ticks < DRAINING_TICKS:
            names = " or ".join(self._others)
            raise InputError(f"a {names} graph shares this ROS domain, so nothing is taken")

    def _is_shared(self) -> bool:
        if is_shared := any(self._node.count_publishers(_topic(s)) for s in self._others):
            self._quiet_ticks = 0
        return is_shared

    def _tick(self) -> None:
        self._quiet_ticks += 1


def _topic(source: Source) -> str:
    return f"{NAMESPACE}/_{source}"


def _refusal() -> InputError:
    domain = os.environ.get("ROS_DOMAIN_ID") or 0
    return InputError(f"a live graph runs on ROS domain {domain}; set another ROS_DOMAIN_ID")
