"""What the nodes share: their base class, and publishing and subscribing to model values.

The client imports this, so it stays light. The subpackages, `episodes`, `sampling` and `sim_arm`
are imported by name.
"""

from reflect_ros.nodes.support.background_node import DISCOVERY, BackgroundNode
from reflect_ros.nodes.support.base import ReflectNode, run
from reflect_ros.nodes.support.channel_io import (
    SETTLING,
    ChannelPublisher,
    is_task_followed,
    listen,
)
from reflect_ros.nodes.support.jobs import Jobs
from reflect_ros.nodes.support.robot_address import robot_address
from reflect_ros.nodes.support.source_guard import IS_OPEN, OPEN_EXPLAINER

__all__ = [
    "DISCOVERY",
    "IS_OPEN",
    "OPEN_EXPLAINER",
    "SETTLING",
    "BackgroundNode",
    "ChannelPublisher",
    "Jobs",
    "ReflectNode",
    "is_task_followed",
    "listen",
    "robot_address",
    "run",
]
