"""The graph's topics in; markers, a cloud and an annotated image out, while subscribed to."""

from collections import deque
from typing import Any

from rclpy.subscription import Subscription
from sensor_msgs.msg import Image, PointCloud2
from visualization_msgs.msg import MarkerArray

from reflect_ros.messages import channels
from reflect_ros.messages.bridge import rgb_to_image
from reflect_ros.messages.display.annotation import annotate
from reflect_ros.messages.display.cloud import colored_cloud
from reflect_ros.messages.display.markers import markers
from reflect_ros.messages.display.situation import Situation
from reflect_ros.messages.display.stage import BASE, Stage
from reflect_ros.messages.images import read_color
from reflect_ros.messages.pairing import Stamped
from reflect_ros.messages.topics import Role
from reflect_ros.model.approval import staleness
from reflect_ros.model.scene import SceneCloud
from reflect_ros.nodes.support import ReflectNode, run
from reflect_ros.nodes.support.sensors import SensorInputs

PERIOD = 0.2
# A scene comes after its image, and its boxes belong on that image.
KEPT_IMAGES = 15
DISPLAYED: tuple[channels.Channel[Any], ...] = (
    channels.SCENE_GRAPH,
    channels.AUDIO_EVENTS,
    channels.STEP_CHECKS,
    channels.DIAGNOSIS,
    channels.CORRECTION,
)


class Visualizer(ReflectNode):
    def __init__(self) -> None:
        super().__init__("visualizer")
        self._situation, self._stage = Situation(), Stage()
        self._frame = self.settings.robot.tf_prefix + BASE
        self._stale_after = self.settings.summary.stale_after
        self._markers = self.create_publisher(MarkerArray, "markers", 1)
        self._cloud = self.create_publisher(PointCloud2, "cloud", 1)
        self._annotated = self.create_publisher(Image, "annotated_image", 1)
        self._images: deque[Stamped] = deque(maxlen=KEPT_IMAGES)
        self._cloud_input: Subscription | None = None
        self._camera = SensorInputs(self, (), self._on_image, needed=())
        for channel in DISPLAYED:
            self.listen(channel, self._situation.add)
        self.listen(channels.VERDICT, self._situation.add_early)
        self.follow_task(self._situation.add)
        self.every(PERIOD, self._draw)

    def _draw(self) -> None:
        # A frozen view must not be mistaken for the present.
        self._situation.warning = staleness(self._situation.scene, self.now(), self._stale_after)
        self._follow_cloud(self._cloud.get_subscription_count() > 0)
        self._follow_camera(self._annotated.get_subscription_count() > 0)
        if self._markers.get_subscription_count():
            with self.health.guard("markers"):
                self._markers.publish(markers(self._situation, self._stage, self._frame))
        if self._images:
            with self.health.guard("annotated image"):
                self._annotated.publish(self._annotated_image())

    def _follow_cloud(self, is_watched: bool) -> None:
        if is_watched and self._cloud_input is None:
            self._cloud_input = self.listen(channels.SCENE_CLOUD, self._on_cloud)
        elif self._cloud_input and not is_watched:
            self.destroy_subscription(self._cloud_input)
            self._cloud_input = None

    def _follow_camera(self, is_watched: bool) -> None:
        self._camera.roles = (Role.COLOR,) if is_watched else ()
        if not is_watched:
            self._images.clear()

    def _on_cloud(self, cloud: SceneCloud) -> None:
        if scene := self._situation.scene:
            self._stage.boxes(scene)
        self._cloud.publish(colored_cloud(cloud, self._situation.palette, self._stage, self._frame))

    def _on_image(self, _: Role, message: Any, stamp: float) -> None:
        self._images.append(Stamped(stamp, message))

    def _annotated_image(self) -> Any:
        image, scene = self._images[-1], self._situation.scene
        if scene and abs(image.stamp - scene.stamp) < self._stale_after:
            seen_at = scene.stamp
            image = min(self._images, key=lambda image: abs(image.stamp - seen_at))
        else:
            scene = None
        pixels = annotate(read_color(image.message), scene, self._situation)
        return rgb_to_image(pixels, image.message.header)


if __name__ == "__main__":
    run(Visualizer)
