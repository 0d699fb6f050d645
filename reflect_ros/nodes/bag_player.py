"""Plays a rosbag2 into the graph, under names that no live node reads."""

import time
from pathlib import Path

from reflect_ros.bags.reader import Recording
from reflect_ros.messages.channels import RECORDING_LIMITS, Source
from reflect_ros.model.diagnosis import Evidence
from reflect_ros.model.task import TaskEvent
from reflect_ros.nodes.support import ChannelPublisher, ReflectNode, run
from reflect_ros.nodes.support.sensors import Pacer
from reflect_ros.recording.task_file import read_task_file


class BagPlayer(ReflectNode):
    SOURCE = Source.REPLAY

    def __init__(self) -> None:
        super().__init__("bag_player")
        self._rate = float(self.argument("rate", "1"))
        task = self.argument("task")
        self._recording = Recording(Path(self.argument("bag")), self.settings)
        self._timeline = self._recording.timeline(read_task_file(Path(task)) if task else None)
        self._pacer = Pacer(self, Source.REPLAY)
        self._publish_limits = ChannelPublisher(self, RECORDING_LIMITS)
        self.in_background(self._play)

    def _play(self) -> None:
        self.health.problem("graph", "Waiting for the other nodes.")
        self._pacer.wait_for_graph(self.stopping)
        self.health.problem("graph", None)
        self.get_logger().info(f"Playing {self._recording.path}.")
        began = time.monotonic()
        for item in self._timeline:
            played = item.stamp - self._recording.start
            if self.stopping.wait(began + played / self._rate - time.monotonic()):
                return
            if isinstance(item, TaskEvent):
                self._publish_limits(Evidence(played, "\n".join(self._recording.limits)))
            self._pacer.publish(item)
            self.health.tick("readings")
        self.get_logger().info("The recording has ended.")


if __name__ == "__main__":
    run(BagPlayer)
