"""What every node shares: settings, health, and a clean start and end."""

import logging
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread
from typing import Any, NoReturn

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.subscription import Subscription
from rclpy.timer import Timer

from reflect_ros.launching.shared_memory import free_dead_segments
from reflect_ros.messages.channels import NAMESPACE, TASK, Channel, Source, ValueT
from reflect_ros.messages.values import from_message, installed_class, type_name
from reflect_ros.model.errors import UNUSABLE_INPUT, InputError, ModelUnavailableError
from reflect_ros.model.settings import load_settings
from reflect_ros.model.task import TaskEvent
from reflect_ros.nodes.support.channel_io import HISTORY, subscribe
from reflect_ros.nodes.support.health import Health
from reflect_ros.nodes.support.source_guard import SourceGuard

# Seconds after its start for which a node accepts marks that were sent before it started.
CATCHING_UP = 10.0
# Seconds. No two computers of a working cell disagree by more.
WORST_SKEW = 60.0


class ReflectNode(Node):
    SOURCE: Source | None = None
    """For a node that has the same source whatever its parameter says."""

    def __init__(self, name: str) -> None:
        super().__init__(name, namespace=NAMESPACE)
        self.stopping = Event()
        self.failure: Exception | None = None
        config = self.argument("config")
        self.settings = load_settings(Path(config) if config else None)
        self.source = self.SOURCE or Source(self.argument("source", Source.LIVE))
        self._source_guard = SourceGuard(self, self.source)
        self.in_background(lambda: self._source_guard.watch(self.stopping))
        self.health = Health(self, self.stopping)

    def argument(self, name: str, default: str = "") -> str:
        """A launch argument, as text: it reaches the node as a read-only parameter."""
        descriptor = ParameterDescriptor(read_only=True, dynamic_typing=True)
        return str(self.declare_parameter(name, str(default), descriptor).value)

    def now(self) -> float:
        return float(self.get_clock().now().nanoseconds / 1e9)

    def every(self, period: float, callback: Callable[[], Any]) -> Timer:
        """A timer that keeps going when simulated time stands still."""
        return self.create_timer(period, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def check_stamp(self, stamp: float) -> None:
        """One stamp from the future would make all that follows it seem late."""
        if self.source is Source.LIVE and (lead := stamp - time.time()) > WORST_SKEW:
            raise ValueError(f"it is stamped {lead:.0f} s ahead of this computer's clock")

    def listen(self, channel: Channel[ValueT], callback: Callable[[ValueT], Any]) -> Subscription:
        """A message that cannot be read, or that `callback` raises for, is counted and dropped."""

        def receive(message: Any) -> None:
            with self.health.guard(channel.topic):
                self._source_guard.check()
                callback(from_message(message, channel.value_type))

        return subscribe(self, channel, receive)

    def follow_task(self, callback: Callable[[TaskEvent], Any]) -> None:
        self.listen(TASK, lambda event: callback(replace(event, stamp=event.stamp or self.now())))

    def follow_missed_marks(self, callback: Callable[[TaskEvent], Any]) -> None:
        """For a restarted node: the marks in their publishers' history."""

        def receive(message: Any) -> None:
            with self.health.guard("missed marks"):
                self._source_guard.check()
                callback(from_message(message, TaskEvent))

        def stop() -> None:
            self.destroy_subscription(history)
            self.destroy_timer(timer)

        # No warning of a publisher that keeps no history: `follow_task` receives from it.
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        marks = installed_class(type_name(TaskEvent))
        history = self.create_subscription(
            marks, TASK.topic, receive, HISTORY, event_callbacks=quiet
        )
        timer = self.every(CATCHING_UP, stop)

    def in_background(self, work: Callable[[], Any]) -> None:
        """Runs `work` on a thread of its own. If it raises, the node ends."""

        def guarded() -> None:
            try:
                work()
            except Exception as error:
                if not self.stopping.is_set():
                    self.failure = error
                    self.stopping.set()

        Thread(target=guarded, daemon=True).start()

    def load_models(self, warm_up: Callable[[], Any]) -> None:
        self.health.values["models"] = "loading"
        self.health.problem("models", "Loading models.")
        warm_up()
        self.health.values["models"] = "ready"
        self.health.problem("models", None)

    def close(self) -> None:
        """Called once at the end, while the node can still publish."""


def run(node_class: Callable[[], ReflectNode]) -> NoReturn:
    """Spins a node until SIGINT or SIGTERM."""
    logging.basicConfig(format="%(message)s")
    # Ctrl-C comes twice, from the terminal and from the launcher, so it must not raise.
    stop_signals = (signal.SIGINT, signal.SIGTERM)
    interrupted = Event()
    for number in stop_signals:
        signal.signal(number, lambda *_: interrupted.set())
    free_dead_segments()
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    status = 0
    try:
        _spin(node_class(), interrupted)
    except (InputError, ModelUnavailableError) as error:
        print(f"error: {error}", file=sys.stderr)
        status = UNUSABLE_INPUT
    except Exception:
        traceback.print_exc()
        status = 1
    rclpy.try_shutdown()
    sys.stdout.flush()
    os._exit(status)  # A model may be mid-inference on another thread, and cannot be interrupted.


def _spin(node: ReflectNode, interrupted: Event) -> None:
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    try:
        while not (interrupted.is_set() or node.stopping.is_set()):
            executor.spin_once(timeout_sec=0.1)
    finally:
        node.stopping.set()
        node.close()
        node.destroy_node()
    if node.failure:
        raise node.failure
