"""Records a few seconds of a live cell's topics, for `reflect doctor`."""

import time
from functools import partial
from typing import Any

from reflect_ros.doctor.sample import SAMPLE_SECONDS, CheckResult, Level, Received, Sample
from reflect_ros.messages.channels import Source
from reflect_ros.messages.values import installed_class
from reflect_ros.model.settings import Settings
from reflect_ros.nodes.support.background_node import BackgroundNode
from reflect_ros.nodes.support.channel_io import BACKLOG
from reflect_ros.nodes.support.sensors import TopicOffer, offers

# Discovery is over once this many seconds have brought no new topic.
DISCOVERY_SECONDS = 1.5


def sample_live(settings: Settings) -> Sample:
    with BackgroundNode("doctor") as background:
        offered = _discover(background)
        sample = Sample({topic: offer.type_name for topic, offer in offered.items()})
        sample.find_roles(settings)

        def keep(topic: str, message: Any) -> None:
            sample.received[topic].append(Received(background.now(), message))

        for topic in list(sample.roles):
            offer = offered[topic]
            sample.offers[topic] = str(offer)
            try:
                kind = installed_class(offer.type_name)
            except (ImportError, AttributeError):
                text = f"Its type, {offer.type_name}, is not installed."
                fix = "Source the workspace that has it, or set camera.pose in place of tf."
                sample.findings.append(CheckResult(Level.WARNING, topic, text, fix))
                del sample.roles[topic]
            else:
                background.node.create_subscription(
                    kind, topic, partial(keep, topic), offer.qos(BACKLOG)
                )
        time.sleep(SAMPLE_SECONDS)
    return sample


def _discover(background: BackgroundNode) -> dict[str, TopicOffer]:
    known: set[str] = set()
    while True:
        time.sleep(DISCOVERY_SECONDS)
        offered = offers(background.node, Source.LIVE)
        if known >= offered.keys():
            return offered
        known |= offered.keys()
