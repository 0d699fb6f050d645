"""Publishes readings as the real drivers' messages."""

from collections.abc import Iterable

from rclpy.node import Node
from rclpy.qos import QoSProfile

from reflect_ros.messages import drivers
from reflect_ros.messages.values import installed_class
from reflect_ros.model.sensors import Reading
from reflect_ros.nodes.support.channel_io import BACKLOG, LATCHED

CAMERA_TOPICS = (drivers.COLOR, drivers.DEPTH, drivers.COLOR_INFO, drivers.CAMERA_POSE)
ROBOT_TOPICS = (drivers.JOINTS, drivers.WRENCH, drivers.SAFETY_MODE)
AUDIO_TOPICS = (drivers.AUDIO,)
QOS: dict[str, QoSProfile | int] = {
    drivers.COLOR: 5,
    drivers.DEPTH: 5,
    drivers.SAFETY_MODE: LATCHED,
}


class SensorOutputs:
    def __init__(self, node: Node, topics: Iterable[str], namespace: str = "") -> None:
        self._publishers = {
            topic: node.create_publisher(
                installed_class(drivers.TOPIC_TYPES[topic]),
                namespace + topic,
                QOS.get(topic, BACKLOG),
            )
            for topic in topics
        }

    @property
    def is_heard(self) -> bool:
        """Whether every topic has a subscriber."""
        return all(publisher.get_subscription_count() for publisher in self._publishers.values())

    def publish(self, reading: Reading) -> None:
        for outgoing in drivers.driver_messages(reading):
            self._publishers[outgoing.topic].publish(bytes(outgoing.serialize()))
