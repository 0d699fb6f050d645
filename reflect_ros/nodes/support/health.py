"""A node's status on /diagnostics: rates, drops, latency, and what it is waiting for."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from reflect_ros.model.files.yaml_file import one_line

PERIOD = 1.0
# A problem is logged only once it has lasted, so that an ordinary start-up stays quiet.
GRACE = 5.0


class Health:
    def __init__(self, node: Node, stopping: Event) -> None:
        self.values: dict[str, str] = {}
        self._node, self._stopping = node, stopping
        self._ticks: Counter[str] = Counter()
        self._drops: Counter[str] = Counter()
        self._problems: dict[str, tuple[float, str]] = {}
        self._logged: set[tuple[str, float]] = set()
        self._reported = time.monotonic()
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        node.create_timer(PERIOD, self._report, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def tick(self, what: str) -> None:
        """Counts towards a rate."""
        self._ticks[what] += 1

    def drop(self, what: str, number: int = 1) -> None:
        self._drops[what] += number

    def latency(self, stamp: float) -> None:
        now = self._node.get_clock().now().nanoseconds / 1e9
        self.values["latency"] = f"{(now - stamp) * 1000:.0f} ms"

    def problem(self, subject: str, text: str | None) -> None:
        """Sets what is wrong with a subject or, with None, clears it."""
        if text is None:
            self._problems.pop(subject, None)
        else:
            since, _ = self._problems.get(subject, (time.monotonic(), ""))
            self._problems[subject] = since, text

    @contextmanager
    def guard(self, subject: str) -> Iterator[None]:
        """One bad message must not end a node: it is counted, and the reason is reported."""
        try:
            yield
        except Exception as error:
            if self._stopping.is_set():  # The node's publishers are gone.
                return
            self.drop(subject)
            self.problem(f"{subject} error", text := f"{subject}: {one_line(error) or repr(error)}")
            self._node.get_logger().error(text, throttle_duration_sec=GRACE)
        else:
            self.problem(f"{subject} error", None)

    def _report(self) -> None:
        now = time.monotonic()
        ticks, self._ticks = self._ticks, Counter(dict.fromkeys(list(self._ticks), 0))
        values = {
            **{f"{what} rate": f"{n / (now - self._reported):.1f} Hz" for what, n in ticks.items()},
            **{f"{what} dropped": str(n) for what, n in list(self._drops.items())},
            **self.values,
        }
        self._reported = now
        problems = dict(self._problems)
        lasting = {(what, since) for what, (since, _) in problems.items() if now - since > GRACE}
        for subject, _ in lasting - self._logged:
            self._node.get_logger().warning(problems[subject][1])
        self._logged = lasting
        status = DiagnosticStatus(
            level=DiagnosticStatus.WARN if problems else DiagnosticStatus.OK,
            name=self._node.get_fully_qualified_name(),
            message="; ".join(text for _, text in problems.values()) or "ok",
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        array = DiagnosticArray(status=[status])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(array)
