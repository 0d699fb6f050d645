"""RGB-D and the robot's state in; scene graphs out."""

from collections import deque
from typing import Any

from reflect_ros.messages.camera import CameraStream
from reflect_ros.messages.channels import (
    PROPOSED_STATES,
    ROBOT_EVENTS,
    SCENE_CLOUD,
    SCENE_GRAPH,
    Source,
)
from reflect_ros.messages.pairing import ImagePair
from reflect_ros.messages.topics import CAMERA_ROLES, Role
from reflect_ros.model.scene import ObjectCloud, SceneCloud, SceneGraph
from reflect_ros.model.sense_fault import present_faults
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.nodes.support import ChannelPublisher, ReflectNode, run
from reflect_ros.nodes.support.sensors import IMAGE_BACKLOG, Inbox, SensorInputs
from reflect_ros.pipeline.task_perception import TaskPerception
from reflect_ros.reasoning.domain import load_library

NEEDED = (Role.COLOR, Role.DEPTH, Role.COLOR_INFO)
CAMERA_LATENCY, PACED_LATENCY = 0.6, 0.05


class SceneGraphNode(ReflectNode):
    def __init__(self) -> None:
        super().__init__("scene_graph")
        self._camera = CameraStream(self.settings, lambda role: self._inputs.topic(role))
        self._without_info: deque[ImagePair] = deque(maxlen=IMAGE_BACKLOG)
        self._perception = TaskPerception(self.settings)
        load_library(self.settings.reasoning.library)  # Now, so that no frame waits for it.
        self._inbox = Inbox(CAMERA_LATENCY if self.source is Source.LIVE else PACED_LATENCY)
        self._publish = ChannelPublisher(self, SCENE_GRAPH)
        self._publish_cloud = ChannelPublisher(self, SCENE_CLOUD)
        self._pairs = self._unpaired = 0
        self.listen(ROBOT_EVENTS, self._inbox.add_robot)
        self.listen(PROPOSED_STATES, self._perception.propose)
        self.in_background(self._work)

    def _on_message(self, role: Role, message: Any, stamp: float) -> None:
        """The first images may come before the camera info that describes them."""
        self._without_info += self._camera.add(role, message, stamp)
        while self._without_info and self._camera.is_described:
            self._pairs += 1
            self.health.drop("late frames", self._inbox.add_pair(self._without_info.popleft()))

    def _on_mark(self, event: TaskEvent) -> None:
        self.check_stamp(event.stamp)
        event.check_size()
        self._inbox.add_mark(event)

    def _on_missed_mark(self, event: TaskEvent) -> None:
        """After a restart, the running task's start mark still names the objects to detect."""
        if event.mark is Mark.TASK_START and 0 < event.stamp < self._started:
            self._on_mark(event)

    def _check_camera(self) -> None:
        pairing = self._camera.pairing
        unpaired, self._unpaired = pairing.unpaired - self._unpaired, pairing.unpaired
        pairs, self._pairs = self._pairs, 0
        self.health.drop("unpaired images", unpaired)
        color, depth = (self._inputs.topic(role) for role in (Role.COLOR, Role.DEPTH))
        apart = f"The stamps on {depth} and {color} differ by {pairing.offset:.3f} s."
        is_apart = unpaired and not pairs and abs(pairing.offset) > pairing.tolerance
        self.health.problem("pairing", apart if is_apart else None)
        no_info = f"No camera info has come for {color}; see topics.color_info."
        self.health.problem("camera info", no_info if self._without_info else None)

    def _work(self) -> None:
        # Subscribing only now tells a waiting client or player that the models are loaded.
        self.load_models(self._perception.perceiver.warm_up)
        self._inputs = SensorInputs(self, CAMERA_ROLES, self._on_message, NEEDED)
        self.every(1.0, self._check_camera)
        self._started = self.now()
        self.follow_task(self._on_mark)
        self.follow_missed_marks(self._on_missed_mark)
        while True:
            item = self._inbox.take()
            with self.health.guard("task" if isinstance(item, TaskEvent) else "camera"):
                for scene in self._scenes(item):
                    self._publish_scene(scene)

    def _scenes(self, item: ImagePair | TaskEvent) -> list[SceneGraph]:
        if isinstance(item, TaskEvent):
            return self._perception.mark(item)
        frame = self._camera.decode(item)
        unplaced = (
            f"No transform joins {item.color.header.frame_id} to base, base_link or tool0, "
            "and camera.pose is not set."
        )
        self.health.problem("camera pose", unplaced if frame.pose is None else None)
        return self._perception.see(frame, self._inbox.robot_at(frame.stamp))

    def _publish_scene(self, scene: SceneGraph) -> None:
        self._publish(scene)
        self.health.tick(SCENE_GRAPH.topic)
        self.health.latency(scene.stamp)
        self.health.problem("limits", " ".join(scene.limits) or None)
        self.health.problem("senses", present_faults(scene.sense_faults) or None)
        self.health.values["unchecked"] = scene.unchecked or "nothing"
        if scene.picture and self._publish_cloud.listeners:
            clouds = self._perception.perceiver.clouds().items()
            objects = (ObjectCloud(name, tuple(points.ravel().tolist())) for name, points in clouds)
            self._publish_cloud(SceneCloud(scene.stamp, scene.frame, tuple(objects)))


if __name__ == "__main__":
    run(SceneGraphNode)
