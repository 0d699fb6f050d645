"""A few seconds of everything that the graph would read, and what the doctor makes of it."""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from reflect_ros.bags.storage import Storage
from reflect_ros.messages.topics import Role, survey_topics
from reflect_ros.messages.values import seconds
from reflect_ros.model.errors import DamagedDataError
from reflect_ros.model.settings import Settings

# Long enough for audio_common, which describes its stream every five seconds.
SAMPLE_SECONDS = 6.0


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True)
class CheckResult:
    level: Level
    subject: str
    """The topic, frame or setting."""
    text: str
    fix: str = ""


class Received(NamedTuple):
    time: float
    message: Any

    @property
    def stamp(self) -> float:
        header = getattr(self.message, "header", None)
        return (seconds(header.stamp) if header else 0.0) or self.time


@dataclass
class Sample:
    types: dict[str, str]
    """Every topic on offer."""
    roles: dict[str, Role] = field(default_factory=dict)
    received: dict[str, list[Received]] = field(default_factory=lambda: defaultdict(list))
    offers: dict[str, str] = field(default_factory=dict)
    """Each live topic's QoS, in words."""
    findings: list[CheckResult] = field(default_factory=list)
    """What went wrong while sampling."""

    def find_roles(self, settings: Settings) -> None:
        self.roles, ambiguities = survey_topics(self.types, settings.topics, Role)
        for ambiguity in ambiguities:
            problem, _, fix = ambiguity.partition("; ")
            self.findings.append(
                CheckResult(Level.ERROR, "topics", f"There are {problem}.", f"{fix}.")
            )

    def topics(self, *roles: Role) -> list[str]:
        return [topic for topic, role in self.roles.items() if role in roles]

    def in_order(self, *roles: Role) -> list[tuple[Role, Received]]:
        messages = [(self.roles[t], each) for t in self.topics(*roles) for each in self.received[t]]
        return sorted(messages, key=lambda message: message[1].time)


def sample_bag(path: Path, settings: Settings) -> Sample:
    with closing(Storage(path)) as storage:
        sample = Sample(storage.types)
        sample.find_roles(settings)
        for topic in sample.roles:
            _sample_topic(storage, topic, sample)
    return sample


def _sample_topic(storage: Storage, topic: str, sample: Sample) -> None:
    received, is_static = sample.received[topic], sample.roles[topic] is Role.STATIC_TRANSFORMS
    for _, time, data in storage.messages([topic]):
        if received and time > received[0].time + SAMPLE_SECONDS and not is_static:
            return
        try:
            received.append(Received(time, storage.deserialize(topic, data)))
        except DamagedDataError:
            fix = "Such messages are skipped; record again if there are many."
            finding = CheckResult(Level.WARNING, topic, "A message is damaged.", fix)
            sample.findings += [finding] * (finding not in sample.findings)
