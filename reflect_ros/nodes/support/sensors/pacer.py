"""Feeds the graph recorded or simulated readings, with a clock, no faster than it takes them."""

from collections import defaultdict
from math import inf
from threading import Condition, Event

from rclpy.node import Node
from rosgraph_msgs.msg import Clock

from reflect_ros.messages.channels import AUDIO_EVENTS, ROBOT_EVENTS, SCENE_GRAPH, TASK, Source
from reflect_ros.messages.values import to_time
from reflect_ros.model.kinematics import ARM_JOINTS
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sensors import AudioChunk, JointSample, Reading, RgbdFrame
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.nodes.support.channel_io import (
    SETTLING,
    ChannelPublisher,
    is_task_followed,
    listen,
)
from reflect_ros.nodes.support.sensors.outputs import (
    AUDIO_TOPICS,
    CAMERA_TOPICS,
    ROBOT_TOPICS,
    SensorOutputs,
)

CLOCK_PERIOD = 0.05
# robot_events reports at 50 Hz, so its last report may be this far behind its last sample.
ROBOT_SLACK = 0.021
ROBOT_LEAD, AUDIO_LEAD = 0.2, 1.0
# After this long, a node that does not answer is no longer waited for.
GIVE_UP = 30.0


class Pacer:
    """Its methods block, so call them from a background thread."""

    def __init__(self, node: Node, source: Source) -> None:
        self._node = node
        topics = CAMERA_TOPICS + ROBOT_TOPICS + AUDIO_TOPICS
        self._outputs = SensorOutputs(node, topics, source.namespace)
        self._task = ChannelPublisher(node, TASK)
        self._clock = node.create_publisher(Clock, f"{source.namespace}/clock", 1)
        self._time = -inf
        self._sent: dict[type, float] = defaultdict(lambda: -inf)
        self._answered: dict[type, float] = defaultdict(lambda: -inf)
        self._progress = Condition()
        listen(node, SCENE_GRAPH, self._on_scene)
        listen(node, ROBOT_EVENTS, lambda report: self._answer(JointSample, report.stamp))
        listen(node, AUDIO_EVENTS, lambda report: self._answer(AudioChunk, report.stamp))

    def wait_for_graph(self, stopping: Event) -> None:
        """Returns once the nodes have loaded their models and are listening."""
        while not stopping.wait(0.1):
            if self._outputs.is_heard and is_task_followed(self._node):
                stopping.wait(SETTLING)
                return

    def publish(self, item: Reading | TaskEvent) -> None:
        is_barrier = isinstance(item, RgbdFrame | TaskEvent)
        if is_barrier:
            self._wait_for(RgbdFrame, 0.0)
        self._wait_for(JointSample, ROBOT_SLACK if is_barrier else ROBOT_LEAD)
        self._wait_for(AudioChunk, 0.0 if isinstance(item, TaskEvent) else AUDIO_LEAD)
        if item.stamp > self._time + (0 if is_barrier else CLOCK_PERIOD):
            self._time = item.stamp
            self._clock.publish(Clock(clock=to_time(item.stamp)))
        if not isinstance(item, JointSample) or len(item.positions) >= len(ARM_JOINTS):
            self._sent[type(item)] = item.stamp
        if not isinstance(item, TaskEvent):
            self._outputs.publish(item)
            return
        self._task(item)
        if item.mark in (Mark.STEP_END, Mark.TASK_END):
            self._wait_for(TaskEvent, 0.0)

    def _on_scene(self, scene: SceneGraph) -> None:
        self._answer(TaskEvent if scene.inspected else RgbdFrame, scene.stamp)

    def _answer(self, kind: type, stamp: float) -> None:
        with self._progress:
            self._answered[kind] = stamp
            self._progress.notify_all()

    def _wait_for(self, kind: type, lead: float) -> None:
        due = self._sent[kind] - lead - 1e-4  # Stamps lose a little to rounding on their way.
        with self._progress:
            if not self._progress.wait_for(lambda: self._answered[kind] >= due, GIVE_UP):
                self._answered[kind] = inf
