"""Sensor topics: finding and queueing a driver's messages, and publishing readings as such."""

from reflect_ros.nodes.support.sensors.inbox import IMAGE_BACKLOG, Inbox
from reflect_ros.nodes.support.sensors.inputs import SensorInputs, TopicOffer, offers
from reflect_ros.nodes.support.sensors.outputs import AUDIO_TOPICS, ROBOT_TOPICS, SensorOutputs
from reflect_ros.nodes.support.sensors.pacer import Pacer

__all__ = [
    "AUDIO_TOPICS",
    "IMAGE_BACKLOG",
    "ROBOT_TOPICS",
    "Inbox",
    "Pacer",
    "SensorInputs",
    "SensorOutputs",
    "TopicOffer",
    "offers",
]
