import numpy as np
from graph import running
from ruamel.yaml import YAML
from sensor_msgs.msg import Image, PointCloud2
from shown import CUP, FAILED, TRAY
from visualization_msgs.msg import MarkerArray

from reflect_ros.messages import channels, drivers
from reflect_ros.messages.bridge import image_to_array
from reflect_ros.messages.display import stage, style
from reflect_ros.model.files.share import share_path
from reflect_ros.model.scene import ObjectCloud, SceneCloud, SceneGraph
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.nodes.support.channel_io import ChannelPublisher
from reflect_ros.nodes.support.sensors.outputs import CAMERA_TOPICS, SensorOutputs

LAYOUT = YAML().load(share_path("config", "reflect.rviz"))["Visualization Manager"]
TYPES = {"MarkerArray": MarkerArray, "PointCloud2": PointCloud2, "Image": Image}


def frame(stamp, grey):
    color, depth = np.full((60, 80, 3), grey, np.uint8), np.ones((60, 80), np.float32)
    return RgbdFrame(stamp, color, depth, Intrinsics(60, 60, 40, 30))


def watch_as_rviz(node):
    """Subscribes to what the layout displays, and keeps the latest of each."""
    latest, subscriptions = {}, []
    for display in LAYOUT["Displays"]:
        if kind := TYPES.get(display["Class"].removeprefix("rviz_default_plugins/")):
            topic = display["Topic"]["Value"]
            keep = lambda message: latest.update({type(message): message})  # noqa: E731
            subscriptions.append(node.create_subscription(kind, topic, keep, 1))
    return latest, subscriptions


def test_it_draws_the_layouts_topics_only_while_they_are_watched(tmp_path):
    with running(tmp_path, "ur5e", only={"visualizer"}) as graph:
        node = graph.node
        camera, clouds = (
            SensorOutputs(node, CAMERA_TOPICS),
            ChannelPublisher(node, channels.SCENE_CLOUD),
        )
        diagnoses, scenes = (
            ChannelPublisher(node, channels.DIAGNOSIS),
            ChannelPublisher(node, channels.SCENE_GRAPH),
        )
        graph.hear_from("visualizer")
        diagnoses(FAILED)
        graph.deliver(scenes, SceneGraph(100.0, (CUP, TRAY)), "visualizer")

        def inputs():
            return node.count_subscribers(drivers.COLOR), clouds.listeners

        assert inputs() == (0, 0)
        latest, subscriptions = watch_as_rviz(node)
        graph.until(lambda: inputs() == (1, 1))

        def send_until_drawn():
            camera.publish(frame(100.0, 50))
            camera.publish(frame(100.5, 200))
            clouds(SceneCloud(100.0, "base", (ObjectCloud("cup", CUP.center * 2),)))
            is_drawn = len(latest) == 3 and latest[Image].header.stamp.nanosec == 0
            return is_drawn and dict(latest)

        drawn = graph.retry(send_until_drawn)
        fixed_frame = LAYOUT["Global Options"]["Fixed Frame"]
        assert {marker.header.frame_id for marker in drawn[MarkerArray].markers} == {fixed_frame}
        written = "\n".join(marker.text for marker in drawn[MarkerArray].markers)
        assert FAILED.explanation in written
        assert "The latest scene is stamped" in written
        assert (drawn[PointCloud2].header.frame_id, drawn[PointCloud2].width) == (fixed_frame, 2)
        image = image_to_array(drawn[Image])
        assert (tuple(image[0, 0]), tuple(image[360, 561])) == ((50, 50, 50), style.CULPRIT)

        graph.call(lambda: [node.destroy_subscription(each) for each in subscriptions])
        graph.until(lambda: inputs() == (0, 0))


def test_the_layout_looks_where_the_scene_is_drawn():
    view = LAYOUT["Views"]["Current"]
    assert [view["Focal Point"]["X"], view["Focal Point"]["Y"]] == stage.FOCUS[:2].tolist()
    assert view["Pitch"] == stage.PITCH
