"""A microphone's samples in; named sounds out."""

import math

import numpy as np

from reflect_ros.audio.bands import BandMeter, Frame
from reflect_ros.audio.clips import NAME_AFTER, RATE, to_mono
from reflect_ros.audio.impact import is_impact, is_steady
from reflect_ros.audio.labeller import Labeller
from reflect_ros.audio.segmenter import Segment, Segmenter
from reflect_ros.model.sensors import AudioChunk
from reflect_ros.model.settings import Settings
from reflect_ros.model.sound import UNKNOWN_SOUND, Sound, SoundReport

JITTER = 0.1
"""Time is counted in samples until the chunks' stamps disagree by more seconds than this."""
BREAK = 1.0
"""A jump of this many seconds, either way, ends the stream and starts another."""
SLOWEST_RATE, FASTEST_RATE = 4000, 384_000
"""Hertz. At a lower rate the mel bands would be empty, and at a higher one the filters huge."""


class Listener:
    def __init__(self, settings: Settings) -> None:
        self._threshold = settings.audio.threshold
        self._labeller = Labeller(settings)
        self.forget()

    def forget(self) -> None:
        """Resets the stream, and keeps the models."""
        self._stream: _Stream | None = None

    def warm_up(self) -> None:
        """Loads now what the first sound would otherwise wait for."""
        self._labeller.load()
        to_mono(np.zeros((RATE, 1), np.float32), 2 * RATE)
        BandMeter(RATE, 1)

    def hear(self, chunk: AudioChunk) -> SoundReport:
        end = chunk.stamp + len(chunk.samples) / chunk.rate
        if not SLOWEST_RATE <= chunk.rate <= FASTEST_RATE:
            return SoundReport(end, limits=(f"Audio at {chunk.rate} Hz cannot be listened to.",))
        sounds = []
        if self._stream is None or not self._stream.continues_with(chunk):
            sounds += self._stream.cut_off() if self._stream else []
            self._stream = _Stream(chunk, self._threshold, self._labeller)
        sounds += self._stream.hear(chunk)
        return SoundReport(end, tuple(sounds), self._stream.ongoing(end), self._labeller.limits)


class _Stream:
    """Unbroken audio in one format."""

    def __init__(self, first: AudioChunk, threshold: float, labeller: Labeller) -> None:
        self._threshold, self._labeller = threshold, labeller
        self._meter = BandMeter(first.rate, first.samples.shape[1])
        self._room = Segmenter(threshold)
        self._origin, self._count = first.stamp, 0
        self._long_label = ""
        self._overlay: Segmenter | None = None
        """Has a long sound as its noise floor, so as to find a drop while the water runs."""

    def continues_with(self, chunk: AudioChunk) -> bool:
        same = (chunk.rate, chunk.samples.shape[1]) == (self._meter.rate, self._meter.channels)
        return same and math.isclose(chunk.stamp, self._now(), rel_tol=0, abs_tol=BREAK)

    def hear(self, chunk: AudioChunk) -> list[Sound]:
        if abs(chunk.stamp - self._now()) > JITTER:
            self._origin, self._count = chunk.stamp, 0
        frames = self._meter.frames(self._now(), np.nan_to_num(chunk.samples, posinf=0, neginf=0))
        self._count += len(chunk.samples)
        return [sound for frame in frames for sound in self._push(frame)]

    def ongoing(self, now: float) -> Sound | None:
        sound = self._room.current
        return Sound(sound.start, now, self._long_label) if sound and self._long_label else None

    def cut_off(self) -> list[Sound]:
        return [self._finished(self._room.current)] if self._room.current else []

    def _now(self) -> float:
        return self._origin + self._count / self._meter.rate

    def _push(self, frame: Frame) -> list[Sound]:
        ended = []
        over = self._overlay.push(frame) if self._overlay else None
        if over and is_impact(over.envelope()):
            ended.append(self._named(over))
        if finished := self._room.push(frame):
            ended.append(self._finished(finished))
            self._long_label, self._overlay = "", None
        sound = self._room.current
        if sound and not self._long_label and sound.end - sound.start > NAME_AFTER:
            self._long_label = self._named(sound).label
            if is_steady(sound.envelope()):  # Otherwise its own knocks would count as new sounds.
                self._overlay = Segmenter(self._threshold)
        return ended

    def _finished(self, sound: Segment) -> Sound:
        """A long sound is classified again at its end, and keeps its early label if none fits."""
        named = self._named(sound)
        lost = self._long_label and named.label == UNKNOWN_SOUND
        return Sound(sound.start, sound.end, self._long_label) if lost else named

    def _named(self, sound: Segment) -> Sound:
        return Sound(sound.start, sound.end, self._labeller.label(sound, self._meter.rate))
