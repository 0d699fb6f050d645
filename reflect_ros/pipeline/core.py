"""The senses and the summarizer in one process, without DDS."""

from collections.abc import Callable
from math import inf

from reflect_ros.audio import Listener
from reflect_ros.model.robot import RobotReport
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sensors import AudioChunk, Reading, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import TaskEvent
from reflect_ros.pipeline.task_perception import TaskPerception
from reflect_ros.robot.sensing import RobotMonitor
from reflect_ros.summary.builder import Checkpoint
from reflect_ros.summary.summarizer import Report, Summarizer


class Pipeline:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.perception = TaskPerception(settings)
        self._listener = Listener(settings)
        self.reset()

    def reset(self, keep: Callable[[Checkpoint], None] = lambda _: None) -> None:
        """Resets for another recording, keeping the models loaded."""
        self._keep = keep
        self.perception.reset()
        self._listener.forget()
        self.scene: SceneGraph | None = None
        self.robot: RobotReport | None = None
        self._monitor = RobotMonitor(self._settings)
        self._summarizer = Summarizer(self._settings.summary)

    def feed(self, item: Reading | TaskEvent) -> list[Summary]:
        """Takes items in the order of their stamps. Each step's and task's end gives a summary."""
        for report in self._reports(item):
            self._summarizer.add(report, now=item.stamp)
            if isinstance(report, SceneGraph):
                self.scene = report
        # Everything before a mark has been fed, so there is nothing to wait for.
        outputs = self._summarizer.take(now=inf if isinstance(item, TaskEvent) else item.stamp)
        for output in outputs:
            if isinstance(output, Checkpoint):
                self._keep(output)
        return [output for output in outputs if isinstance(output, Summary)]

    def _reports(self, item: Reading | TaskEvent) -> list[Report]:
        match item:
            case TaskEvent():
                return [item, *self.perception.mark(item)]
            case RgbdFrame():
                return [*self.perception.see(item, self.robot)]
            case AudioChunk():
                return [self._listener.hear(item)]
        report = self._monitor.observe(item)
        self.robot = report or self.robot
        return [report] if report else []
