"""Finds sensor topics as they appear, and subscribes with the QoS that their publishers offer."""

import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

from reflect_ros.messages.channels import NAMESPACE, Source
from reflect_ros.messages.topics import OCCASIONAL, Role, survey_topics
from reflect_ros.messages.values import installed_class, seconds
from reflect_ros.model.settings.graph import TopicSettings
from reflect_ros.nodes.support.base import ReflectNode

SEARCH_PERIOD = 0.5
IMAGE_BACKLOG, BACKLOG = 5, 500
# A UR5e sends these at 500 Hz, and rclpy's executor costs several times what a message does.
BATCHED, BATCH_PERIOD = (Role.JOINTS, Role.WRENCH), 0.02


@dataclass(frozen=True)
class TopicOffer:
    """The strongest QoS that all of a topic's publishers offer. A stronger one would not match."""

    type_name: str
    reliable: bool
    latched: bool

    def __str__(self) -> str:
        reliability = "reliable" if self.reliable else "best effort"
        return f"{reliability}, {'transient local' if self.latched else 'volatile'}"

    def qos(self, depth: int) -> QoSProfile:
        reliability = ReliabilityPolicy.RELIABLE if self.reliable else ReliabilityPolicy.BEST_EFFORT
        durability = DurabilityPolicy.TRANSIENT_LOCAL if self.latched else DurabilityPolicy.VOLATILE
        return QoSProfile(depth=depth, reliability=reliability, durability=durability)


def offers(node: Node, source: Source) -> dict[str, TopicOffer]:
    """The published topics that a graph fed from `source` may read."""
    found = {}
    for topic, _ in node.get_topic_names_and_types():
        if source is Source.LIVE:
            readable = not topic.startswith(f"{NAMESPACE}/")
        else:
            readable = topic.startswith(f"{source.namespace}/")
        if readable and (publishers := node.get_publishers_info_by_topic(topic)):
            profiles = [publisher.qos_profile for publisher in publishers]
            found[topic] = TopicOffer(
                publishers[0].topic_type,
                all(qos.reliability == ReliabilityPolicy.RELIABLE for qos in profiles),
                all(qos.durability == DurabilityPolicy.TRANSIENT_LOCAL for qos in profiles),
            )
    return found


class _PolledGroup(MutuallyExclusiveCallbackGroup):
    """The executor is not woken by these subscriptions: their owner takes the messages."""

    def can_execute(self, entity: Any) -> bool:
        return False


@dataclass
class _Input:
    role: Role
    offer: TopicOffer
    subscription: Subscription
    last_received: float

    def waiting(self) -> Iterator[Any]:
        subscription = self.subscription
        while taken := subscription.handle.take_message(subscription.msg_type, False):
            yield taken[0]


class SensorInputs:
    """Calls back with role, message and stamp. A `needed` role that is missing is reported."""

    def __init__(
        self,
        node: ReflectNode,
        roles: Collection[Role],
        callback: Callable[[Role, Any, float], Any],
        needed: Collection[Role],
    ) -> None:
        self._node, self.roles, self._callback, self._needed = node, roles, callback, needed
        self._chosen = node.settings.topics if node.source is Source.LIVE else TopicSettings()
        self._inputs: dict[str, _Input] = {}
        node.every(SEARCH_PERIOD, self._search)
        # A replay or a simulation waits for each answer, and so would wait for every batch.
        self._batched = set(BATCHED) & set(roles) if node.source is Source.LIVE else set()
        if self._batched:
            node.every(BATCH_PERIOD, self._take_batch)

    def topic(self, role: Role) -> str:
        inputs = self._inputs.copy()  # Another thread may be searching.
        return next((topic for topic, entry in inputs.items() if entry.role is role), "")

    def _search(self) -> None:
        offered = offers(self._node, self._node.source)
        health = self._node.health
        types = {topic: offer.type_name for topic, offer in offered.items()}
        wanted, ambiguities = survey_topics(types, self._chosen, self.roles)
        health.problem("topics", "; ".join(ambiguities) or None)
        for topic, current in list(self._inputs.items()):
            if wanted.get(topic) != current.role or offered[topic] != current.offer:
                self._node.destroy_subscription(self._inputs.pop(topic).subscription)
                health.problem(topic, None)
        for topic in wanted.keys() - self._inputs.keys():
            self._subscribe(topic, wanted[topic], offered[topic])
        self._report(set(wanted.values()))

    def _subscribe(self, topic: str, role: Role, offer: TopicOffer) -> None:
        health = self._node.health
        try:
            message_class = installed_class(offer.type_name)
        except (ImportError, AttributeError):
            health.problem(role, f"{topic} carries {offer.type_name}, which is not installed.")
            return

        def receive(message: Any) -> None:
            self._receive(self._stamp(message), topic, message)

        qos = offer.qos(IMAGE_BACKLOG if role in (Role.COLOR, Role.DEPTH) else BACKLOG)
        group = _PolledGroup() if role in self._batched else None
        subscription = self._node.create_subscription(
            message_class, topic, receive, qos, callback_group=group
        )
        self._inputs[topic] = _Input(role, offer, subscription, time.monotonic())
        health.problem(role, None)

    def _take_batch(self) -> None:
        batch = [
            (self._stamp(message), topic, message)
            for topic, entry in self._inputs.items()
            if entry.role in self._batched
            for message in islice(entry.waiting(), BACKLOG)
        ]
        for stamped in sorted(batch, key=itemgetter(0)):
            self._receive(*stamped)

    def _stamp(self, message: Any) -> float:
        stamp = seconds(message.header.stamp) if hasattr(message, "header") else 0.0
        return stamp or self._node.now()

    def _receive(self, stamp: float, topic: str, message: Any) -> None:
        entry, health = self._inputs[topic], self._node.health
        entry.last_received = time.monotonic()
        health.tick(topic)
        with health.guard(topic):
            self._node.check_stamp(stamp)
            self._callback(entry.role, message, stamp)

    def _report(self, found: set[Role]) -> None:
        health = self._node.health
        for role in set(self._needed) - found:
            article = "an" if role is Role.AUDIO else "a"
            topic = getattr(self._chosen, role) or f"{article} {role} topic"
            health.problem(role, f"Waiting for {topic}.")
        for topic, entry in self._inputs.items():
            silence = time.monotonic() - entry.last_received
            overdue = silence > self._node.settings.summary.stale_after
            # A recording that has ended is not a fault.
            silent = overdue and entry.role not in OCCASIONAL and self._node.source is Source.LIVE
            health.problem(topic, f"{topic} is silent (offered {entry.offer})." if silent else None)
