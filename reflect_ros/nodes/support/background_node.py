"""A node for a program outside the graph, such as a client, a command or a test."""

import os
from collections.abc import Callable
from threading import Condition, Event, Thread
from typing import Any, Self, TypeVar

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

from reflect_ros.messages.channels import APPROVE, NAMESPACE, Channel, ValueT
from reflect_ros.model.errors import InputError
from reflect_ros.nodes.support.channel_io import listen
from reflect_ros.srv import Approve

FoundT = TypeVar("FoundT")
POLL = 0.05
DISCOVERY = 10.0


class BackgroundNode:
    """Spins on a context and a thread of its own, so it leaves the program's executor alone."""

    def __init__(self, name: str, use_sim_time: bool = False) -> None:
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = Node(
            f"{name}_{os.getpid()}",
            namespace=NAMESPACE,
            context=self._context,
            start_parameter_services=False,
            parameter_overrides=[Parameter("use_sim_time", value=use_sim_time)],
        )
        self._approve: Any = self.node.create_client(Approve, APPROVE)
        self._spun = Condition()
        self._closing = Event()
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._thread = Thread(target=self._spin, daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self.node.destroy_node()
        self._context.try_shutdown()

    def now(self) -> float:
        return float(self.node.get_clock().now().nanoseconds / 1e9)

    def collect(self, channel: Channel[ValueT]) -> list[ValueT]:
        """A list that grows as values arrive."""
        values: list[ValueT] = []
        listen(self.node, channel, values.append)
        return values

    def wait_for(self, find: Callable[[], FoundT | None], timeout: float, what: str) -> FoundT:
        """The first true result of `find`. Raises TimeoutError, naming `what`."""
        with self._spun:
            if found := self._spun.wait_for(find, timeout):
                return found
        raise TimeoutError(f"waited {timeout:g} s for {what}")

    def approve(self, plan_id: str) -> tuple[bool, str]:
        """Whether the plan is now running, and the explainer's message."""
        if not self._approve.wait_for_service(DISCOVERY):
            raise InputError(f"nothing serves {APPROVE}; is the graph running on this ROS domain?")
        future = self._approve.call_async(Approve.Request(plan_id=plan_id))
        response: Any = self.wait_for(future.result, DISCOVERY, f"{APPROVE} to answer")
        return response.accepted, response.message

    def _spin(self) -> None:
        while not self._closing.is_set():
            self._executor.spin_once(timeout_sec=POLL)
            with self._spun:
                self._spun.notify_all()
        self._executor.shutdown()
