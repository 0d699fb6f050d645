"""Microphone in; labelled sounds out."""

from typing import Any

from reflect_ros.audio import Listener
from reflect_ros.messages.audio import AudioStream
from reflect_ros.messages.channels import AUDIO_EVENTS
from reflect_ros.messages.topics import AUDIO_ROLES, Role
from reflect_ros.nodes.support import ChannelPublisher, ReflectNode, run
from reflect_ros.nodes.support.sensors import SensorInputs


class AudioEvents(ReflectNode):
    def __init__(self) -> None:
        super().__init__("audio_events")
        self._stream = AudioStream()
        self._listener = Listener(self.settings)
        self._publish = ChannelPublisher(self, AUDIO_EVENTS)
        self.in_background(self._start)

    def _start(self) -> None:
        self.load_models(self._listener.warm_up)
        SensorInputs(self, AUDIO_ROLES, self._on_message, needed=[Role.AUDIO])

    def _on_message(self, role: Role, message: Any, stamp: float) -> None:
        for chunk in self._stream.add(role, message, stamp):
            report = self._listener.hear(chunk)
            self._publish(report)
            self.health.latency(report.stamp)
            self.health.problem("limits", " ".join(report.limits) or None)


if __name__ == "__main__":
    run(AudioEvents)
