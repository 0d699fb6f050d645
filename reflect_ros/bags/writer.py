"""Writes readings to a rosbag2, under the real drivers' topic names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rosbags.interfaces import (
    Connection,
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2 import StoragePlugin, Writer

from reflect_ros.messages.drivers import CAMERA_POSE, Outgoing, driver_messages, make, typestore
from reflect_ros.model.errors import InputError
from reflect_ros.model.sensors import Reading
from reflect_ros.model.task import TaskEvent

TF_STATIC = "/tf_static"
# Without this, `ros2 bag play` offers /tf_static in a way that tf listeners refuse.
LATCHED = Qos(
    history=QosHistory.KEEP_LAST,
    depth=1,
    reliability=QosReliability.RELIABLE,
    durability=QosDurability.TRANSIENT_LOCAL,
    deadline=QosTime(0, 0),
    lifespan=QosTime(0, 0),
    liveliness=QosLiveliness.AUTOMATIC,
    liveliness_lease_duration=QosTime(0, 0),
    avoid_ros_namespace_conventions=False,
)


@contextmanager
def bag_writer(path: Path) -> Iterator[Callable[[Reading | TaskEvent], None]]:
    """Gives a function that records one reading. The camera's mount must not move."""
    if path.exists():
        raise InputError(f"{path} exists already")
    connections: dict[str, Connection] = {}

    def write(reading: Reading | TaskEvent) -> None:
        for outgoing in driver_messages(reading):
            if outgoing.topic == CAMERA_POSE:
                if TF_STATIC in connections:
                    continue
                outgoing = Outgoing(TF_STATIC, make("tf2_msgs/msg/TFMessage", [outgoing.message]))
            if outgoing.topic not in connections:
                connections[outgoing.topic] = bag.add_connection(
                    outgoing.topic,
                    outgoing.message.__msgtype__,
                    typestore=typestore(),
                    offered_qos_profiles=[LATCHED] if outgoing.topic == TF_STATIC else [],
                )
            bag.write(connections[outgoing.topic], round(reading.stamp * 1e9), outgoing.serialize())

    bag = Writer(path, version=9, storage_plugin=StoragePlugin.MCAP)
    bag.open()
    try:
        yield write
    finally:  # An interrupted recording is still worth its index.
        bag.close()
