"""The senses and the task's marks in; keyframes, subgoals and summaries out."""

import time
from dataclasses import replace
from typing import Any

from reflect_ros.messages import channels
from reflect_ros.messages.audio import AudioStream
from reflect_ros.messages.topics import AUDIO_ROLES, Role
from reflect_ros.model.diagnosis import Evidence
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import TaskEvent
from reflect_ros.nodes.support import ChannelPublisher, ReflectNode, run
from reflect_ros.nodes.support.episodes import open_archive
from reflect_ros.nodes.support.sensors import SensorInputs
from reflect_ros.recording.archive import RECENT_SECONDS
from reflect_ros.recording.result import unsaved
from reflect_ros.summary.builder import Checkpoint
from reflect_ros.summary.summarizer import Report, Summarizer

INPUTS: tuple[channels.Channel[Any], ...] = (
    channels.SCENE_GRAPH,
    channels.AUDIO_EVENTS,
    channels.ROBOT_EVENTS,
)
OUTPUTS: tuple[channels.Channel[Any], ...] = (
    channels.KEYFRAMES,
    channels.SUBGOALS,
    channels.SUMMARY,
)


class SummarizerNode(ReflectNode):
    def __init__(self) -> None:
        super().__init__("summarizer")
        self._summarizer = Summarizer(self.settings.summary)
        self._archive = open_archive(self)
        self._publishers_by_type = {
            channel.value_type: ChannelPublisher(self, channel) for channel in OUTPUTS
        }
        self._unsaved: tuple[str, ...] = ()
        """The limit that says why the last checkpoint was not stored, if it was not."""
        self._recording_limits: tuple[str, ...] = ()
        self._resume()
        for channel in INPUTS:
            self.listen(channel, self._add)
        self.follow_task(self._add)
        if self.source is channels.Source.REPLAY:
            self.listen(channels.RECORDING_LIMITS, self._on_recording_limits)
        if self.settings.episodes.keep_audio:
            self._audio = AudioStream()
            SensorInputs(self, AUDIO_ROLES, self._keep_audio, needed=())
        self.every(0.05, self._publish)

    def _resume(self) -> None:
        """Resumes the stored task, with the marks that its publishers sent in the meantime."""
        checkpoint = self._archive.resume()
        if checkpoint:
            self._summarizer.restore(checkpoint, time.monotonic())
        since = checkpoint.summary.stamp if checkpoint else max(self.now() - RECENT_SECONDS, 0.0)
        self.follow_missed_marks(lambda event: self._add(event) if event.stamp > since else None)

    def _add(self, report: Report) -> None:
        self.health.tick(type(report).__name__)
        self.check_stamp(report.stamp)
        if isinstance(report, TaskEvent):
            report.check_size()
        self._summarizer.add(report, time.monotonic())

    def _on_recording_limits(self, limits: Evidence) -> None:
        self._recording_limits = tuple(limits.text.splitlines())

    def _keep_audio(self, role: Role, message: Any, stamp: float) -> None:
        for chunk in self._audio.add(role, message, stamp):
            self._archive.keep_audio(chunk)

    def _publish(self) -> None:
        with self.health.guard("summaries"):
            for output in self._summarizer.take(time.monotonic()):
                match output:
                    case Checkpoint():
                        self._store(replace(output, summary=self._with_limits(output.summary)))
                    case Summary():
                        self._publishers_by_type[Summary](self._with_limits(output, *self._unsaved))
                    case _:
                        self._publishers_by_type[type(output)](output)

    def _with_limits(self, summary: Summary, *more: str) -> Summary:
        return replace(summary, limits=(*summary.limits, *self._recording_limits, *more))

    def _store(self, checkpoint: Checkpoint) -> None:
        self._unsaved = ()
        with self.health.guard("stored episode"):
            try:
                self._archive.keep(checkpoint)
            except OSError as error:
                self._unsaved = (unsaved(error),)
                raise


if __name__ == "__main__":
    run(SummarizerNode)
