"""Cuts frames into sounds, against a noise floor that follows the room."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from reflect_ros.audio.bands import HOP, Frame
from reflect_ros.audio.clips import CLIP_SECONDS

SILENCE = 10 ** (-80 / 10)
"""The lowest floor, -80 dBFS, so that rounding noise in a silent stream is no sound."""
SMOOTHING = 4
"""Frames averaged before comparing with the floor. Each clip starts this many frames early."""
LEARNING = round(0.3 / HOP)
"""Frames from which the first floor is estimated."""
DRIFT, FALL = HOP / 3.0, HOP / 0.2
"""Each frame's weight in the floor: a time constant of 3 s, or 0.2 s once the room goes quiet."""
QUIETER = 0.5
"""A level this far under the floor means that the room has gone quiet."""
PAUSE = 0.5
"""Seconds of quiet that end a sound. The bounces of a dropped thing are closer together."""
CLIP = round(CLIP_SECONDS / HOP)
"""Frames kept from the start of a sound, to name it by."""
LONGEST = 30.0
"""Seconds after which a sound that goes on, such as a fan, has become the room's noise."""


@dataclass(eq=False)
class Segment:
    start: float
    end: float
    floor: NDArray[np.float64]
    frames: list[Frame] = field(default_factory=list)

    def clip(self) -> NDArray[np.float32]:
        """An array of samples by channels."""
        return np.concatenate([frame.samples for frame in self._sounding()])

    def envelope(self) -> NDArray[np.float64]:
        """Each frame's power as a multiple of the floor."""
        return np.mean([frame.power / self.floor for frame in self._sounding()], axis=1)

    def _sounding(self) -> list[Frame]:
        return [frame for frame in self.frames if frame.stamp <= self.end + SMOOTHING * HOP]


class Segmenter:
    def __init__(self, threshold: float) -> None:
        """A sound starts `threshold` decibels over the floor, and lasts while over half that."""
        self.current: Segment | None = None
        self._on, self._off = 10 ** (threshold / 10), 10 ** (threshold / 20)
        self._recent: deque[Frame] = deque(maxlen=LEARNING)
        self._powers: deque[NDArray[np.float64]] = deque(maxlen=SMOOTHING)
        self._floor: NDArray[np.float64] | None = None

    def push(self, frame: Frame) -> Segment | None:
        """The sound that this frame shows to have ended, if any."""
        self._recent.append(frame)
        self._powers.append(frame.power)
        if self._floor is None:
            if len(self._recent) == LEARNING:
                typical = np.median([recent.power for recent in self._recent], axis=0)
                self._floor = np.maximum(typical, SILENCE)
            return None
        # Each band counts against its own floor, so a loud fan does not hide a quiet click.
        level = float(np.mean(np.array(self._powers) / self._floor))
        if self.current:
            return self._extend(self.current, frame, level)
        if level > self._on:
            lead = list(self._recent)[-SMOOTHING - 1 :]
            self.current = Segment(frame.stamp, frame.stamp + HOP, self._floor, lead)
        elif frame.power.any():  # A muted microphone says nothing about the room.
            share = FALL if level < QUIETER else DRIFT
            self._floor = np.maximum(self._floor + share * (frame.power - self._floor), SILENCE)
        return None

    def _extend(self, sound: Segment, frame: Frame, level: float) -> Segment | None:
        if len(sound.frames) < CLIP:
            sound.frames.append(frame)
        if level > self._off:
            sound.end = frame.stamp + HOP
        if sound.end - sound.start > LONGEST:
            self._floor = None
        elif frame.stamp - sound.end < PAUSE:
            return None
        self.current = None
        return sound
