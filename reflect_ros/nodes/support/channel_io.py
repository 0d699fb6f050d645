"""Publishers and subscriptions that convert between ROS messages and the model's values."""

from collections.abc import Callable
from typing import Any, Generic

from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.subscription import Subscription

from reflect_ros.messages.channels import TASK, Channel, Source, ValueT
from reflect_ros.messages.values import from_message, installed_class, to_message, type_name

# Enough that a subscriber which stalls for seconds misses no event.
BACKLOG = 500
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# For a late subscriber that needs the earlier messages as well as every later one.
HISTORY = QoSProfile(depth=BACKLOG, durability=DurabilityPolicy.TRANSIENT_LOCAL)
TASK_FOLLOWERS = {"scene_graph", "summarizer", "explainer"}
# One side of a DDS connection can know of it a moment before the other does.
SETTLING = 0.5


class ChannelPublisher(Generic[ValueT]):
    def __init__(self, node: Node, channel: Channel[ValueT]) -> None:
        qos = HISTORY if channel is TASK else LATCHED if channel.latched else BACKLOG
        self._publisher = node.create_publisher(_message_class(channel), channel.topic, qos)

    @property
    def listeners(self) -> int:
        return self._publisher.get_subscription_count()

    def __call__(self, value: ValueT) -> None:
        self._publisher.publish(to_message(value))

    def flush(self) -> None:
        self._publisher.wait_for_all_acked(Duration(seconds=1))


def approval_service(source: Source) -> str:
    return f"{source.execute_skill}/check_approval"


def is_task_followed(node: Node) -> bool:
    """Whether the nodes that a task needs are listening; scene_graph first loads its models."""
    followers = node.get_subscriptions_info_by_topic(TASK.topic)
    return {info.node_name for info in followers} >= TASK_FOLLOWERS


def subscribe(node: Node, channel: Channel[Any], receive: Callable[[Any], Any]) -> Subscription:
    qos = HISTORY if channel.latched else BACKLOG
    return node.create_subscription(_message_class(channel), channel.topic, receive, qos)


def listen(node: Node, channel: Channel[ValueT], callback: Callable[[ValueT], Any]) -> Subscription:
    """For any node. The graph's own use `ReflectNode.listen`, which also counts drops."""

    def receive(message: Any) -> None:
        try:
            value = from_message(message, channel.value_type)
        except ValueError as error:
            node.get_logger().error(f"Dropped a message on {channel.topic}: {error}")
        else:
            callback(value)

    return subscribe(node, channel, receive)


def _message_class(channel: Channel[Any]) -> Any:
    return installed_class(type_name(channel.value_type))
