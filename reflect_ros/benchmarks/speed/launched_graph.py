"""The launched graph, seen from outside: what it publishes and when, its CPU and its memory."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from reflect_ros.launching.graph import MONITOR, describe
from reflect_ros.launching.supervisor import Supervisor
from reflect_ros.messages.channels import Channel, ValueT
from reflect_ros.messages.values import installed_class
from reflect_ros.model.settings import Settings
from reflect_ros.model.settings.episodes import EpisodeSettings
from reflect_ros.nodes.support import BackgroundNode, listen

TIMEOUT = 300.0


class LaunchedGraph(BackgroundNode):
    def __init__(self, supervisor: Supervisor) -> None:
        super().__init__("bench")
        self._nodes = {
            name: psutil.Process(child.pid) for name, child in supervisor.children.items()
        }
        self.health: dict[str, dict[str, str]] = {name: {} for name in MONITOR}
        """Each node's latest values on /diagnostics."""
        diagnostics = installed_class("diagnostic_msgs/msg/DiagnosticArray")
        self.node.create_subscription(diagnostics, "/diagnostics", self._on_diagnostics, 50)

    def arrivals(self, channel: Channel[ValueT]) -> list[tuple[float, ValueT]]:
        """A list that grows by each value and the wall clock's time of its arrival."""
        values: list[tuple[float, ValueT]] = []
        listen(self.node, channel, lambda value: values.append((time.time(), value)))
        return values

    def wait_for_models(self) -> None:
        def are_ready() -> bool:
            return all(v and v.get("models", "ready") == "ready" for v in self.health.values())

        self.wait_for(are_ready, TIMEOUT, "the models")

    def cpu_seconds(self) -> dict[str, float]:
        return {name: sum(process.cpu_times()[:2]) for name, process in self._nodes.items()}

    def gigabytes(self) -> dict[str, float]:
        """Resident memory. A page that several processes share is split among them."""
        return {name: process.memory_full_info().pss / 1e9 for name, process in self._nodes.items()}

    def _on_diagnostics(self, array: Any) -> None:
        for status in array.status:
            values = {"message": status.message} | {v.key: v.value for v in status.values}
            self.health[status.name.split("/")[-1]] = values


@contextmanager
def launched(
    launch: str, settings: Settings, scratch: Path, **arguments: str
) -> Iterator[LaunchedGraph]:
    """The monitor's six nodes, with their models loaded. The benchmark plays the sensors."""
    settings = settings.model_copy(update={"episodes": EpisodeSettings(folder=scratch)})
    (config := scratch / "cell.yaml").write_text(settings.model_dump_json())
    processes = describe(launch, {"config": str(config), **arguments})
    monitor = [process for process in processes if process.name in MONITOR]
    with Supervisor(monitor) as supervisor, LaunchedGraph(supervisor) as graph:
        graph.wait_for_models()
        yield graph
